"""The panels on timing: verdicts, the lineage tree, clusters, transformations and defects."""

import numpy as np
import pandas as pd

from lineagraph.analytics.timing.baseline import Baseline
from lineagraph.analytics.timing.clocks import means
from lineagraph.model.arrays import Floats
from lineagraph.model.lineages import Lineages
from lineagraph.model.names import lineage_order, name_of
from lineagraph.model.timing import LEAST_CONTROLS
from lineagraph.queries.recording import Recorder
from lineagraph.queries.timing.clusters import clustered_distances
from lineagraph.views.panels.packing import pack, pack_bytes, records, table
from lineagraph.workflows.report.shared import (
    Data,
    all_embryos,
    all_lineages,
    cell_colorings,
    changed_cells,
    surest_first,
    tally,
)

MOST_TREES = 2000
_SHADES = 254  # the byte above them marks a pair with no cell in common


def lineage_trees(store: Recorder, _: str) -> Data | None:
    """Each embryo's cells. Of very many embryos, those that stray furthest from their controls are kept.

    `holders` has for each path how many of the trees show that cell, and the first that does.
    """
    embryos, lineages = store.once(all_embryos), store.once(all_lineages)
    if not lineages.present.any():
        return None
    store.once(cell_colorings)
    z = _against_controls(embryos, lineages)
    strays = np.nan_to_num(means(np.minimum(np.abs(z), 8) ** 2), nan=-1)
    treated, cells = ~embryos["control"].to_numpy(dtype=bool), lineages.present.sum(axis=1)
    notable_first = np.lexsort((-cells, -np.where(treated, strays, -1)))
    traced = notable_first[cells[notable_first] > 0]
    curated = {row["embryo"]: row for row in records(store.ask("embryo_swaps"))}
    kept = {lineages.embryos[row]: row for row in np.sort(traced[:MOST_TREES])}
    return {
        "paths": lineages.paths,
        "first": lineages.embryos[traced[0]],
        "total": len(traced),
        "holders": [[int(cell.sum()), int(cell.argmax())] for cell in lineages.present[list(kept.values())].T],
        "trees": [[embryo, packed_tree(lineages, row, curated[embryo], z[row])] for embryo, row in kept.items()],
    }


def _against_controls(embryos: pd.DataFrame, lineages: Lineages) -> Floats:
    """Embryos by cells: z-scores against the controls of each embryo's own data set, where it has enough."""
    z = np.full_like(lineages.cycle, np.nan)
    for _, group in embryos[~embryos["excluded"]].groupby("dataset"):
        rows = group.index.to_numpy()
        controls = np.flatnonzero(group["control"].to_numpy(dtype=bool) & np.isfinite(lineages.cycle[rows]).any(axis=1))
        if len(controls) >= LEAST_CONTROLS:
            z[rows] = Baseline(lineages.of_embryos(rows), controls).z
    return z


def packed_tree(lineages: Lineages, row: int, curated: Data | None = None, z: Floats | None = None) -> str:
    """`curated` is the embryo's row of `embryo_swaps`."""
    cells, left_out = np.flatnonzero(lineages.present[row]), set(lineages.exclusions.get(lineages.embryos[row], ()))
    roots = [path for path in left_out if left_out.isdisjoint(path[:end] for end in range(len(path)))]
    swaps = curated["swaps"] if curated else []
    return pack(
        {
            "cell": cells,
            "birth": lineages.birth[row, cells].round(2),
            "lifetime": lineages.lifetime[row, cells].round(2),
            "cycle": lineages.cycle[row, cells].round(2),
            "signal": lineages.signal[row, cells].round(2),
            "z": None if z is None else z[cells].round(1),
            "divided": np.flatnonzero(lineages.divided[row, cells]),
            "died": np.flatnonzero(lineages.died[row, cells]),
            "total": curated and curated["cells"],
            "excluded": sorted(map(name_of, roots)),
            "swapped": [f"{name_of(path + '0')} and {name_of(path + '1')}" for path in swaps],
        }
    )


def heat_map(store: Recorder, result: str) -> Data | None:
    members = store.ask("cluster_members", result=result)
    if members.empty:
        return None
    shown, distances, tree = clustered_distances(store, result, members, store.once(all_lineages))
    largest = float(np.fmax.reduce(distances, axis=None, initial=0)) or 1.0
    shades = np.nan_to_num((distances / largest * _SHADES).round(), nan=_SHADES + 1).astype(np.uint8)
    leaves, clusters = np.arange(len(tree["merge_height"]) + 1), store.ask("clusters", result=result)
    return {
        "members": records(shown[["embryo", "cluster", "clock"]]),
        "total": len(members),
        "metric": tree["metric"],
        "by_controls": int(clusters["controls"].sum()) >= LEAST_CONTROLS,
        "clocks_removed": tree["remove_clock"],
        "largest": largest,
        "shades": pack_bytes(shades),
        "places": np.interp(leaves, shown["leaf"].to_numpy(dtype=float), np.arange(len(shown))),
        "merges": list(zip(tree["merge_left"], tree["merge_right"], tree["merge_height"], strict=True)),
        "cut": tree["cut_height"],
        "clusters": table(clusters),
    }


def transformation_grid(store: Recorder, result: str) -> Data | None:
    counts = store.ask("call_counts", result=result)
    if counts.empty:
        return None
    origins = sorted(set(counts["path"]), key=lambda path: (path[:1], lineage_order(path)))
    return {"origins": [{"path": path, "name": name_of(path)} for path in origins], "counts": records(counts)}


def verdict_table(store: Recorder, result: str) -> Data | None:
    genes = store.ask("gene_defects", result=result)
    if genes.empty:
        return None
    tested = genes.loc[genes["q"].notna(), "affected"]
    summary = f"{tested.eq(True).sum():,} of {len(tested):,} conditions are affected." if len(tested) else ""
    if undecided := genes["affected"].isna().sum():
        summary += f" Undecided: {undecided:,}{' more' if len(tested) else ''}."
    columns = "dataset condition gene affected q phenotypes cells focus embryos defective judged clock slowing"
    return table(genes[columns.split()]) | {"summary": summary.strip()}


def fate_table(store: Recorder, result: str) -> Data | None:
    return table(store.ask("transformations", result=result))


def cell_defect_table(store: Recorder, result: str) -> Data | None:
    cells = surest_first(changed_cells(store, "defects", result))
    return table(cells) | {"summary": tally(cells["kind"])}


def defect_chart(store: Recorder, result: str) -> Data | None:
    embryos = store.ask("embryo_defects", result=result, condition=None)
    if embryos.empty:
        return None
    points = embryos[["embryo", "condition", "control", "defective", "focus", "timing_distance", "topology_conflicts"]]
    return {"embryos": records(points), "genes": table(store.ask("gene_defects", result=result))}
