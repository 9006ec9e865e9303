"""`load expression`: cell-by-gene tables as EXPRESSES edges."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd

from lineagraph.graphdb.engines.interface import too_large
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.edge_edits import constant
from lineagraph.graphdb.writers.statements import Source, state
from lineagraph.loaders.genes.expression import ExpressionFile, read_expression
from lineagraph.loaders.genes.sample_labels import UNITS
from lineagraph.loaders.tables import files
from lineagraph.model import annotation
from lineagraph.model.annotation import LOAD_COLUMNS, NO_UNIT
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.cell_labels import LabelReader
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.findings import Finding
from lineagraph.model.jobs.options import Option, Replace, StoredAs, Supersedes, Tables
from lineagraph.model.names import lineage_order, name_of
from lineagraph.model.species import WORM, SpeciesName, species_named
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.files import Outcome, Writer, load_files
from lineagraph.workflows.load.gene_files import first_lines, link_genes


@dataclass(frozen=True)
class _CellLevels:
    """`levels` has a column for each of the `genes`, and one row for all the cells that have the same labels.

    `cells` has each cell's path, label, pooled and row. `lines` has each gene name's first line.
    """

    levels: Floats
    genes: list[str]
    lines: dict[str, int | None]
    cells: pd.DataFrame
    findings: list[Finding]


@job(
    "load expression",
    returns=LOAD_COLUMNS,
    example='"simulated/annotation/expression.csv", dataset="RNA", unit="TPM"',
    creates=True,
)
def load_expression(
    store: Store,
    *paths: Tables,
    dataset: StoredAs = None,
    unit: Annotated[str | None, Option("Such as RPKM or TPM, where the file does not say.")] = None,
    cell_column: Annotated[str | None, Option("The column, or AnnData obs column, of cell labels.", "NAME")] = None,
    where: Annotated[
        Sequence[str], Option("Load only the rows with this value, such as one condition.", "COLUMN=VALUE")
    ] = (),
    min_level: Annotated[float | None, Option("Store no lower value. Default: all but 0.")] = None,
    species: SpeciesName = "worm",
    replace: Replace = False,
    supersedes: Supersedes = None,
) -> pd.DataFrame:
    """Load cell-by-gene tables, wide or long, or AnnData, each as a data set of its own.

    Each value that is stored becomes an EXPRESSES edge. A pooled label such as ABalx gives its values to each of its
    cells, marked `pooled`.
    """
    if (own := species_named(species)) != WORM:
        raise UsageError(
            f"Expression is stored on the cells of the worm's lineage, which cannot have genes of {own.name}. "
            "Load the table with `lineagraph load matrix --threshold`, for a tree of its samples and their genes."
        )
    tree = store.ask("terminal_cells", root="")
    reader = _label_reader(tree)

    def prepare(path: Path, source: Source) -> Writer:
        found = read_expression(path, cache(lambda label: bool(reader.expand(label).paths)), cell_column, where)
        if unit and found.unit in UNITS.values() and UNITS.get(unit.casefold(), found.unit) != found.unit:
            raise InputError(path, f"says that its values are {found.unit}, not {unit}. Leave out --unit.")
        by_cell = _spread_over_cells(path, found, reader)
        _check_size(path, by_cell, min_level, store.engine.largest_write)
        stated = unit or found.unit or NO_UNIT
        return lambda tx: _write(tx, path, source, by_cell, stated, min_level)

    return load_files(
        store,
        "expression",
        paths,
        prepare,
        replace,
        name=dataset,
        name_of=lambda path: files.unpacked_name(path).stem,
        # Labels may read otherwise once the lineage is loaded.
        settings=[unit, cell_column, min_level, len(tree), *where],
        supersedes=supersedes,
    )


def _label_reader(terminal_cells: pd.DataFrame) -> LabelReader:
    named = terminal_cells.dropna(subset="terminal_name")
    terminal_names: dict[str, list[str]] = {}
    for name, path in zip(named["terminal_name"], named["path"], strict=True):
        terminal_names.setdefault(name.casefold(), []).append(path)
    # Only the ontology has every cell; a parts list lacks those that die.
    leaves = terminal_cells.loc[terminal_cells["anatomy_id"].notna(), "path"]
    return LabelReader({path[:end] for path in leaves for end in range(len(path) + 1)}, terminal_names)


def _spread_over_cells(path: Path, found: ExpressionFile, reader: LabelReader) -> _CellLevels:
    """A cell takes the mean of the narrowest labels that cover it, so its own value beats a pool's."""
    covers, findings = [], list(found.findings)
    for row, label in enumerate(found.labels):
        expansion = reader.expand(label)
        covers += [(cell, row, label, len(expansion.paths)) for cell in expansion.paths]
        if not expansion.paths:
            findings.append(Finding(str(path), "not a cell", label, "names no cell, and is passed over."))
        elif expansion.unknown:
            detail = f"is loaded without {' and '.join(expansion.unknown)}, which is not in the lineage."
            findings.append(Finding(str(path), "partly a cell", label, detail))
    cover = pd.DataFrame(covers, columns=["path", "row", "label", "size"])
    cover = cover[cover["size"] == cover.groupby("path")["size"].transform("min")]
    if len(cover) * len(found.genes) > annotation.EXPRESSION_VALUES:
        raise InputError(path, f"expands to more than the limit of {annotation.EXPRESSION_VALUES:,} values. Split it.")
    cells = cover.groupby("path").agg(label=("label", "first"), size=("size", "first"), rows=("row", tuple))
    cells = cells.loc[sorted(cells.index, key=lineage_order)].assign(pooled=lambda cells: cells["size"] > 1)
    cells["row"], mixes = pd.factorize(cells.pop("rows").to_numpy())
    levels = found.levels[[rows[0] for rows in mixes]]
    for own, rows in zip(levels, mixes, strict=True):
        if len(rows) > 1:
            own[:] = pd.DataFrame(found.levels[list(rows)]).mean()
    lines = first_lines(zip(found.genes, found.gene_lines, strict=True))
    return _CellLevels(levels, found.genes, lines, cells, findings)


def _to_store(levels: Floats, min_level: float | None) -> Mask:
    return np.asarray((levels != 0) & (levels >= (-np.inf if min_level is None else min_level)))


def _check_size(path: Path, by_cell: _CellLevels, min_level: float | None, largest_write: int | None) -> None:
    count = int(_to_store(by_cell.levels, min_level).sum(axis=1)[by_cell.cells["row"]].sum())
    problem, remedy = f"has {count:,} values to store", "Leave out the low ones with --min-level."
    if count > annotation.EXPRESSES_EDGES:
        raise InputError(path, f"{problem}, above the limit of {annotation.EXPRESSES_EDGES:,}. {remedy}")
    if largest_write is not None and count > largest_write:
        raise InputError(path, f"{problem}. {too_large('They', largest_write)} Or {remedy.lower()}")


def _by_gene(levels: Floats, gene_of: Indices) -> tuple[Floats, Mask]:
    """The levels of each gene, with NaN for 0, and where all its names have a blank.

    Where several names are one gene, its level is the highest that is not 0, as when genes are merged later.
    """
    firsts = np.unique(gene_of, return_index=True)[1]
    is_blank = np.isnan(highest := levels[:, firsts])
    highest[highest == 0] = np.nan
    for column in np.setdiff1d(np.arange(len(gene_of)), firsts):
        own, gene = levels[:, column], gene_of[column]
        highest[:, gene] = np.fmax(highest[:, gene], np.where(own == 0, np.nan, own))
        is_blank[:, gene] &= np.isnan(own)
    return highest, is_blank


def _edges(by_cell: _CellLevels, keys: list[str], min_level: float | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of ASSAYED and of EXPRESSES. A cell's edges follow one another, as they are read together."""
    gene_of, genes = pd.factorize(np.array(keys, dtype=object), sort=True)
    (levels, is_blank), cells = _by_gene(by_cell.levels, gene_of), by_cell.cells
    rows, names = cells["row"].to_numpy(), pd.Index(list(map(name_of, cells.index)))
    stored = [np.flatnonzero(own).astype(np.int32) for own in _to_store(levels, min_level)]
    counts = [len(stored[row]) for row in rows]
    missing: list[list[str] | None] = [None] * len(genes)
    for gene in np.flatnonzero(is_blank.any(axis=0)):
        missing[gene] = names[is_blank[rows, gene]].tolist()
    edges = {
        "start": pd.Categorical(names).repeat(counts),
        "end": pd.Categorical.from_codes(np.concatenate([stored[row] for row in rows]), pd.Index(genes)),
        "level": np.concatenate([levels[row, stored[row]] for row in rows]),
        "pooled": cells["pooled"].to_numpy().repeat(counts),
        "label": pd.Categorical(cells["label"].where(cells["pooled"])).repeat(counts),
    }
    return pd.DataFrame({"end": genes, "missing": missing}), pd.DataFrame(edges, copy=False)


def _write(
    tx: Transaction, path: Path, source: Source, by_cell: _CellLevels, unit: str, min_level: float | None
) -> Outcome:
    ids, findings = link_genes(tx, path, by_cell.lines)
    assayed, edges = _edges(by_cell, [ids[name] for name in by_cell.genes], min_level)
    dataset, paths = source.name, by_cell.cells.index
    edges["unit"], edges["dataset"] = constant(unit, len(edges)), constant(dataset, len(edges))
    tx.statements.bulk(len(edges))  # so that all that comes before them takes the quick way too
    ensure_canonical_cells(tx, paths)
    table = {"id": dataset, "unit": unit, "cells": list(map(name_of, paths)), "min_level": min_level}
    counts = state(
        tx,
        source,
        Nodes("ExpressionSet", [table]),
        Edges("ExpressionSet", "ASSAYED", "Gene", assayed.assign(start=dataset, dataset=dataset)),
    )
    stored = state(tx, source, Edges("CanonicalCell", "EXPRESSES", "Gene", edges))
    records = stored["added"] + stored["had"] - stored["withdrawn"]
    return Outcome(records, counts + stored, by_cell.findings + findings)
