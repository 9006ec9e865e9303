"""TrackMate's table of spots, with its table of edges beside it."""

from pathlib import Path

import numpy as np

from lineagraph.loaders.embryos.declaration import TableFormat
from lineagraph.loaders.embryos.spot_tables import has_trackmate_columns, links_beside, take_subheaders, unit_in
from lineagraph.loaders.embryos.spots import Spots, spots_record
from lineagraph.loaders.embryos.track_columns import is_track_header
from lineagraph.loaders.embryos.units import TRACKMATE_LENGTHS, add_length, spot_sightings
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.reader import Table, column_key, has_columns
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord

_ENDS = ("spot_source_id", "spot_target_id")
_REMEDY = "From TrackMate's Tracks window, export both, as x_spots.csv and x_edges.csv. Or load its XML file."
# The tables of edges, of tracks and of branches.
_is_beside = has_columns("label", (*_ENDS, "number_spots", "n_successors"))


def _is_spots(fields: list[str]) -> bool:
    """A table that someone gave a column of cells or parents is read by that."""
    has_parents = any(column_key(field).startswith(("parent", "mother")) for field in fields)
    return has_trackmate_columns(fields) and not is_track_header(fields) and not has_parents


def _read(table: Table, options: EmbryoOptions) -> list[EmbryoRecord]:
    if not _is_spots(table.header):
        raise table.error(f"is not TrackMate's table of spots, which is the one to load. {_REMEDY}")
    path, edges = Path(table.file), links_beside(table, has_columns(*_ENDS), _REMEDY)
    units = dict(zip(table.keys, map(unit_in, take_subheaders(table)), strict=True))
    take_subheaders(edges)
    times = table.numbers("position_t") if table.find("position_t") else None
    labels, unit = table.text("label"), units.get("position_t", "")
    seen = spot_sightings(path, labels, table.lines, table.numbers("frame"), times, unit)
    for measure, (name, factor) in TRACKMATE_LENGTHS.items():
        if column := table.find(name.lower()):
            add_length(path, seen, measure, factor * table.numbers(column, missing_ok=True), units[column])
    hidden = table.numbers("visibility", missing_ok=True) == 0 if table.find("visibility") else None
    links = np.column_stack([edges.integers(column) for column in _ENDS])
    record = spots_record(path, Spots(table.integers("id"), seen, links, hidden), options)
    record.sources.append(files.describe(Path(edges.file)))
    return [record]


FORMAT = TableFormat(
    header=lambda fields: _is_spots(fields) or _is_beside(fields), read=_read, beside=_is_beside, by_links=True
)
