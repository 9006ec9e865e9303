"""The names' index, on made-up names."""

import threading

from hypothesis import given
from hypothesis import strategies as st

from lineagraph.explorer.indexing import Index
from lineagraph.explorer.linking import Linker
from lineagraph.explorer.names import Names

GENES = [
    ["gene", "abc-1", "G1", None, ["X1.1", "old-7"]],
    ["gene", "abc-10", "G2", None, []],
    ["gene", "ABC1", "human:ABC1", "Homo sapiens", []],
    ["gene", "not", "G3", None, []],
    ["cell", "ABp", None, None, []],
    ["cell", "P2", None, None, []],
]
NAMES = Names(0, GENES, [], [["G2", ["ABC1"]]], [["7", "spring", "abc-1 RNAi"], ["8", "autumn", "abc-1 RNAi"]])


def test_the_exact_spelling_comes_first_and_a_condition_once_for_each_data_set():
    assert [(hit.name, hit.note) for hit in NAMES.search("ABC1", 3)] == [
        ("ABC1", "Homo sapiens"),
        ("abc-10", "ortholog of ABC1"),
        ("abc-1", ""),
    ]
    assert NAMES.search("abc-1", 1)[0].address == NAMES.search("OLD 7", 1)[0].address == "/gene/abc-1"
    assert [hit.address.rpartition("=")[2] for hit in NAMES.search("rnai", 9)] == ["autumn", "spring"]


@given(st.lists(st.text("qzQ1- \n", min_size=1, max_size=5), unique=True), st.text("qzQ1-\n", max_size=3))
def test_a_search_finds_what_a_scan_finds(names, typed):
    def folded(text):
        return "".join(letter for letter in text.lower() if letter.isalnum())

    hits = Names(0, [], [], [], [[name, None, None] for name in names]).search(typed, 1000)
    assert {hit.name for hit in hits} == {name for name in names if folded(typed) and folded(typed) in folded(name)}
    assert all(hit.is_exact == (folded(hit.name) == folded(typed)) for hit in hits)


def test_only_what_cannot_be_a_word_is_linked_in_a_sentence():
    pieces = Linker(NAMES).pieces("ABp-P2 is not lost in 7 without abc-1.")
    assert [piece[0] for piece in pieces if isinstance(piece, tuple)] == ["ABp", "P2", "abc-1"]
    assert "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces).endswith("in 7 without abc-1.")


def test_former_names_serve_until_the_current_ones_are_wanted():
    release, readings = threading.Event(), iter(["first", "second"])
    index = Index(lambda former: (former and release.wait(), next(readings))[1])
    assert index.usable(1) == index.usable(2) == "first"
    release.set()
    assert index.current(2) == index.usable(2) == "second"
