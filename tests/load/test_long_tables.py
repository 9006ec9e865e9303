"""A table that is read in blocks and held in columns, against the same file read as rows."""

import gzip

import numpy as np
import pytest

from lineagraph.loaders.genes.expression import read_expression
from lineagraph.loaders.tables import columns, files
from lineagraph.loaders.tables.reader import has_columns
from lineagraph.model import limits
from lineagraph.model.errors import InputError
from lineagraph.model.names import path_of

HEADER = "gene,cell,tpm,note"
ROWS = [f"abc-{gene},{cell},{gene * len(cell) / 4},ok" for gene in range(1, 13) for cell in ("ABa", "P2", "E")]
ODD_ROWS = {
    "nothing": [],
    "blank rows": ["", ",,,", "  "],
    "comments": ["# a remark", "#abc-1,MS,4,off", "```"],
    "the header again": [HEADER],
    "stray spaces": [" abc-40 , MS ,  7 ,ok "],
    "quotes": ['"abc-40","MS","7","a, b"', 'abc-41,MS,1,5" dish'],
    "lines within quotes": ['abc-40,MS,7,"' + "and more\n" * 30 + '"'],
    "an open quote": ['abc-40,MS,7,"open'],
    "a short row": ["abc-40,MS,7"],
    "a long row": ["abc-40,MS,7,ok,more"],
    "empty fields at the end": ["abc-40,MS,7,ok,,"],
    "no number": ["abc-40,MS,many,ok"],
    "blanks": ["abc-40,MS,NA,ok", "abc-41,MS,,ok", "abc-42,MS,-999,ok"],
    "thousands": ['abc-40,MS,"1,250",ok'],
    "no cell": ["abc-40,,7,ok"],
    "a total": ["Total,,99,"],
    "replicates in another case": ["ABC-1,aba,9,ok", "abc-2,P2,NA,ok"],
    "an accent": ["abc-40,MS,7,réglé"],
}
SAVES = {
    "plain": lambda text: text.encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "Excel's CSV": lambda text: ("Table S1\n\n" + text).replace("\n", "\r\n").encode("cp1252"),
    "with a byte order mark": lambda text: text.replace("\n", "\r").encode("utf-8-sig"),
    "Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "spaces": lambda text: text.replace(",", "  ").encode(),
    "R's row names": lambda text: text.replace("\nabc", "\n1,abc").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def in_blocks(monkeypatch):
    def shrink():
        monkeypatch.setattr(columns, "BLOCK_CHARACTERS", 220)
        monkeypatch.setattr(columns, "FEWEST_ROWS", 1)
        monkeypatch.setattr(files, "_BLOCK_BYTES", 256)

    return shrink


def outcome(path, caplog, **options):
    caplog.clear()
    try:
        return vars(read_expression(path, lambda label: path_of(label) is not None, **options)), caplog.messages
    except InputError as error:
        return str(error)


@pytest.mark.parametrize(
    ("odd", "save"),
    [
        *((odd, "plain") for odd in ODD_ROWS),
        *((odd, save) for save in list(SAVES)[1:] for odd in ("an accent", "no number")),
    ],
)
def test_columns_give_what_rows_give(tmp_path, caplog, in_blocks, odd, save):
    (path := tmp_path / "t.csv").write_bytes(
        SAVES[save]("\n".join([HEADER, *ROWS[:24], *ODD_ROWS[odd], *ROWS[24:], ""]))
    )
    choices = [{}, {"where": ["cell=p2", "cell=MS"]}]
    as_rows = [outcome(path, caplog, **options) for options in choices]
    in_blocks()
    np.testing.assert_equal([outcome(path, caplog, **options) for options in choices], as_rows)


@pytest.mark.parametrize("header", ["gene,cell", "#gene,cell"])
def test_a_header_is_found_below_very_many_comments(tmp_path, header):
    (path := tmp_path / "t.csv").write_text("# a report\n" * 500 + f"{header}\nabc-1,E\n")
    table = columns.read_large_table(path, has_columns("gene"), "a table")
    assert (table.header_line, table.rows) == (501, [["abc-1", "E"]])


def test_only_a_long_table_is_held_in_columns_and_it_has_limits(tmp_path, monkeypatch, in_blocks):
    def read():
        return columns.read_large_table(path, has_columns("gene"), "a table")

    (path := tmp_path / "t.csv").write_text("\n".join([HEADER, *ROWS, ""]))
    assert not isinstance(rows := read(), columns.ColumnTable)
    in_blocks()
    assert isinstance(table := read(), columns.ColumnTable)
    assert (list(table.rows), list(table.lines), table.rows[-2:]) == (rows.rows, rows.lines, rows.rows[-2:])
    for limit, cause in {"FIELDS": "30 values", "ROWS": "30 rows", "BYTES": "unpacks to more"}.items():
        monkeypatch.setattr(limits, f"LONG_TABLE_{limit}", 30)
        with pytest.raises(InputError, match=cause):
            read()
