"""Start-up, loading against the same writes in plain Cypher, and a subtree query. Distances are in `timing`."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import best_seconds, report, run_process
from benchmarks.screens import EMBRYOS, load_screen, screen_graph, screen_sheet
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.cells import CellRows
from lineagraph.loaders.embryos.discovery import jobs_from_sheet
from lineagraph.loaders.embryos.reader import read_embryos
from lineagraph.model.embryos import EmbryoOptions
from lineagraph.queries.lineage.cells import subtree

CELLS = """
CREATE (e:Embryo {id: $embryo}) WITH e UNWIND $rows AS row MATCH (k:CanonicalCell {name: row.canonical})
CREATE (e)-[:HAS_CELL]->(c:Cell {%s})-[:INSTANCE_OF]->(k)
"""
DIVISIONS = """
UNWIND $rows AS row MATCH (mother:Cell {id: row.id})
CREATE (mother)-[:DIVIDES]->(d:Division {id: row.id, embryo: $embryo, time: row.time})
WITH d, row UNWIND row.daughters AS id MATCH (daughter:Cell {id: id}) CREATE (d)-[:PRODUCES]->(daughter)
"""


def bare_writes(sheet, folder):
    """The seconds of each embryo's transaction, when it holds nothing but the writes of its nodes and edges."""
    seconds, paths = [], set()
    with Store(folder) as store:
        for job in jobs_from_sheet(sheet, EmbryoOptions()):
            (record,) = read_embryos(job.path, job.options)
            rows = CellRows(record.id, record.cells)
            if not paths.issuperset(rows.paths):
                paths.update(rows.paths)
                store.write(lambda tx: ensure_canonical_cells(tx, paths))
            names = {name for row in rows.cells for name in row} - {"canonical"}
            cells = CELLS % ", ".join(f"{name}: row.{name}" for name in sorted(names))

            def write(tx, rows=rows, cells=cells):
                tx.run(cells, {"embryo": rows.embryo, "rows": rows.cells})
                tx.run(DIVISIONS, {"embryo": rows.embryo, "rows": rows.divisions})

            start = time.perf_counter()
            store.engine.write(write, None)
            seconds.append(time.perf_counter() - start)
    return seconds


def main(scratch, large):
    if large:
        return
    asking = best_seconds(lambda: run_process(sys.executable, "-m", "lineagraph", "--help"), 5)
    report("--help", asking, "s")

    loading = load_screen(scratch)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        bare = bare_writes(screen_sheet(scratch), Path(folder) / "bare.db")
    note = f"{loading.seconds:.0f} s against {sum(bare):.0f} s"
    report(f"Load {EMBRYOS:,} embryos / the same writes in plain Cypher", loading.seconds / sum(bare), "x", note=note)
    report(f"Load {EMBRYOS:,} embryos: memory", loading.gigabytes, "GB")

    with Store(screen_graph(scratch)) as store:
        embryos = store.read("MATCH (e:Embryo) RETURN e.id AS id")["id"][::20]
        seconds = [best_seconds(lambda embryo=embryo: subtree(store, embryo, "AB"), 1) for embryo in embryos]
    report("Subtree of AB, in another embryo each time, warm", 1000 * statistics.median(seconds[10:]), "ms")
