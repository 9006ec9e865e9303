"""A made-up transcriptome of every cell of a lineage, with late cells pooled as single-cell sequencing pools them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from lineagraph.analytics.simulation.annotation import INDUCTIONS, planted_inductions
from lineagraph.model.annotation import LIGAND, RECEPTOR, ROLES, TARGET, Position
from lineagraph.model.arrays import Floats
from lineagraph.model.cell_labels import LabelReader
from lineagraph.model.names import FOUNDER_PATHS, lineage_order, name_of, sister_of

SHARE_ABOVE_ZERO = 0.3
RAISED = ("Hippo", "1110")  # a pathway whose genes are all high in one sublineage, that of D

_LAST_SINGLE_GENERATION = 6
_MIRRORED = ("00", "01", *(FOUNDER_PATHS[name] for name in ("MS", "E", "C", "D")))  # their daughters' lines look alike
_INHERITED = 0.7  # the correlation of a gene's activity with that in the mother
_RESPONDING_GENERATIONS = 2
_STRAY = 0.1  # the share of cells in which a gene of a planted induction is on by chance
_LOG_LEVEL, _HIGH = 4.0, 1000.0  # with 20,000 genes, a cell's levels add up to about a million


def panel_genes(positions: Mapping[str, Position]) -> list[str]:
    return list(dict.fromkeys(gene for each in positions.values() for role in ROLES for gene in each.get(role, ())))


def ligand_pairs(positions: Mapping[str, Position]) -> pd.DataFrame:
    """Each ligand of a pathway with each of its receptors."""
    rows = [
        (*pair, name)
        for name, each in positions.items()
        for pair in product(each.get(LIGAND, ()), each.get(RECEPTOR, ()))
    ]
    return pd.DataFrame(rows, columns=["ligand", "receptor", "pathway"])


def pools_of(paths: Collection[str]) -> dict[str, list[str]]:
    """The cells of each label. A late cell is pooled with its mirror image, and with its sister if neither divides."""
    tree, pools = set(paths), defaultdict[str, list[str]](list)
    for path in sorted(tree, key=lineage_order):
        pattern = list(path)
        if len(path) > _LAST_SINGLE_GENERATION:
            for root in (root for root in _MIRRORED if path.startswith(root)):
                pattern[len(root)] = "x"
            if tree.isdisjoint(path[:-1] + turns for turns in ("00", "01", "10", "11")):
                pattern[-1] = "x"
        pools["".join(pattern)].append(path)
    reader = LabelReader(tree)
    return {_label(cells, reader): cells for cells in pools.values()}


def _label(cells: Sequence[str], reader: LabelReader) -> str:
    """An x stands where the names differ. A slash joins the two sides of ABa, and cells that no x would fit."""
    parts = []
    for side in filter(None, ([cell for cell in cells if cell.startswith("001") == right] for right in (False, True))):
        names = list(map(name_of, side))
        short = "".join(letters[0] if len(set(letters)) == 1 else "x" for letters in zip(*names, strict=True))
        parts += [short] if reader.expand(short).paths == side else names
    return "/".join(parts)


def levels_of(
    genes: Sequence[str], pools: Sequence[Sequence[str]], positions: Mapping[str, Position], rng: np.random.Generator
) -> Floats:
    """Pools by genes. Most genes are on in few cells and some in all, in patches that follow the lineage."""
    from scipy.special import ndtri

    count, listed = len(genes), np.isin(genes, panel_genes(positions))
    shares = rng.permutation((np.arange(count) + 0.5) / count) ** (1 / SHARE_ABOVE_ZERO - 1)
    shares[listed] = SHARE_ABOVE_ZERO
    bar, usual = -ndtri(shares), rng.normal(_LOG_LEVEL, 1, count)
    usual[listed] = _LOG_LEVEL
    row_of = {cell: row for row, cells in enumerate(pools) for cell in cells}
    activity = rng.normal(size=(len(pools), count))
    for own, (cell, *_) in zip(activity, pools, strict=True):
        if cell:
            own[:] = _INHERITED * activity[row_of[cell[:-1]]] + np.sqrt(1 - _INHERITED**2) * own
    levels = np.where(activity > bar, np.exp(usual + (activity - bar) / 2), 0)
    column_of = {gene: column for column, gene in enumerate(genes)}
    for own, cells, elsewhere in _planted(list(row_of), positions):
        columns, rows = [column_of[gene] for gene in own], sorted({row_of[cell] for cell in cells if cell in row_of})
        if elsewhere is not None:
            shape = len(pools), len(columns)
            levels[:, columns] = (rng.random(shape) < elsewhere) * rng.lognormal(_LOG_LEVEL, 0.5, shape)
        levels[np.ix_(rows, columns)] = _HIGH * rng.lognormal(0, 0.3, (len(rows), len(columns)))
    return np.asarray(np.ceil(10 * levels) / 10)


def _planted(
    paths: Sequence[str], positions: Mapping[str, Position]
) -> list[tuple[list[str], list[str], float | None]]:
    """Genes, the cells in which they are high, and the share of the others that have them, unless that is as usual.

    A ligand is in the sender, its sister and the responder's sister, so that the contacts must decide.
    """
    raised, root = RAISED
    planted: list[tuple[list[str], list[str], float | None]] = [
        (panel_genes({raised: positions[raised]}), [path for path in paths if path.startswith(root)], None)
    ]
    for name in dict.fromkeys(pathway for pathway, _, _ in INDUCTIONS):
        senders, responders = zip(*(cells for pathway, *cells in INDUCTIONS if pathway == name), strict=True)
        responding = [
            path
            for path, cell in product(paths, responders)
            if path.startswith(cell) and 0 < len(path) - len(cell) <= _RESPONDING_GENERATIONS
        ]
        planted += [
            (positions[name][LIGAND][:1], [*senders, *map(sister_of, senders + responders)], _STRAY),
            (positions[name][RECEPTOR][:1], [], 1),
            (positions[name][TARGET], responding, _STRAY),
        ]
    return planted


def planted_signals(paths: Sequence[str]) -> pd.DataFrame:
    """The inductions with their senders, and the root of the sublineage in which a pathway is raised."""
    raised, root = RAISED
    inductions = planted_inductions(paths).assign(kind="induction")
    barcode = pd.DataFrame([{"kind": "barcode", "pathway": raised, "cell": name_of(root)}] * (root in paths))
    return pd.concat([inductions, barcode], ignore_index=True)[["kind", "pathway", "cell", "sender"]]
