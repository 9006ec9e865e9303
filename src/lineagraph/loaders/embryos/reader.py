"""Any embryo file, told apart by its content and read into records."""

from dataclasses import replace
from pathlib import Path

from lineagraph.loaders.embryos.declaration import Format, PathFormat, TableFormat
from lineagraph.loaders.embryos.formats import embryo_formats
from lineagraph.loaders.embryos.worm_names import is_worm, nearly_worm
from lineagraph.loaders.tables.reader import Table, read_table
from lineagraph.loaders.tables.rows import read_rows
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.species import WORM, known_species

_EXPECTED = (
    "an embryo file: no header with a cell column was found, nor one with an id, a parent and a frame. Positions "
    "alone give no lineage. See docs/formats.md for what can be loaded"
)


def read_embryos(path: Path, options: EmbryoOptions) -> list[EmbryoRecord]:
    """The embryos of a file, or of a folder that is one. Raises InputError if it cannot be read whole."""
    formats = embryo_formats()
    if options.format is not None and options.format not in formats:
        raise UsageError(f"There is no input format {options.format!r}. Give one of {', '.join(formats)}.")
    if problem := options.species and nearly_worm(options.species):
        raise InputError(path, problem)
    for name, format in sorted(formats.items(), key=lambda entry: entry[0] != options.format):
        if isinstance(format, PathFormat) and (name == options.format or format.recognizes(path)):
            _check_species(path, format, options)
            return format.read(path, replace(options, format=name))
    tabular, table = _table_formats(), read_table(path, _is_header, _EXPECTED, ragged=True)
    linked = (name for name, format in tabular.items() if format.by_links and format.header(table.header))
    asked = options.format or (next(linked, None) if is_worm(options.species) is False else None)
    name = _format_of(table, tabular, asked)
    _check_species(path, tabular[name], options)
    return tabular[name].read(table, replace(options, format=name))


def _check_species(path: Path, format: Format, options: EmbryoOptions) -> None:
    """A file that has nothing but Sulston's names is taken at its word, unless the animal is known to have none."""
    if known_species(options.species or "") not in (None, WORM) and not format.by_links:
        raise InputError(
            path,
            f"gets its tree from Sulston's names, but its species is {options.species!r}. Give a file with links, "
            "such as a table with a parent column. If its cells do have Sulston's names, leave the species out, or "
            "give the sheet's column another name.",
        )


def is_beside(fields: list[str]) -> bool:
    """Whether a header is that of a table that only comes with an embryo's."""
    return any(format.beside and format.beside(fields) for format in _table_formats().values())


def is_linked(fields: list[str]) -> bool:
    return any(format.by_links and format.header(fields) for format in _table_formats().values())


def has_a_format(path: Path) -> bool:
    """False for a table that can be read, but whose header and name are those of no format."""
    formats = _table_formats()
    try:
        rows = read_rows(path, _is_header, ("#",))
        return rows is not None and _guess(Table(path, rows, ragged=True), formats, None) is not None
    except InputError:
        return True  # so that reading it says what is wrong


def _table_formats() -> dict[str, TableFormat]:
    return {name: format for name, format in embryo_formats().items() if isinstance(format, TableFormat)}


def _is_header(fields: list[str]) -> bool:
    return any(format.header(fields) for format in _table_formats().values())


def _guess(table: Table, formats: dict[str, TableFormat], asked: str | None) -> str | None:
    """A header that only one format has decides. Then the user does, and last a guess."""
    links_first = sorted(formats.items(), key=lambda entry: not entry[1].by_links)
    fitting = {name: format.resembles for name, format in links_first if format.header(table.header)}
    certain = (name for name, resembles in fitting.items() if resembles is None)
    guessed = (name for name, resembles in fitting.items() if resembles and resembles(table))
    return next(certain, asked) or next(guessed, None)


def _format_of(table: Table, formats: dict[str, TableFormat], asked: str | None) -> str:
    fitting = [name for name, format in formats.items() if format.header(table.header)]
    if name := _guess(table, formats, asked):
        return name
    raise table.error(
        "has a cell column but no time column. If it is a table of cells by embryos, say what it holds "
        f"with --input-format {' or '.join(fitting)}, or put DivTime or CCLength in its name."
    )
