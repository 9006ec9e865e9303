"""Print each speed figure, beside its peer or baseline where it has one. Run it on an idle machine."""

import argparse
import importlib
import tempfile
from pathlib import Path

AREAS = (
    "core",
    "trackers",
    "naming",
    "timing",
    "trees",
    "clades",
    "space",
    "changes",
    "genes",
    "knowledge",
    "transcriptome",
    "domains",
    "workbench",
    "report",
    "explorer",
    "sweep",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; all by default")
parser.add_argument("--large", action="store_true", help="run the cases of ten times the usual size instead")
parser.add_argument("--scratch", type=Path, help="a folder that keeps the simulated data between runs")
arguments = parser.parse_args()
if unknown := set(arguments.areas) - set(AREAS):
    parser.error(f"no such area: {', '.join(sorted(unknown))}")

with tempfile.TemporaryDirectory(prefix="lineagraph-bench-") as temporary:
    scratch = (arguments.scratch or Path(temporary)).resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    for area in arguments.areas or AREAS:
        print(f"\n## {area}", flush=True)
        importlib.import_module(f"benchmarks.{area}").main(scratch, arguments.large)
