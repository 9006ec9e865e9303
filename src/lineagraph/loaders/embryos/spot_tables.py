"""A table of spots with a table of links beside it, as TrackMate and Mastodon export them."""

import re
from pathlib import Path

from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.numbers import is_number
from lineagraph.loaders.tables.reader import Table, column_key, has_columns, read_table
from lineagraph.loaders.tables.rows import Recognizer

_SPOTS = re.compile(r"(?:all[ _-]?)?spots?|vertices")
_LINKS = "(?:edges?|links?)"
_ROWS_BELOW_HEADER = 3

has_trackmate_columns = has_columns("label", "id", "position_x", "frame")


def take_subheaders(table: Table) -> list[list[str]]:
    """Remove the rows of titles and units below the header, and return each column's."""
    top = table.rows[:_ROWS_BELOW_HEADER]
    count = next((at for at, row in enumerate(top) if any(map(is_number, row))), len(top))
    below = [[row[at].strip() if at < len(row) else "" for row in top[:count]] for at in range(len(table.header))]
    table.keep([row not in top[:count] for row in table.rows])
    table.check_widths()
    return below


def fold_subheaders(table: Table) -> None:
    """As `take_subheaders`, but each unit moves into its column's header."""
    for at, unit in enumerate(map(unit_in, take_subheaders(table))):
        if unit:
            table.header[at] += f" ({unit})"
            table.keys[at] = column_key(table.header[at])


def unit_in(subheaders: list[str]) -> str:
    return next((text[1:-1] for text in subheaders if text.startswith("(") and text.endswith(")")), "")


def links_beside(spots: Table, header: Recognizer, remedy: str) -> Table:
    """The table whose name has `edges` or `links` where that of the spots has `spots`."""
    path = Path(spots.file)
    name = _stem(path)
    patterns = [re.escape(name[: at.start()]) + _LINKS + re.escape(name[at.end() :]) for at in _SPOTS.finditer(name)]
    pattern = re.compile("|".join([*patterns, rf"{re.escape(name)}[ _-]{_LINKS}"]))
    with files.reading(path):
        found = [file for file in path.parent.iterdir() if files.is_table(file) and pattern.fullmatch(_stem(file))]
    if not found:
        raise spots.error(f"has spots, but no table of their links lies beside it. {remedy}")
    file = min(found, key=lambda file: (file.suffix != path.suffix, file.name))
    return read_table(file, header, f"a table of links with a source and a target. {remedy.rstrip('.')}", ragged=True)


def _stem(path: Path) -> str:
    return files.unpacked_name(path).stem.casefold()
