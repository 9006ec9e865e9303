"""The class archive is made once, by itself, and is never used unless it is whole, current and private."""

import os
import shutil
import subprocess
import time
import zlib
from dataclasses import replace

import filelock
import psutil
import pytest

from lineagraph.graphdb.engines import class_archive
from lineagraph.graphdb.engines.java_runtime import OPTIONS, Runtime, our_options, users_options
from tests.support.commands import Cli

RUNTIME = Runtime.installed()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return class_archive._folder(RUNTIME)


@pytest.fixture
def makers(monkeypatch):
    """The makers that would have been started."""
    monkeypatch.setattr(class_archive, "_make_in_background", (started := []).append)
    return started


@pytest.fixture
def archive(folder):
    """Only the runtime would know that it holds no classes."""
    content = b"classes" * 1000
    (file := folder / f"{class_archive._key(RUNTIME)}-{zlib.crc32(content):08x}.aot").write_bytes(content)
    file.chmod(0o600)
    return file


def test_a_sound_archive_is_used(archive, makers):
    assert class_archive.options(RUNTIME)[-1] == f"-XX:AOTCache={archive}" and not makers


@pytest.mark.parametrize("content", [b"", b"classes" * 999, b"classes" * 999 + b"glasses"], ids=len)
def test_a_damaged_one_is_made_again(archive, makers, content):
    archive.write_bytes(content)
    assert class_archive.options(RUNTIME) == [] and makers == [archive.parent]


def test_one_of_other_jars_or_options_is_not_used(archive, makers, tmp_path, monkeypatch):
    moved = shutil.copy2(RUNTIME.jars[-1], tmp_path)
    assert class_archive.options(replace(RUNTIME, jars=(*RUNTIME.jars[:-1], tmp_path / moved))) == []
    monkeypatch.setattr(class_archive, "OPTIONS", ("-XX:+UseG1GC",))
    assert class_archive.options(RUNTIME) == [] and len(makers) == 2


@pytest.mark.parametrize("levels_up", [0, 1, 2, 3])
def test_one_that_others_can_change_is_not_trusted(archive, makers, levels_up):
    [archive, *archive.parents][levels_up].chmod(0o777)
    assert class_archive.options(RUNTIME) == [] and len(makers) == (levels_up == 0)


def test_none_is_made_where_it_cannot_be_kept_or_is_not_wanted(folder, makers, monkeypatch):
    with monkeypatch.context() as changed:
        changed.setenv("LINEAGRAPH_JAVA_OPTIONS", "-Xshare:off")
        assert class_archive.options(RUNTIME) == []
    folder.rmdir()
    folder.parent.rmdir()
    folder.parent.touch()  # not even root can make a folder where there is a file
    assert class_archive.options(RUNTIME) == [] and not makers


def test_a_failure_is_not_repeated_for_a_day(folder, makers):
    broken = replace(RUNTIME, jars=RUNTIME.jars[:1])
    with pytest.MonkeyPatch.context() as changed:
        changed.setattr("sys.executable", shutil.which("false"))
        class_archive._make(broken, folder)
    (note,) = (file for file in folder.iterdir() if file.name != "lock")
    assert "non-zero exit status" in note.read_text()
    assert class_archive.options(broken) == [] and not makers
    os.utime(note, (0, time.time() - 25 * 3600))
    assert class_archive.options(broken) == [] and makers


def test_a_second_maker_gives_way(folder):
    with filelock.FileLock(folder / "lock"):
        class_archive.provide()
        assert [file.name for file in folder.iterdir()] == ["lock"]


@pytest.mark.slow
def test_a_command_leaves_a_maker_behind_and_the_next_starts_from_its_archive(archive, new_folder, monkeypatch):
    folder, cli = archive.parent, Cli(new_folder())
    archive.write_bytes(b"cut")
    (folder / "draft-1").mkdir()  # of a maker that was killed
    for age in range(4):
        (old := folder / f"old{age}-0.aot").touch()
        os.utime(old, (0, 1000 - age))

    assert cli.start("query", "RETURN 1 AS n", "--format", "csv").communicate() == ("n\n1\n", "")
    psutil.wait_procs([each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(folder)])
    made = class_archive._find(RUNTIME, folder)
    assert {file.name for file in folder.iterdir()} - {"lock"} == {made.name, "old0-0.aot", "old1-0.aot"}

    monkeypatch.setenv("LINEAGRAPH_JAVA_OPTIONS", f"-Xms64m -Xmx3g -Xlog:class+load:file={folder}/classes")
    assert cli.start("query", "RETURN 1 AS n", "--format", "csv").communicate() == ("n\n1\n", "")
    assert "com.arcadedb.database.LocalDatabase source: shared objects file" in (folder / "classes").read_text()


@pytest.mark.parametrize(
    ("variable", "options"),
    [("LINEAGRAPH_JAVA_OPTIONS", "-Xmx256m"), ("JAVA_TOOL_OPTIONS", "-Xms200m -Xmx8g")],
)
def test_a_users_small_heap_has_room_for_the_archive(variable, options, monkeypatch, makers):
    monkeypatch.setenv("LINEAGRAPH_JAVA_OPTIONS", "-Xmx8g")
    assert our_options() == list(OPTIONS)
    monkeypatch.setenv(variable, options)
    given = [*our_options(), *class_archive.options(RUNTIME), *users_options(), "-cp", RUNTIME.class_path]
    assert len(our_options()) < len(OPTIONS)
    assert subprocess.run([RUNTIME.home / "bin" / "java", *given, "-version"], capture_output=True).returncode == 0
