"""The embedded engine on a disk that fills up. Neo4j's turn is in test_server_faults.py."""

import shutil

import pytest

from lineagraph.graphdb.engines import damage
from tests.graphdb.lab import sound_state
from tests.support.commands import Cli


def fails_for_lack_of_room(cli, *command):
    with cli.start(*command) as process:
        _, said = process.communicate()
    assert process.returncode == 1 and "Traceback" not in said
    assert "No space left" in said.splitlines()[-1], said


@pytest.mark.parametrize("free_bytes", [0, 900_000])
def test_a_load_that_fills_the_disk(free_bytes, disk, new_folder, screens, loaded):
    cli = Cli(folder := shutil.copytree(new_folder(), disk.folder / f"graph-{free_bytes}"))
    command = ("load", "embryos", "--sheet", screens[0])
    disk.leave(free_bytes)
    try:
        fails_for_lack_of_room(cli, *command)
    finally:
        disk.make_room()
    assert sound_state(folder)[0].items() <= loaded.items()
    cli.rows(*command)
    assert sound_state(folder)[0] == loaded


def test_a_load_with_room_for_its_log_but_not_for_its_pages_is_whole(disk, new_folder, screens, loaded):
    cli = Cli(folder := shutil.copytree(new_folder(), disk.folder / "logged"))
    disk.leave(2_800_000)
    try:
        with cli.start("load", "embryos", "--sheet", screens[0]) as process:
            _, said = process.communicate()
        assert process.returncode == 0, said
        assert shutil.disk_usage(folder).free < 65_536 and damage.was_left_open(folder / "neo4j")
    finally:
        disk.make_room()
    assert sound_state(folder)[0] == loaded


def test_an_analysis_and_a_backup_that_fill_the_disk_keep_the_earlier_ones(disk, new_folder, screens):
    cli = Cli(folder := shutil.copytree(new_folder(), disk.folder / "analyzed"))
    backup = disk.folder / "lab.backup"
    for command in (("load", "embryos", "--sheet", screens[0]), ("analyze", "distances"), ("backup", backup)):
        cli.rows(*command)
    state, saved = sound_state(folder), backup.read_bytes()
    disk.leave(0)
    try:
        fails_for_lack_of_room(cli, "analyze", "distances")
        fails_for_lack_of_room(cli, "backup", backup)
    finally:
        disk.make_room()
    assert sound_state(folder) == state and backup.read_bytes() == saved
    cli.rows("analyze", "distances")
