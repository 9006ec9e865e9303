"""How soon the explorer's pages show, on the large graph of real data and at 1,352 embryos.

The visits begin once the explorer is idle. Each is the first to its page, whose subject is drawn by lot. A page
shows when all panels in a window of 1280 by 720 are drawn. It is whole when those below are too.
"""

import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import lineagraph
from benchmarks import sweep_graphs
from benchmarks.genes import DATA
from benchmarks.harness import report, run_lineagraph
from benchmarks.screens import EMBRYOS, screen_graph
from lineagraph.explorer.addresses import address, with_query
from lineagraph.model.wording import messages_diverted
from tests.support.browser import CHROMIUM, chromium
from tests.support.exploring import ExplorerPage, explorer_process

_VISITS, _SEED = 7, 1
_SECONDS_TO_READ, _IDLE_PERCENT = 0.5, 30
_SUBJECTS = {
    "cell": "MATCH (c:CanonicalCell) WHERE size(c.path) < 9 RETURN c.name AS name",
    "gene": "MATCH (g:Gene) WHERE EXISTS { MATCH (g)<-[:EXPRESSES|PERTURBS]-() } RETURN g.name AS name",
    "pathway": "MATCH (p:Pathway) WHERE p.run IS NOT NULL RETURN DISTINCT p.name AS name",
    "embryo": "MATCH (e:Embryo) RETURN e.id AS name",
    "condition": "MATCH (e:Embryo) WHERE e.control <> true RETURN DISTINCT e.condition AS name",
    "sample": "MATCH (t:CellType)--(:PeakSet) RETURN DISTINCT t.id AS name",
    "clade": "MATCH (c:Clade) WHERE c.name <> 'C0' AND size(c.members) > 1 RETURN DISTINCT c.name AS name",
}
_STOPWATCH = """
const isDrawn = (section) => !section.ariaBusy && !section.querySelector(".view:not([hidden]) > .figure:empty");
const isInSight = (section, _, __, box = section.getBoundingClientRect()) => box.top < innerHeight && box.bottom > 0;
const frame = () => new Promise(requestAnimationFrame);
window.seconds = (async () => {
  await new Promise((done) => addEventListener("DOMContentLoaded", done));
  while (![...document.querySelectorAll("main > section")].filter(isInSight).every(isDrawn)) await frame();
  await frame();
  const shown = performance.now();
  while (!document.body.matches(".ready")) await frame();
  return [shown / 1000, performance.now() / 1000];
})();
"""
_SEARCH = """async (q) => {
  const start = performance.now();
  await (await fetch(`/api/search?${new URLSearchParams({ q })}`)).json();
  return performance.now() - start;
}"""


def main(scratch: Path, large: bool) -> None:
    if large or CHROMIUM is None:
        print("The explorer has no case of ten times the size." if large else "This needs `chromium` on the PATH.")
        return
    with tempfile.TemporaryDirectory(dir=scratch) as temporary:
        folder = Path(temporary)
        if DATA.is_dir():
            measure("real data", shutil.copytree(sweep_graphs.real(scratch, folder, None), folder / "real.db"))
        screen = shutil.copytree(screen_graph(scratch), folder / "screen.db")
        for analysis in ("distances", "clusters", "defects", "transformations"):
            run_lineagraph(screen, "analyze", analysis, stderr=subprocess.DEVNULL)
        measure(f"{EMBRYOS:,} embryos", screen)


def measure(title: str, location: Path) -> None:
    draw = random.Random(_SEED)
    with lineagraph.open(location) as graph, messages_diverted():
        every = {kind: sorted(graph.query(cypher)["name"].dropna()) for kind, cypher in _SUBJECTS.items()}
    subjects = {kind: draw.sample(names, min(len(names), _VISITS)) for kind, names in every.items() if names}
    command = run_lineagraph(
        location, "query", "about_cell", "-p", f"cell={subjects['cell'][0]}", stderr=subprocess.DEVNULL
    ).seconds
    start = time.perf_counter()
    with explorer_process(location, "--write") as (process, entrance):
        report(f"{title}: start", time.perf_counter() - start, "s", note=f"`query about_cell` takes {command:.1f} s")
        while psutil.Process(process.pid).cpu_percent(_SECONDS_TO_READ) > _IDLE_PERCENT:
            pass
        report(f"{title}: idle, with what the pages share read", time.perf_counter() - start, "s")
        with chromium(offline=False, width=1280, height=720) as browser:
            browser.add_init_script(_STOPWATCH)
            tab = ExplorerPage(browser, entrance)
            visits = [(kind, name) for kind, names in subjects.items() for name in names]
            seconds = {each: _visit(tab, *each) for each in draw.sample(visits, len(visits))}
            for kind, names in subjects.items():
                shown, whole = zip(*(seconds[kind, name] for name in names), strict=True)
                note = f"{command / median(shown):.1f} times as fast as the command; at most {max(shown):.2f} s"
                note += f"; whole in {median(whole):.2f} s"
                report(f"{title}: {kind} page shows, median of {len(names)}", median(shown), "s", note=note)
            results = tab.go("/").page.locator("#results [href^='/results/']:not(.lacking)").all()
            names = [link.get_attribute("href").rpartition("/")[2] for link in results]
            shown = {name: _visit(tab, "results", name)[0] for name in names}
            note = f"at most {max(shown.values()):.2f} s, for {max(shown, key=shown.get)}"
            report(f"{title}: result page shows, median of {len(names)}", median(shown.values()), "s", note=note)
            waits = [tab.page.evaluate(_SEARCH, name[:end]) for _, name in visits for end in (1, 3, None)]
            report(
                f"{title}: the slowest of {len(waits)} searches",
                max(waits),
                "ms",
                note=f"median {median(waits):.0f} ms",
            )
            shown, whole = zip(*(_save_note(tab, cell) for cell in subjects["cell"][:3]), strict=True)
            report(
                f"{title}: save a note and show its page", median(shown), "s", note=f"whole in {median(whole):.2f} s"
            )
            if tab.troubles:
                raise RuntimeError(f"Not all pages opened cleanly: {tab.troubles}")


def _save_note(tab: ExplorerPage, cell: str) -> tuple[float, float]:
    tab.go(address("cell", cell)).page.fill("#curate form [name=text]", "Made up for the benchmark")
    start = time.perf_counter()
    with tab.leaving():
        tab.page.keyboard.press("Enter")
    waited, (shown, whole) = time.perf_counter() - start, tab.page.evaluate("seconds")
    return waited - whole + shown, waited


def _visit(tab: ExplorerPage, kind: str, name: str) -> tuple[float, float]:
    time.sleep(_SECONDS_TO_READ)
    tab.go(with_query("/tree", clade=name) if kind == "clade" else address(kind, name))
    return tab.page.evaluate("seconds")
