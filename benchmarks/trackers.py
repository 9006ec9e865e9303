"""A TrackMate file of 100,000 spots: its reading against LineageTree's, and its whole load.

LineageTree has its own needs, so install it apart, and name that Python in LINEAGETREE_PYTHON.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import report, run_lineagraph
from tests.support.trackers import growing, write_trackmate

ROUNDS = 3
OURS = (
    "from pathlib import Path\nfrom lineagraph.loaders.embryos.reader import *\nembryo_formats()",
    "read_embryos(Path(sys.argv[1]), EmbryoOptions())",
    "sum(len(cell.frames) for cell in found[0].cells)",
)
PEERS = ("import lineagetree", "lineagetree.read_from_mamut_xml(sys.argv[1])", "len(found.nodes)")
# Neither side's imports are timed.
TIMED = """import sys, time
{}
wall, cpu = time.perf_counter(), time.process_time()
found = {}
print(time.perf_counter() - wall, time.process_time() - cpu, {})
"""


def main(scratch: Path, large: bool) -> None:
    movie = growing(400_000 if large else 100_000)  # ten times as many would be past the size limit
    spots, file = len(movie.spots), write_trackmate(scratch / "trackmate.xml", movie)
    small = write_trackmate(scratch / "small.xml", growing(100))
    readers = {"ours": (sys.executable, OURS)}
    python = os.environ.get("LINEAGETREE_PYTHON", sys.executable)
    if subprocess.run([python, "-c", PEERS[0]], capture_output=True).returncode == 0:
        readers["peer"] = python, PEERS
    else:
        print("LineageTree is not installed (set LINEAGETREE_PYTHON), so the ratio to it is NOT MEASURED.")
    rounds = [{name: read(*reader, file, spots) for name, reader in readers.items()} for _ in range(ROUNDS)]
    best = {name: [min(each[name][at] for each in rounds) for at in (0, 1)] for name in readers}
    wall, cpu = best["ours"]
    report(
        f"Read TrackMate XML, {spots:,} spots, {file.stat().st_size / 1e6:.0f} MB", wall, "s", note=f"CPU {cpu:.2f} s"
    )
    if peer := best.get("peer"):
        note = f"LineageTree takes {peer[0]:.2f} s; by CPU time, {peer[1] / cpu:.1f} x"
        report("  as fast as LineageTree", peer[0] / wall, "x", note=note)
    for graph in ("floor", "trackers"):
        shutil.rmtree(scratch / f"{graph}.graph", ignore_errors=True)
    for name, graph, loaded in (
        ("load embryos of 100 spots into a new graph, as the floor", "floor", small),
        ("load embryos of that file into a new graph", "trackers", file),
        ("load embryos of that file again, unchanged", "trackers", file),
    ):
        used = run_lineagraph(scratch / f"{graph}.graph", "load", "embryos", loaded)
        report(name, used.seconds, "s", note=f"CPU {used.cpu_seconds:.1f} s, {used.gigabytes:.1f} GB")


def read(python, code, file, spots):
    """Wall and CPU seconds, in a new process."""
    wall, cpu, found = subprocess.check_output([python, "-c", TIMED.format(*code), file], text=True).split()[-3:]
    assert int(found) == spots, f"{found} of {spots} spots were read"
    return float(wall), float(cpu)
