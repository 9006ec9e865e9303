"""The header of an expression table: where it is, and which columns hold the genes, cells and levels."""

import re
from pathlib import Path

from lineagraph.loaders.genes.dimensions import differ_only_in_digits
from lineagraph.loaders.genes.sample_labels import UNITS, IsCell, bare_label, stated_unit
from lineagraph.loaders.tables.columns import read_large_table
from lineagraph.loaders.tables.labels import adopt_missing, named_column, refuse_row_of_units
from lineagraph.loaders.tables.reader import Table, column_key
from lineagraph.loaders.tables.rows import read_rows
from lineagraph.model.errors import InputError
from lineagraph.model.gene_names import looks_like_worm_gene, without_strain
from lineagraph.model.wording import listed

GENE = ("gene_id", "wbgene", "wormbase_id", "gene", "gene_name", "symbol", "gene_symbol")
CELL = ("cell", "cell_name", "lineage", "lineage_name", "cell_bin", "label")
LEVEL = ("level", "expression", "value", "adjusted_tpm_estimate", *UNITS, "raw_tpm_estimate")

_LEVEL_WORDS = re.compile(rf"((mean|average|avg|expression|expr|level|value|normalized|{'|'.join(UNITS)})s?(_|$))+")
_REPLICATE_ALONE = re.compile(r"(rep(licate)?|r)_?\d+")
_HEADERS_TO_JUDGE = 200


def read_headed(path: Path, is_sample: IsCell, expected: str) -> Table:
    def is_named(name: str) -> bool:
        return is_sample(name) or looks_like_worm_gene(without_strain(bare_label(name)[0]))

    def names_columns(row: list[str]) -> bool:
        names = [name for name in row[1:][:_HEADERS_TO_JUDGE] if name]
        if not names or (len(names) == 1 and len(row) > 2 and not row[0]):  # a title, in any column
            return False
        if sum(map(row[0].count, ",;")) > 1:  # split at the wrong mark
            return False
        keyed = not {*CELL, *GENE}.isdisjoint(map(column_key, row)) or named_column(row[0], (*CELL, *GENE))
        return bool(keyed) or 3 * sum(map(is_named, names)) >= len(names)

    def has_blank_corner(row: list[str]) -> bool:
        return not row[0] and sum(map(bool, row)) >= (1 if len(row) == 2 else 2)

    try:
        table = read_large_table(path, names_columns, expected)
    except InputError as error:
        if expected not in str(error):
            raise
        table = read_large_table(path, has_blank_corner, expected)
    width = len(table.header)
    if table.header[0] and (table.widths() == width + 1).all() and "" not in table.coded(width).categories:
        # R writes no header for its row names.
        table.header, table.keys = ["", *table.header], ["", *table.keys]
    else:
        table.check_widths()
    refuse_row_of_units(table, UNITS)
    if len(table.header) <= _HEADERS_TO_JUDGE:
        adopt_missing(table, GENE, CELL)
    _check_row_above(table, [bare_label(name)[0].casefold() for name in table.header if is_named(name)])
    return table


def _check_row_above(table: Table, names: list[str]) -> None:
    """Columns of one name are replicates, unless a row above the header tells them apart."""
    if table.header_line == 1 or len(set(names)) == len(names):
        return
    above = read_rows(Path(table.file), lambda row: len(set(row[1:]) - {""}) > 1, ())
    if above and above.lines[0] < table.header_line and above.separator != " ":
        groups = list(dict.fromkeys(filter(None, map(str.strip, above.fields[0][1:]))))
        if not (differ_only_in_digits(groups) and _REPLICATE_ALONE.fullmatch(column_key(groups[0]))):
            problem = f"puts its columns in groups ({listed(groups)}), which would be mixed."
            raise InputError(table.file, f"{problem} Give each a file of its own.", above.lines[0])


def level_columns(table: Table) -> tuple[list[int], str | None]:
    """A long table's column of levels, or one for each replicate, and the unit that their headers state."""
    if name := table.find(*LEVEL):
        columns = [table.position(name)]
    else:
        keys = [column_key(bare_label(header)[0]) for header in table.header]
        columns = [c for c, key in enumerate(keys) if _LEVEL_WORDS.fullmatch(key) or _REPLICATE_ALONE.fullmatch(key)]
        if not columns or not differ_only_in_digits([table.keys[column] for column in columns]):
            others = listed(
                header for header, key in zip(table.header, table.keys, strict=True) if key not in GENE + CELL
            )
            raise table.error(
                f"has no one column of levels among {others or 'its columns'}. Name it `level`, or by its unit as "
                "in `TPM`. Convert logarithms first, and give each condition a file of its own."
            )
    return columns, stated_unit(table.file, (UNITS.get(word) for word in table.keys[columns[0]].split("_")))
