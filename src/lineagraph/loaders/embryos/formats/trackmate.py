"""The XML files of TrackMate, and of MaMuT, which Mastodon also exports."""

import re
from pathlib import Path

import numpy as np

from lineagraph.loaders.embryos.declaration import PathFormat
from lineagraph.loaders.embryos.spots import Spots, spots_record
from lineagraph.loaders.embryos.units import TRACKMATE_LENGTHS, add_length, spot_sightings
from lineagraph.loaders.embryos.xml_elements import Elements, read_elements
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.labels import unit_named
from lineagraph.model.arrays import Mask
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.errors import InputError

_VOXEL = {"x": "pixelwidth", "y": "pixelheight", "z": "voxeldepth", "diameter": "pixelwidth"}
_WANTED = {
    "Model": ("spatialunits", "timeunits"),
    "Spot": ("ID", "name", "FRAME", "POSITION_T", "VISIBILITY", *(name for name, _ in TRACKMATE_LENGTHS.values())),
    "Track": ("TRACK_ID",),
    "Edge": ("SPOT_SOURCE_ID", "SPOT_TARGET_ID"),
    "FilteredTracks": (),
    "TrackID": ("TRACK_ID",),
    "ImageData": tuple(dict.fromkeys(_VOXEL.values())),
}


def _is_xml(path: Path) -> bool:
    return files.unpacked_name(path).suffix.lower() == ".xml"


def _owns(path: Path) -> bool:
    return _is_xml(path) and re.search(r"<TrackMate[\s>]", files.head(path)) is not None


def _read(path: Path, options: EmbryoOptions) -> list[EmbryoRecord]:
    found = read_elements(path, _WANTED)
    model, spots = found["Model"], found["Spot"]
    if len(model.lines) != 1:
        raise InputError(
            path,
            "holds no model of TrackMate or MaMuT. Save it with TrackMate's Save button, as its export of tracks has "
            "no divisions. For AceTree, name the zip or the CD file.",
        )
    (space,), (time,) = model.values["spatialunits"], model.values["timeunits"]
    labels = list(map(str.strip, spots.values["name"]))
    seen = spot_sightings(path, labels, spots.lines, spots.numbers("FRAME"), spots.optional("POSITION_T"), time)
    for measure, (name, factor) in TRACKMATE_LENGTHS.items():
        if (values := spots.optional(name)) is not None:
            add_length(path, seen, measure, factor * values / _stretch(found["ImageData"], measure, space), space)
    ids = spots.numbers("ID").astype(np.int64)
    links = np.column_stack([found["Edge"].numbers(name) for name in _WANTED["Edge"]]).astype(np.int64)
    hidden = np.isin(ids, links[_filtered_out(found)])
    hidden |= np.array([text in ("0", "0.0") for text in spots.values["VISIBILITY"]], dtype=bool)
    return [spots_record(path, Spots(ids, seen, links, hidden), options)]


def _stretch(image: Elements, measure: str, unit: str) -> float:
    """An image in pixels may still have a voxel depth of 3, by which TrackMate multiplies its planes."""
    sizes = image.optional(_VOXEL[measure]) if unit_named(unit) in ("", "pixel") else None
    return float(sizes[0]) if sizes is not None and sizes[0] > 0 else 1.0


def _filtered_out(found: dict[str, Elements]) -> Mask:
    """The edges of the tracks that FilteredTracks does not list as kept."""
    tracks, edges = found["Track"], found["Edge"]
    if not found["FilteredTracks"].lines or not tracks.lines:
        return np.zeros(len(edges.lines), dtype=bool)
    dropped = ~np.isin(tracks.numbers("TRACK_ID"), found["TrackID"].numbers("TRACK_ID"))
    return dropped[np.searchsorted(tracks.offsets, edges.offsets) - 1]


FORMAT = PathFormat(recognizes=_is_xml, read=_read, owns=_owns, by_links=True)
