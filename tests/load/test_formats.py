import subprocess
import sys

import pytest

from lineagraph import UsageError
from lineagraph.loaders.embryos import formats
from tests.support.embryos import write_tracks

MADE_UP = """
import json

from lineagraph.loaders.embryos.declaration import PathFormat
from lineagraph.loaders.embryos.records import embryo_record
from lineagraph.loaders.tables.files import describe
from lineagraph.model.embryos import CellRecord
from lineagraph.model.names import path_of


def is_json(path):
    return path.suffix == ".json"


def read(path, options):
    cells = [CellRecord(name, path_of(name), cycle=cycle) for name, cycle in json.loads(path.read_text()).items()]
    record = embryo_record(path.stem, cells, {}, options)
    record.sources = [describe(path)]
    return [record]


FORMAT = PathFormat(recognizes=is_json, owns=is_json, companions=".*-settings", read=read)
"""


@pytest.fixture
def made_up_format(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("formats")
    (folder / "made_up.py").write_text(MADE_UP)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(folder)])
    formats.embryo_formats.cache_clear()
    yield
    formats.embryo_formats.cache_clear()
    sys.modules.pop(f"{formats.__name__}.made_up", None)


def test_a_new_format_is_one_module(graph, tmp_path, made_up_format):
    (tmp_path / "new.json").write_text('{"ABa": 17.5}')
    (tmp_path / "new-settings.json").write_text("[]")
    write_tracks(tmp_path / "old.csv")
    graph.load_embryos(tmp_path, minutes_per_frame=1)
    embryos = graph.query("MATCH (e:Embryo) RETURN e.id AS id, e.format AS format ORDER BY id")
    assert embryos.to_numpy().tolist() == [["new", "made-up"], ["old", "tracks"]]
    assert graph.query("MATCH (c:Cell {id: 'new/ABa'}) RETURN c.cycle AS cycle")["cycle"].item() == 17.5
    assert "made-up" in formats.single_movie_formats()


def test_tables_of_times_hold_several_movies():
    assert set(formats.format_names()) - set(formats.single_movie_formats()) == {"cycles", "division-times"}


def test_the_names_need_no_heavy_import():
    code = f"import sys, {formats.__name__} as f; print(*f.format_names(), 'numpy' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == " ".join(formats.format_names()) + " False\n"
    assert {"births", "geff", "trackmate-csv"} < set(printed.split())


def test_an_unknown_format_is_refused(graph, tmp_path):
    with pytest.raises(UsageError, match=r"births.*tracks"):
        graph.load_embryos(write_tracks(tmp_path / "e.csv"), input_format="trax")
