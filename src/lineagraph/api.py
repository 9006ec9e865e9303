"""The Python API: each job of the command line as a method of an open graph."""

from lineagraph.graphdb.store import Store
from lineagraph.queries import embryos, lineage
from lineagraph.workflows import check, demo, distances, info, load_embryos, query, remove
from lineagraph.workflows.simulate import simulate

__all__ = ["Graph", "simulate"]


class Graph(Store):
    """An open graph. Close it, or use it in a `with` block, to let other processes in."""

    runs = info.runs
    info = info.info
    check = check.check
    remove = remove.remove
    demo = demo.demo
    query = query.query

    load_embryos = load_embryos.load_embryos
    analyze_distances = distances.analyze_distances

    findings = embryos.findings
    nearest_embryos = embryos.nearest_embryos
    embryos = embryos.embryos
    subtree = lineage.subtree
    aligned_subtrees = lineage.aligned_subtrees
    ancestors = lineage.ancestors
    common_ancestor = lineage.common_ancestor
    cells_alive = lineage.cells_alive
    cell_across_embryos = lineage.cell_across_embryos
