"""The part of `plot embryo` for an embryo without Sulston names, which cannot be laid on the reference."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lineagraph.analytics.space.free_packing import fitted_radii, is_flat
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.space import Evidence
from lineagraph.model.tracks import LinkedTracks, step_of
from lineagraph.queries.lineage.tracks import pull_every_track
from lineagraph.queries.space.contacts import contacts_in_frame
from lineagraph.views.figures import BRIGHT, MUTED
from lineagraph.views.space.movie_frame import draw_movie_frame

_OTHERS = "other trees"


def draw_unnamed(store: Store, embryo: str, stage: int | None, evidence: Evidence) -> Figure:
    """In the middle frame of a stage, colored by descent."""
    tracks, excluded = pull_every_track(store, embryo)
    if not isinstance(tracks, LinkedTracks) or not tracks.placed.any():
        raise UsageError(f"{embryo} has no positions in microns. Load it with x, y and a spatial calibration.")
    step = step_of(tracks.stages, stage, embryo)
    rows = tracks.placed_rows_at(step)
    cells = pd.DataFrame(tracks.xyz[rows], np.array(tracks.paths, dtype=object)[tracks.cell[rows]], ["x", "y", "z"])
    cells = cells.assign(
        name=[tracks.names[at] for at in tracks.cell[rows]], radius=fitted_radii(tracks)[tracks.cell[rows]]
    )
    cells, frame = cells.drop(index=excluded, errors="ignore"), int(tracks.frames[step])
    if cells.empty:
        raise UsageError(f"{embryo} has no placed cell in frame {frame} that is not excluded. Give another --stage.")
    clones = pd.Series(cells.index.map(tracks.forest.clones(tracks.forest.under(None))), cells.index)
    colors = dict(zip(clones.value_counts().index, BRIGHT, strict=False))
    cells["group"] = clones.where(clones.isin(colors), _OTHERS)
    pairs = contacts_in_frame(store, embryo, frame, evidence)
    pairs = pairs[pairs.isin(cells.index.tolist()).all(axis=1)]
    title = f"{embryo}, frame {frame}, with {len(cells):,} cells and {len(pairs):,} contacts"
    return draw_movie_frame(cells, pairs, title, colors | {_OTHERS: MUTED}, flat=is_flat(tracks))
