from dataclasses import replace

import numpy as np
import pytest

from lineagraph.analytics.simulation.lineages import Defect
from lineagraph.analytics.timing.pairing import pair_trees
from tests.timing.screens import Embryo, as_arrays


def test_another_start_and_pace_are_no_difference():
    one = as_arrays([Embryo()])
    slow = replace(one, birth=one.birth * 1.2 + 30, lifetime=one.lifetime * 1.2, cycle=one.cycle * 1.2)
    pairing = pair_trees(slow.beside(one))
    assert pairing.pace == pytest.approx(1.2) and not pairing.conflicts.any()
    assert pairing.ratios[np.isfinite(pairing.ratios)] == pytest.approx(1)
    assert pairing.aligned.birth[:, one.paths.index(pairing.anchor)].tolist() == [0, 0]


def test_an_arrest_is_a_conflict():
    pair = as_arrays([Embryo(defect=Defect("110", arrested=1))]).beside(as_arrays([Embryo()]))
    assert {pair.paths[column] for column in np.flatnonzero(pair_trees(pair).conflicts)} == {"1100", "1101"}
