import numpy as np
import pandas as pd
import pytest

from lineagraph.graphdb.pairs import Pairs


@pytest.mark.parametrize("symmetric", [False, True])
def test_pairs_held_as_numbers_behave_as_tuples(symmetric):
    rng = np.random.default_rng(0)
    own, others = (
        pd.DataFrame(rng.choice(list(keys), (60, 2)), columns=["start", "end"]) for keys in ("abcdefgh", "defghijk")
    )
    listed, theirs = ([tuple(sorted(row) if symmetric else row) for row in each.to_numpy()] for each in (own, others))
    pairs = Pairs.of(own.astype({"end": "category"}), symmetric)
    assert list(pairs) == listed
    assert pairs.among(theirs).tolist() == [pair in theirs for pair in listed]
    assert pairs[pairs.among(theirs)].ends() == {key for pair in listed if pair in theirs for key in pair}
    assert list(distinct := pairs[pairs.are_first()]) == (firsts := list(dict.fromkeys(listed)))
    assert distinct.places_of(others).tolist() == [firsts.index(pair) if pair in firsts else -1 for pair in theirs]
    assert listed[0] in pairs
    assert ("a", "z") not in pairs
