"""Signs that a tracker erred at or before a division, so that no name below it would be right."""

import numpy as np

from lineagraph.analytics.curation.descents import Descent, Divisions
from lineagraph.analytics.curation.pedigrees import nearest
from lineagraph.analytics.timing.clocks import median
from lineagraph.model.arrays import Floats
from lineagraph.model.names import name_of

# Of the usual cycle. A missed division at least doubles it, and a false one cuts it in two.
_QUICKEST, _QUICKEST_WITH_A_SPECK, _SLOWEST = 0.5, 0.8, 1.8
_SPECK = 0.25  # an undivided daughter's life, over her sister's
_SLOWING_A_GENERATION = 1.3
_CYCLES_OF_A_PACE = 6
_SETTLED = 0.7  # early cycles after a division, by when a lineage has moved to its place
_ASTRAY, _FAR_ASTRAY = 2.5, 6  # times as far from its place as the embryo's typical lineage


def track_faults(descent: Descent, divisions: Divisions) -> dict[int, str]:
    """By mother."""
    embryo, mothers = descent.overlay.embryo, divisions.mothers
    lives = embryo.lifetimes[embryo.daughters[mothers]]
    is_speck = (lives < _SPECK * lives[:, ::-1]) & (embryo.daughters[embryo.daughters[mothers], 0] < 0)
    quickest = np.where(is_speck.any(axis=1), _QUICKEST_WITH_A_SPECK, _QUICKEST)
    faults = {}
    for mother, slowness, least in zip(mothers.tolist(), _slowness(descent, divisions), quickest, strict=True):
        if slowness > _SLOWEST or slowness < least:
            faults[mother] = (
                f"a cycle {slowness:.1f} times the usual: a {'missed' if slowness > 1 else 'false'} division?"
            )
        elif astray := _out_of_place(descent, mother):
            faults[mother] = f"{astray}: crossed tracks?"
    return faults


def _slowness(descent: Descent, divisions: Divisions) -> Floats:
    """Where no control shows a division, the cycle before it gives the measure."""
    embryo, mothers = descent.overlay.embryo, divisions.mothers
    by_mother = embryo.cycles[mothers] / embryo.cycles[embryo.cells.mothers[mothers]] / _SLOWING_A_GENERATION
    slowness = np.where(divisions.controls == 0, by_mother, divisions.slowness)
    # The pace may change during a movie.
    return slowness / median(slowness) if np.isfinite(slowness).sum() >= _CYCLES_OF_A_PACE else slowness


def _out_of_place(descent: Descent, mother: int) -> str | None:
    """What to say of a lineage that has changed places with another, or is far from its own."""
    overlay, embryo, tips = descent.overlay, descent.overlay.embryo, list(descent.tips)
    moment = nearest(overlay.moments, embryo.divisions[[mother]] + _SETTLED * embryo.early_cycle)[0]
    offsets, places, own = descent.fit.offsets[moment], embryo.centers[tips, overlay.steps[moment]], tips.index(mother)
    apart = places[own] - places
    now, own_there, theirs_here = (
        np.linalg.norm(each, axis=1) for each in (offsets, offsets + apart, offsets[own] - apart)
    )
    typical = median(now)
    have_changed = (
        (2 * own_there < now[own]) & (2 * theirs_here < now) & (np.minimum(now, now[own]) > _ASTRAY * typical)
    )
    if have_changed.any():
        return f"it has changed places with {name_of(descent.tips[tips[have_changed.argmax()]])}"
    return "it is far from its place" if now[own] > _FAR_ASTRAY * typical else None
