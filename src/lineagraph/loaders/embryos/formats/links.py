"""Tables with a parent column: a row for each spot, for each cell in each frame, or for each cell."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.embryos.declaration import TableFormat
from lineagraph.loaders.embryos.linked_names import plain
from lineagraph.loaders.embryos.parents import link_rows, spans_record
from lineagraph.loaders.embryos.records import linked_record
from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.embryos.spot_labels import choose_labels
from lineagraph.loaders.embryos.spot_tables import fold_subheaders, has_trackmate_columns
from lineagraph.loaders.embryos.spots import Spots, spots_record
from lineagraph.loaders.embryos.time_tables import is_time_table_header, named_for
from lineagraph.loaders.embryos.track_columns import (
    CELL_COLUMNS,
    EMBRYO_COLUMNS,
    FRAME_COLUMNS,
    PARENT_COLUMNS,
    TREATMENT_COLUMNS,
    is_track_header,
    measures_of,
    name_columns,
)
from lineagraph.loaders.embryos.units import minutes_in, spot_sightings
from lineagraph.loaders.embryos.worm_names import drop_summaries, names_give_the_tree
from lineagraph.loaders.tables.dimensions import refuse_several
from lineagraph.loaders.tables.labels import DURATIONS, adopt_missing, has_headers, is_placeholder, named_column
from lineagraph.loaders.tables.reader import Table
from lineagraph.model import limits
from lineagraph.model.arrays import Floats
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.findings import Finding

_TRACKS = ("track_id", "track", "tracklet_id", "tracklet")
_LABELS = (*CELL_COLUMNS, "label")
_IDS = ("id", "spot_id", "node_id", "cell_id", *_TRACKS, *_LABELS)
_PARENT_TRACKS = ("parent_track_id", "parent_track", "parent_tracklet_id")
_PARENTS = (*PARENT_COLUMNS, "mother_id", "parent_spot_id", "parent_cell_id", "parent_label", *_PARENT_TRACKS)
_STARTS = ("start", "begin", "birth", "first")
_ENDS = ("end", "stop", "last")
_FIRSTS = (*(f"{word}_{noun}" for noun in ("frame", "time") for word in _STARTS), "t_start", *_STARTS)
_LASTS = (*(f"{word}_{noun}" for noun in ("frame", "time") for word in _ENDS), "t_end", *_ENDS)
_LIFETIMES = ("lifetime", "duration")
_NO_PARENT = re.compile(r"(?i)-\d+|root|<na>")
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0+")  # as pandas saves a column with blanks
_SMALL_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_FEWEST_PARENTS_FOUND = 0.5


def _resembles(table: Table) -> bool:
    """Where Sulston's names say all that the links do, the table is read by its names."""
    if not (is_track_header(table.header) or (is_time_table_header(table.header) and named_for(table))):
        return True
    names, parents = (_texts(table, columns) for columns in (CELL_COLUMNS, _PARENTS))
    return not names_give_the_tree(names, parents, _texts(table, _IDS))


def _texts(table: Table, columns: tuple[str, ...]) -> list[str]:
    meant = (at for name in columns for at, header in enumerate(table.header) if named_column(header, [name]))
    return _ids(table.text(next(meant)))


def _ids(texts: list[str]) -> list[str]:
    spelled = {text: whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else plain(text) for text in set(texts)}
    return [spelled[text] for text in texts]


def _parents(texts: list[str], ids: list[str], firsts: Floats, lasts: Floats) -> list[str]:
    """Blank where there is none. 0 means none as well, unless it is an id and the column has another way to say so."""
    parents, known = _ids(texts), set(ids)
    marks = {text for text in set(parents) - known if _NO_PARENT.fullmatch(text) or is_placeholder(text)}
    kept = set[str]()
    if "0" not in known or not (marks or any(id == parent != "0" for id, parent in zip(ids, parents, strict=True))):
        marks.add("0")
        kept = _followers_of_zero(ids, parents, firsts, lasts) if "0" in known else kept
    return [
        "" if parent == id or (parent in marks and id not in kept) else parent
        for id, parent in zip(ids, parents, strict=True)
    ]


def _followers_of_zero(ids: list[str], parents: list[str], firsts: Floats, lasts: Floats) -> set[str]:
    """Where 0 is both an id and the mark of a root, it is the parent of the one or two that begin as it ends."""
    rows = pd.DataFrame({"id": ids, "parent": parents, "first": firsts, "last": lasts})
    end = rows.loc[rows["id"] == "0", "last"].max()
    begins = rows.groupby("id")["first"].transform("min")
    found = set(rows.loc[(rows["parent"] == "0") & (begins == firsts[firsts > end].min(initial=np.inf)), "id"])
    return found if len(found) <= 2 else set()


def _fit(ids: list[str], parents: list[str], firsts: Floats, lasts: Floats) -> tuple[float, float]:
    """The shares of the links whose parent ends right before its child, and whose parent is there at all."""
    rank = np.unique(np.append(firsts, lasts), return_inverse=True)[1].reshape(2, -1)
    rows = pd.DataFrame({"id": ids, "parent": parents, "first": rank[0], "last": rank[1]})
    spans = rows.groupby("id", sort=False).agg({"first": "min", "last": "max"})
    links = rows.loc[rows["parent"] != "", ["id", "parent"]].drop_duplicates()
    steps = links["id"].map(spans["first"]) - links["parent"].map(spans["last"])
    return (float((steps == 1).mean()), float(steps.notna().mean())) if len(links) else (0.0, 1.0)


def _links(table: Table, firsts: Floats, lasts: Floats) -> tuple[str, list[str], list[str]]:
    """The column that the parents refer to, its ids, and the parents. Spots and tracks are often numbered alike."""
    columns = {column: ids for column in filter(table.find, _IDS) if "" not in (ids := _ids(table.text(column)))}
    if not columns:
        table.filled(table.require(*_IDS), "spot or cell")
    readings = []
    for parent in filter(table.find, _PARENTS):
        for column, ids in columns.items():
            parents = _parents(table.text(parent), ids, firsts, lasts)
            direct, found = _fit(ids, parents, firsts, lasts)
            # Without any link, the column that joins rows into tracks is the one that says something.
            rank = any(parents), direct, found, 0 if any(parents) else -len(set(ids))
            readings.append((rank, column, parent, parents))
    (_, _, found, _), column, parent, parents = max(readings, key=lambda reading: reading[0])
    ids = columns[column]
    if found < _FEWEST_PARENTS_FOUND:
        known = {"", *ids}
        row = next(row for row, text in enumerate(parents) if text not in known)
        problem = f"most values of its {parent} column, such as {parents[row][:40]!r}, are not in its {column} column."
        raise table.error(f"{problem} Give each parent as its own row names it.", row)
    return column, ids, parents


def _sightings(table: Table, time_columns: tuple[str, ...]) -> Sightings:
    meant = [
        (at, found[1] or "")
        for name in time_columns
        for at, header in enumerate(table.header)
        if (found := named_column(header, [name]))
    ]
    counted = [at for at, unit in meant if not minutes_in(unit)]
    # Of `t` and `time`, either may be the frame, and the other its seconds.
    rivals = counted if {table.keys[at] for at in counted} == {"t", "time"} else counted[:1]
    frames = min(map(table.numbers, rivals), key=_unlike_frames, default=None)
    times, unit = next(((table.numbers(at), unit) for at, unit in meant if minutes_in(unit)), (None, ""))
    return spot_sightings(Path(table.file), [], table.lines, frames, times, unit)


def _unlike_frames(values: Floats) -> tuple[int, bool, float]:
    return -len(np.unique(values)), bool((values % 1).any()), float(np.ptp(values))


def _last_frames(table: Table, seen: Sightings) -> NDArray[np.int64] | None:
    """Of a table with a row for each cell, from its ends or its lifetimes."""
    if last := table.find(*_LASTS):
        if seen.clock:
            raise table.error(f"gives the start as a time, and {last} as a frame. Give both as frames.")
        return table.integers(last)
    for at, header in enumerate(table.header):
        if meant := named_column(header, _LIFETIMES):
            counts = table.numbers(at, missing_ok=True)
            if not seen.clock and meant[1] in (None, "frame") and np.isin(counts, range(1, limits.FRAMES)).all():
                return seen.frames + counts.astype(np.int64) - 1
            detail = "is not each cell's number of frames, so only the births give the cycles"
            seen.findings.append(Finding(Path(table.file).name, "left out", header, detail))
    return None


def _read(table: Table, options: EmbryoOptions) -> list[EmbryoRecord]:
    if has_trackmate_columns(table.header):
        fold_subheaders(table)
    units = name_columns(table)
    by_frame = bool(table.find(*FRAME_COLUMNS))
    spans = () if by_frame else (_FIRSTS, _LASTS)
    allowed = dict.fromkeys(_FIRSTS, ("frame", *DURATIONS)) | dict.fromkeys(_LASTS, ("frame",))
    adopt_missing(table, _IDS, _PARENTS, *spans, units=allowed)
    table.require(*_PARENTS)
    drop_summaries(table, table.require(*_IDS))
    table.check_widths()
    seen = _sightings(table, (*FRAME_COLUMNS, "position_t") if by_frame else _FIRSTS)
    ends = None if by_frame else _last_frames(table, seen)
    lasts = seen.frames if ends is None else ends
    column, ids, parents = _links(table, seen.frames.astype(float), lasts.astype(float))
    refuse_several(table, column, EMBRYO_COLUMNS + TREATMENT_COLUMNS, "embryos")
    labels = ["" if is_placeholder(label) else plain(label) for label in table.optional(*_LABELS)]
    seen.measures, seen.scales = measures_of(table, units, None)
    if "z" in seen.measures and not seen.measures["z"].any():
        del seen.measures["z"]
    one_row_each = len(set(zip(ids, seen.frames.tolist(), strict=True))) == len(set(ids))
    children = Counter(filter(None, dict(zip(ids, parents, strict=True)).values()))
    # Most spots have one follower, and most mothers two daughters.
    if by_frame and one_row_each and 2 * sum(count == 1 for count in children.values()) >= len(children):
        seen.names = labels
        links = np.array([link for link in zip(parents, ids, strict=True) if link[0]], dtype=str).reshape(-1, 2)
        spots = np.array(ids)
        if all(map(_SMALL_NUMBER.fullmatch, {*ids, *children})):
            spots, links = spots.astype(np.int64), links.astype(np.int64)
        return [spots_record(Path(table.file), Spots(spots, seen, links), options)]
    linked, cell_of_row = link_rows(table, ids, parents)
    in_time, labels = np.argsort(seen.frames, kind="stable"), labels if any(labels) else ids
    choose_labels(linked, [labels[row] for row in in_time.tolist()], cell_of_row[in_time])
    if ends is not None:
        end_of = dict(zip(ids, ends.tolist(), strict=True))
        meets = [end_of[id] == first for id, first in zip(parents, seen.frames.tolist(), strict=True) if id in end_of]
        if 2 * sum(meets) > len(meets):  # a cell's end is the birth of her daughters
            ends = ends - (ends > seen.frames)
        return [spans_record(table, linked, cell_of_row, seen.frames, ends, options)]
    seen.births_only = one_row_each
    return [linked_record(linked, seen, cell_of_row, options)]


FORMAT = TableFormat(
    header=has_headers(_IDS, _PARENTS, FRAME_COLUMNS + _FIRSTS),
    resembles=_resembles,
    read=_read,
    by_links=True,
)
