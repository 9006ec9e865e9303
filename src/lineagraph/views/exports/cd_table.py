"""An embryo's tracks as AceTree's CD table, with a row for each nucleus in each frame."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

_HEADER = "cellTime,cell,time,none,global,local,blot,cross,z,x,y,size,gweight"
# AceTree fills every correction of the signal. The graph has one, so the first three are blank in our own files.
CD_FORM = rb"\A%b[,a-z]*\r?\n[^,]*,[^,]*,\d+,,,," % _HEADER.encode()
TIME_FORM = rb"\Alineagraph,\d+,"
_ACETREES_OWN = re.compile(r"(Nuc|polar)\w*", re.ASCII)
_DIGITS = 8  # two more than the graph's, so that microns come back as they were


@dataclass(frozen=True)
class CdTable:
    """`calibration` has the options to load the `rows` with. Frames that are not evenly spaced have `times`."""

    rows: pd.DataFrame
    calibration: dict[str, float]
    times: pd.DataFrame | None


def cd_table(cells: pd.DataFrame, embryo: Mapping[str, Any]) -> CdTable:
    """From cells with tracks, and their embryo's properties. Without its size of a pixel, a pixel is a micron.

    What was not measured is blank. Links that the names do not give need a further column, `parent`.
    """
    names = dict(zip(cells["id"], _acetree_names(cells), strict=True))
    cells = cells.assign(cell=cells["id"].map(names), parent=cells["mother"].map(names)).sort_values("cell")
    lengths = cells["frames"].map(len).tolist()

    def column(name: str, unit: float = 1.0) -> Any:
        lists = (each if isinstance(each, list) else [np.nan] * n for each, n in zip(cells[name], lengths, strict=True))
        return (np.concatenate(list(lists)) / unit).round(_DIGITS)

    pixel, plane = (embryo.get(name) or 1.0 for name in ("microns_per_pixel", "microns_per_plane"))
    frames = column("frames").astype(int)
    frames += max(0, 1 - frames.min())
    rows = pd.DataFrame({"cell": cells["cell"].repeat(lengths).tolist(), "time": frames, "blot": column("signal")})
    rows = rows.assign(z=column("z", plane), x=column("x", pixel), y=column("y", pixel), size=column("diameter", pixel))
    rows = rows.assign(cellTime=rows["cell"] + ":" + rows["time"].astype(str)).reindex(columns=_HEADER.split(","))
    if (cells["path"].isna() & (cells["parent"].notna() | cells["cell"].isin(cells["parent"]))).any():
        rows["parent"] = cells["parent"].repeat(lengths).tolist()

    placed = rows[["x", "y", "z", "size"]].notna().to_numpy().any()
    calibration = {"microns_per_pixel": pixel, "microns_per_plane": plane} if placed else {}
    distinct, first = np.unique(frames, return_index=True)
    minutes, step = column("times")[first], embryo.get("minutes_per_frame") or 1.0
    if np.allclose(minutes - minutes[0], (distinct - distinct[0]) * step, rtol=0, atol=1e-4):
        return CdTable(rows, {"minutes_per_frame": step} | calibration, None)
    times = pd.DataFrame({"series": "lineagraph", "frame": distinct, "seconds": (minutes * 60).round(_DIGITS)})
    return CdTable(rows, calibration, times)


def _acetree_names(cells: pd.DataFrame) -> Iterable[str]:
    """A label could read as a Sulston name or as a formula, so it becomes Nuc and a number: its own, if it is one."""
    taken = set(cells["name"])
    free = (name for number in count(1) if (name := f"Nuc{number}") not in taken and str(number) not in taken)
    for name, path in zip(cells["name"].tolist(), cells["path"].tolist(), strict=True):
        if isinstance(path, str) or _ACETREES_OWN.fullmatch(name):
            yield name
        else:
            yield f"Nuc{name}" if re.fullmatch("[0-9]+", name) and f"Nuc{name}" not in taken else next(free)
