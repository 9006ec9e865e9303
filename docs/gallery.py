"""Remake the manual's images, by running the commands of gallery.md in an empty folder."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from lineagraph.explorer.running import exploring

DOCS = Path(__file__).parent


def run_commands(page, folder):
    for command in re.findall(r"^lineagraph (.*)", page.read_text(encoding="utf-8"), re.MULTILINE):
        print(f"lineagraph {command}", flush=True)
        # Naming the graph keeps LINEAGRAPH_GRAPH from sending the demo to the user's own.
        arguments = ["--graph", "lineagraph.db", *shlex.split(command)]
        subprocess.run(
            [sys.executable, "-m", "lineagraph", *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=True
        )


def picture_report(report, target):
    """Four panels without their tables and footers, brought together on one screen."""
    arrange = """() => {
        const style = (all, css) => document.querySelectorAll(all).forEach((each) => Object.assign(each.style, css));
        style("section:not(#verdicts, #lineage, #clusters, #embryo), footer, .status, .warnings", { display: "none" });
        style("#clusters .keys, #clusters .scroll, :is(#clusters, #embryo) header p", { display: "none" });
        style("main", { gridTemplateColumns: "2fr 3fr", paddingBottom: "20px" });
        style("main > header, #verdicts, #lineage", { gridColumn: "span 2" });
        style("#lineage .stage", { height: "260px" });
        style("#embryo .stage", { height: "370px" });
    }"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1500, "height": 1460})
        page.goto(report.as_uri())
        page.wait_for_selector("body.ready")
        page.evaluate(arrange)
        page.wait_for_timeout(1000)
        page.locator("body").screenshot(path=target)


def picture_explorer(graph, target):
    with exploring(graph, port=0) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1280, "height": 690})
        page.goto(address.replace("/?", "/cell/ABp?"))
        page.wait_for_selector("body.ready")
        page.screenshot(path=target)


def save_with_palette(figure, target):
    """256 colors take a third of the space. Dithering would speckle the flat areas."""
    with Image.open(figure) as image:
        colors = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    colors.save(target, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="lineagraph-gallery-") as folder:
        run_commands(DOCS / "gallery.md", folder)
        picture_report(Path(folder, "demo-report.html"), DOCS / "images" / "report.png")
        picture_explorer(Path(folder, "lineagraph.db"), DOCS / "images" / "explorer.png")
        for figure in Path(folder).glob("*.png"):
            save_with_palette(figure, DOCS / "images" / figure.name)
