"""Results gathered in columns, and their digests, beside plain twins that go a row at a time."""

import hashlib
import re
import threading

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lineagraph.graphdb.engines.rows import Rows
from lineagraph.graphdb.results import reads

WHOLE, TEXT = st.integers(-(2**63), 2**63 - 1), st.text(",\n[]-0.é", max_size=4)
KINDS = [st.none(), st.booleans(), WHOLE, st.floats(), TEXT, st.lists(st.floats(), max_size=2), st.just({"a": 1.0})]


@st.composite
def tables(draw):
    columns = draw(st.lists(st.lists(st.sampled_from(KINDS), min_size=1, max_size=3), min_size=1, max_size=3))
    return len(columns), draw(st.lists(st.tuples(*map(st.one_of, columns)), max_size=7))


def plain_frame(width, rows):
    frame = pd.DataFrame(rows or None, columns=list("abc"[:width]))
    for position, name in enumerate(frame):
        if frame[name].dtype.kind == "f" and not any(isinstance(row[position], float) for row in rows):
            frame[name] = pd.array([row[position] for row in rows], dtype="Int64")
    return frame


def plain_digest(frame):
    rows = zip(*(frame[name].tolist() for name in frame), strict=True)
    lines = sorted(reads.as_json(row).replace(b".0,", b",").replace(b".0]", b"]") for row in rows)
    return hashlib.sha256(re.sub(rb"-0(?=[,\]])", b"0", b"\n".join(lines))).hexdigest()[:32]


@given(tables())
def test_batches_leave_no_trace_in_a_result_or_its_digest(table):
    width, rows = table
    gathered = Rows("", threading.Event(), limited=True)
    for batch in (rows[:2], rows[2:5], rows[5:]):
        gathered.add(len(batch), map(list, zip(*batch, strict=True)))
    frame = gathered.frame("abc"[:width])
    pd.testing.assert_frame_equal(frame, plain_frame(width, rows), check_exact=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reads, "_ROWS_AT_ONCE", 3)
        assert reads.digest(frame) == plain_digest(frame)


@given(st.lists(st.lists(st.one_of(KINDS[:5]), max_size=3), max_size=5), st.randoms())
def test_collected_lists_have_one_digest_in_any_order(items, random):
    shuffled = pd.DataFrame({"key": ["a"], "items": [random.sample(items, len(items))]})
    in_order = shuffled.assign(items=[sorted(items, key=reads.as_json)])
    assert reads.digest(shuffled, "collect(") == plain_digest(in_order)


def test_a_long_result_holds_a_repeated_text_once(graph):
    found = graph.query("UNWIND range(1, 10020) AS n RETURN 'gene-' + toString(n % 2) AS gene, n / 4.0 AS level")
    assert found["gene"].tolist() == ["gene-1", "gene-0"] * 5010 and found["level"].iloc[-1] == 2505
    assert len(set(map(id, found["gene"][-20:]))) == 2
