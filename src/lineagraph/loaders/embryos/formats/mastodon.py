"""Mastodon's Spot table, with its Link table beside it. A feature's name heads each of its columns."""

from pathlib import Path

import numpy as np

from lineagraph.loaders.embryos.declaration import TableFormat
from lineagraph.loaders.embryos.spot_tables import links_beside, take_subheaders, unit_in
from lineagraph.loaders.embryos.spots import Spots, spots_record
from lineagraph.loaders.embryos.units import add_length, spot_sightings
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.reader import Table, column_key, has_columns
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord

_REMEDY = "Export Mastodon's Spot and Link tables, as x-Spot.csv and x-Link.csv. Or load its export for MaMuT."
_is_spots = has_columns("id", "spot_frame")
_is_links = has_columns("link_target_ids")


def _is_beside(fields: list[str]) -> bool:
    """The table of links, and those of branches."""
    keys = list(map(column_key, fields))
    is_branches = keys[:2] == ["label", "id"] and "".join(keys[2:3]).startswith("branch_")
    return _is_links(fields) or (is_branches and not _is_spots(fields))


def _columns(table: Table, feature: str) -> list[int]:
    """A spreadsheet that merges a feature's headers leaves all but the first blank."""
    found: list[int] = []
    for at, key in enumerate(table.keys):
        if key == feature or (at - 1 in found and not table.header[at].strip() and any(table.text(at))):
            found.append(at)
    return found


def _read(table: Table, options: EmbryoOptions) -> list[EmbryoRecord]:
    if not _is_spots(table.header):
        raise table.error(f"is not Mastodon's Spot table, which is the one to load. {_REMEDY}")
    path, edges = Path(table.file), links_beside(table, _is_links, _REMEDY)
    below = take_subheaders(table)
    take_subheaders(edges)
    seen = spot_sightings(path, table.optional("label"), table.lines, table.numbers("spot_frame"), None, "")
    for at in _columns(table, "spot_position"):
        if (axis := "".join(below[at][:1]).casefold()) not in ("x", "y", "z"):
            raise table.error("does not say which position is X, Y or Z. Keep the three rows of Mastodon's header.")
        add_length(path, seen, axis, table.numbers(at, missing_ok=True), unit_in(below[at]))
    for at in _columns(table, "spot_radius"):
        add_length(path, seen, "diameter", 2 * table.numbers(at, missing_ok=True), unit_in(below[at]))
    if len(ends := _columns(edges, "link_target_ids")) != 2:
        raise edges.error("needs two columns of Link target IDs, for the source and the target. Export it again.")
    links = np.column_stack([edges.integers(at) for at in ends])
    record = spots_record(path, Spots(table.integers("id"), seen, links), options)
    record.sources.append(files.describe(Path(edges.file)))
    return [record]


FORMAT = TableFormat(
    header=lambda fields: _is_spots(fields) or _is_beside(fields), read=_read, beside=_is_beside, by_links=True
)
