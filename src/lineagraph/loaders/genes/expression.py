"""Cell-by-gene tables: wide in either direction, long, or AnnData."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.loaders.genes.dimensions import ColumnsOf, Selection, describes_samples, is_replicate, numbered
from lineagraph.loaders.genes.expression_headers import CELL, GENE, LEVEL, level_columns, read_headed
from lineagraph.loaders.genes.sample_labels import (
    UNITS,
    IsCell,
    bare_label,
    cell_labels,
    check_cells,
    names_a_cell,
    stated_unit,
)
from lineagraph.loaders.tables import files, numbers
from lineagraph.loaders.tables.annotated import read_anndata
from lineagraph.loaders.tables.labels import drop_summary_rows, is_placeholder, is_summary
from lineagraph.loaders.tables.reader import Table, column_key
from lineagraph.loaders.tables.sentinels import sentinel_in
from lineagraph.model import annotation
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding
from lineagraph.model.gene_names import looks_like_worm_gene, without_strain
from lineagraph.model.wording import listed

_EXPECTED = (
    "an expression table: give cells by genes, genes by cells, or the columns gene, cell and level, "
    "with lineage names such as ABal for the cells"
)
_UNASSIGNED_READS = re.compile(r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)")  # of HTSeq and STAR
_ABOUT_A_LEVEL = re.compile(r"(.*_)?(ci\d*|lb|ub|lower|upper|p|q|fdr|pct|percent|fraction)(_.*)?|(n|num)_.+")


@dataclass
class ExpressionFile:
    """`levels` is labels by genes, with NaN for a blank. Labels and genes may repeat."""

    labels: list[str]
    genes: list[str]
    levels: Floats
    gene_lines: list[int | None]
    unit: str | None = None
    findings: list[Finding] = field(default_factory=list)


def read_expression(
    path: Path, is_cell: IsCell, cell_column: str | None = None, where: Sequence[str] = ()
) -> ExpressionFile:
    """`is_cell` tells a cell's label, and so the table's direction. `cell_column` overrules it.

    `where` chooses rows, each as COLUMN=VALUE.
    """
    read = _anndata if path.suffix.lower() == files.ANNDATA else _table
    found = read(path, is_cell, cell_column, Selection.of(where))
    found.genes = list(map(without_strain, found.genes))
    _drop_what_is_no_gene(path, found)
    labels = cell_labels(path, found.labels, is_cell)
    units = (bare_label(label)[1] for label, cell in zip(found.labels, labels, strict=True) if label != cell)
    found.labels, found.unit = labels, stated_unit(path, [found.unit, *units])
    check_cells(path, found.labels, found.genes, is_cell)
    if not any(map(is_cell, found.labels)):
        raise InputError(path, f"is not {_EXPECTED}. Terminal names such as ADAL need `load lineage` first.")
    if not found.genes:
        raise InputError(path, "has no column of numbers. Give one for each gene.")
    if found.unit is None and ((found.levels == 0) | (found.levels == 1) | np.isnan(found.levels)).all():
        found.unit = "binary"
    return found


def _drop_what_is_no_gene(path: Path, found: ExpressionFile) -> None:
    kept = [
        looks_like_worm_gene(name)
        or not (is_summary(name) or is_placeholder(name) or _UNASSIGNED_READS.fullmatch(name))
        for name in found.genes
    ]
    if not all(kept):
        names = dict.fromkeys(name for name, is_gene in zip(found.genes, kept, strict=True) if not is_gene)
        found.findings.append(Finding(str(path), "not a gene", listed(names), "is passed over."))
        genes = np.flatnonzero(kept)
        found.genes, found.gene_lines = [found.genes[i] for i in genes], [found.gene_lines[i] for i in genes]
        found.levels = found.levels[:, genes]


def _table(path: Path, is_cell: IsCell, cell_column: str | None, selection: Selection) -> ExpressionFile:
    is_sample = cache(partial(names_a_cell, is_cell=is_cell))
    table = read_headed(path, is_sample, _EXPECTED)
    chosen_by = {key: table.coded(key) for key in selection.allowed if key in table.keys}
    if selection.allowed:
        table.keep(selection.rows(path, chosen_by, len(table)))
    named = [table.require(column_key(cell_column))] if cell_column else [key for key in CELL if key in table.keys]
    column = max(named, key=lambda key: _share(table.coded(key).categories, is_sample), default=None)
    if column and table.find(*GENE):
        return _long(table, column, selection)
    if column or _share(table.text(0), is_sample) > _share(table.header[1:], is_sample):
        return _cells_by_genes(table, table.keys.index(column) if column else 0, selection)
    return _genes_by_cells(table, is_sample, selection)


def _share(labels: Iterable[str], is_cell: IsCell) -> float:
    return float(np.mean([is_cell(label) for label in set(labels)]))


def _levels(table: Table, columns: Sequence[int]) -> tuple[Floats, list[Finding]]:
    """Columns by rows, with NaN for whatever stands for no measurement."""
    levels = np.empty((len(columns), len(table)))
    for own, column in zip(levels, columns, strict=True):
        own[:] = table.numbers(column, missing_ok=True)
    if (sentinel := sentinel_in(levels)) is None:
        return levels, []
    detail = "is the only negative value, and is read as not assayed."
    return np.where(levels == sentinel, np.nan, levels), [
        Finding(str(table.file), "placeholder", f"{sentinel:g}", detail)
    ]


def _long(table: Table, cell_column: str, selection: Selection) -> ExpressionFile:
    """A pair without a row counts as 0, and one with several rows as their mean."""
    drop_summary_rows(table, [table.keys.index(key) for key in (cell_column, table.require(*GENE))])
    value_columns, unit = level_columns(table)
    label_of, labels = numbered(table.filled_coded(cell_column, "cell"))
    gene_of, genes = numbered(table.filled_coded(table.require(*GENE), "gene"))
    _check_size(table.file, len(labels), len(genes))
    if table.find("unit"):
        unit, *others = (units := table.coded("unit")).categories
        if others:
            raise table.error("has a second unit. Put each unit in a file of its own.", int(np.argmax(units.codes > 0)))
    further = ColumnsOf(
        table,
        (
            column
            for column, key in enumerate(table.keys)
            if column not in value_columns and key not in (*GENE, cell_column) and not _is_measure(key)
        ),
    )
    selection.check_conditions(table.file, further)
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(gene_of), prepend=-1))
    lines: list[int | None] = [table.lines[row] for row in firsts.tolist()]
    sample_of = numbered([bare_label(label)[0] for label in labels])[0]
    selection.check_repeats(table.file, further, sample_of[label_of] * len(genes) + gene_of)
    pair_of = label_of * len(genes) + gene_of
    del label_of, gene_of  # each takes 100 MB for a whole embryo
    values, findings = _levels(table, value_columns)
    levels = _means(values, pair_of, len(labels) * len(genes)).reshape(len(labels), len(genes))
    return ExpressionFile(labels, genes, levels, lines, unit or None, findings)


def _means(values: Floats, pair_of: Indices, pairs: int) -> Floats:
    """`values` is replicates by rows. A pair without a row has 0, and one with only blanks has NaN."""
    of_rows = values[0] if len(values) == 1 else pd.DataFrame(values.T).mean(axis="columns").to_numpy()
    levels, is_listed = np.zeros(pairs), np.zeros(pairs, dtype=bool)
    levels[pair_of], is_listed[pair_of] = of_rows, True
    if np.count_nonzero(is_listed) < len(pair_of):
        repeats = np.bincount(pair_of)[pair_of] > 1
        means = pd.Series(of_rows[repeats]).groupby(pair_of[repeats]).mean()
        levels[means.index] = means
    return levels


def _is_measure(key: str) -> bool:
    return is_summary(key) or not UNITS.keys().isdisjoint(key.split("_")) or bool(_ABOUT_A_LEVEL.fullmatch(key))


def _cells_by_genes(table: Table, cell_column: int, selection: Selection) -> ExpressionFile:
    columns, others = list[int](), list[int]()
    for column, name in enumerate(table.header):
        if column != cell_column and name:
            texts = set(table.text(column))
            is_numeric = any(map(numbers.is_number, texts)) or all(map(is_placeholder, texts))
            is_gene = is_numeric and not describes_samples(name) and table.keys[column] not in selection.allowed
            (columns if is_gene else others).append(column)
    if len(columns) == 1 and table.keys[columns[0]] in LEVEL:
        raise table.error(
            f"has the column {table.header[columns[0]]!r}, but none that names its genes. Name that one `gene`."
        )
    labels, further = table.filled(cell_column, "cell"), ColumnsOf(table, others)
    selection.check_conditions(table.file, further)
    selection.check_repeats(table.file, further, numbered([bare_label(label)[0] for label in labels])[0])
    levels, findings = _levels(table, columns)
    findings += [Finding(str(table.file), "not a gene", name, "is passed over.", table.header_line) for name in further]
    headers = [table.header[column] for column in columns]
    genes, units = [bare_label(name)[0] for name in headers], [bare_label(name)[1] for name in headers]
    found = ExpressionFile(labels, genes, levels.T, [table.header_line] * len(genes), findings=findings)
    found.unit = stated_unit(table.file, [UNITS.get(table.keys[cell_column]), *units])
    return found if genes == headers else _with_replicates_averaged(found)


def _genes_by_cells(table: Table, is_sample: IsCell, selection: Selection) -> ExpressionFile:
    gene_column = table.keys.index(name) if (name := table.find(*GENE)) else _column_of_names(table, is_sample)
    genes = table.filled(gene_column, "gene")
    columns = [column for column, name in enumerate(table.header) if name and column != gene_column]
    of_cells = [column for column in columns if is_sample(table.header[column])]
    gene_of, distinct = numbered(genes)

    def is_other_sample(column: int) -> bool:
        is_about_rows = len(distinct) < len(genes) and describes_samples(table.header[column])
        is_numeric = any(map(numbers.is_number, table.text(column)))
        return is_numeric and not is_about_rows and table.keys[column] not in (*GENE, *selection.allowed)

    of_samples = [column for column in columns if column in of_cells or is_other_sample(column)]
    further = ColumnsOf(table, sorted(set(columns) - set(of_samples)))
    # A few names repeat in any large table, as where two genes became one date.
    is_stacked = 2 * len(distinct) <= len(genes)
    selection.check_repeats(
        table.file, {name: texts for name, texts in further.items() if is_stacked or describes_samples(name)}, gene_of
    )
    values, findings = _levels(table, of_cells)
    levels = np.full((len(of_samples), len(table)), np.nan)
    levels[np.isin(of_samples, of_cells)] = values
    labels, unit = [table.header[column] for column in of_samples], UNITS.get(table.keys[gene_column])
    found = ExpressionFile(labels, genes, levels, list(table.lines), unit, findings)
    has_replicates = len(distinct) < len(genes) and (is_stacked or any(map(is_replicate, further)))
    return _with_replicates_averaged(found) if has_replicates else found


def _column_of_names(table: Table, is_sample: IsCell) -> int:
    """The first that is no sample and holds text, or else numeric ids in the first."""
    columns = [column for column, header in enumerate(table.header) if not is_sample(header)]
    for column in columns:
        if not all(numbers.is_number(text) or is_placeholder(text) for text in table.text(column)):
            return column
    if 0 not in columns:
        raise table.error("has no column of gene names. Add one, under the header `gene`.")
    return 0


def _with_replicates_averaged(found: ExpressionFile) -> ExpressionFile:
    gene_of, found.genes = numbered(found.genes)
    found.gene_lines = [found.gene_lines[first] for first in np.unique(gene_of, return_index=True)[1]]
    found.levels = pd.DataFrame(found.levels.T).groupby(gene_of).mean().to_numpy().T
    return found


def _anndata(path: Path, is_cell: IsCell, cell_column: str | None, selection: Selection) -> ExpressionFile:
    """X, averaged over the observations that share a label."""
    from scipy import sparse

    data = read_anndata(path)
    candidates = {"": data.obs_names} | {name: data.obs[name] for name in data.obs}
    if cell_column is not None and cell_column not in candidates:
        raise InputError(path, f"has no obs column {cell_column!r}. It has {listed(data.obs, 20) or 'none'}.")
    texts = {name: [str(value) for value in values] for name, values in candidates.items()}
    rows = np.flatnonzero(selection.rows(path, texts, data.n_obs))
    columns = {name: [own[row] for row in rows] for name, own in texts.items()}
    selection.check_conditions(path, columns)
    is_bare_cell = cache(lambda label: is_cell(bare_label(label)[0]))
    chosen = cell_column or max(columns, key=lambda name: sum(map(is_bare_cell, set(columns[name]))))
    label_of, labels = numbered(columns[chosen])
    # The observations' own names are left out: the message needs a column to choose by.
    selection.check_observations(path, {name: columns[name] for name in data.obs}, label_of)
    _check_size(path, len(labels), data.n_vars)
    weights = 1 / np.bincount(label_of)[label_of]
    means = sparse.csr_array((weights, (label_of, rows)), shape=(len(labels), data.n_obs)) @ data.X
    levels = np.asarray(sparse.csr_array(means).toarray(), dtype=np.float64)
    if np.isinf(levels).any():
        raise InputError(path, "has infinite values in X. Replace them.")
    unit = data.uns.get("unit")
    genes = [str(name) for name in data.var_names]
    return ExpressionFile(labels, genes, levels, [None] * len(genes), unit if isinstance(unit, str) else None)


def _check_size(file: Path | str, labels: int, genes: int) -> None:
    if labels * genes > annotation.EXPRESSION_VALUES:
        limit = f"{annotation.EXPRESSION_VALUES:,} values"
        raise InputError(file, f"has {labels:,} labels by {genes:,} genes, above the limit of {limit}. Split it.")
