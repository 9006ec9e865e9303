"""The folder of an embedded graph, and who may use it."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

from lineagraph.graphdb.engines.holder import (
    DRAFT,
    Holder,
    is_suspended,
    leave_note,
    remove_note,
    this_process,
    who_has,
)
from lineagraph.graphdb.engines.keys import HOLDER, LOCK, Key, key_to, read_note, remove_dead_keys
from lineagraph.model.errors import StoreError
from lineagraph.model.wording import log

DATABASE_NAME = "neo4j"  # the name that Bolt clients ask for by default
UNFINISHED, UNDO = "unfinished", "undo"
_SECONDS_TO_CHANGE_HANDS = 0.2  # a holder is without its note for a moment, as it comes and as it goes
_SECONDS_UNTIL_TOLD, _SECONDS_FOR_A_SERVER = 3, 600


class FolderHeld(StoreError):
    """Another process has the folder, or another graph of this one."""


def is_store(folder: Path) -> bool:
    return files_of(folder).is_dir()


def files_of(folder: Path) -> Path:
    """After a kill during a large write, the undo copy is the graph."""
    return folder / UNDO if (folder / UNDO).is_dir() else folder / DATABASE_NAME


def is_read_only(folder: Path) -> bool:
    """Whether it holds a graph that this user cannot change."""
    needed = (folder / LOCK if (folder / LOCK).exists() else folder, files_of(folder) / "schema.json")
    return is_store(folder) and any(
        each.exists() and not os.access(each, os.W_OK) for each in (*needed, needed[1].parent)
    )


@contextmanager
def writing(folder: Path) -> Iterator[Holder]:
    """Keeps other processes out of a store, and tells them by whom."""
    with ExitStack() as held:
        with _explaining(folder):
            if not is_store(folder) and folder.exists():
                _refuse_foreign(folder)
            folder.mkdir(parents=True, exist_ok=True)
            lock = folder.absolute() / LOCK
            held.enter_context(filelock.FileLock(lock, timeout=_SECONDS_TO_CHANGE_HANDS, thread_local=False))
        if read_note(folder).get("key"):
            remove_dead_keys()
        leave_note(folder, holder := this_process(folder))
        held.callback(remove_note, folder.absolute())
        yield holder


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Keeps writers out of a read-only store, which any number of processes may read."""
    with ExitStack() as held:
        with _explaining(folder):
            if sys.platform != "win32" and (folder / LOCK).exists():
                import fcntl

                fcntl.flock(held.enter_context((folder / LOCK).open("rb")), fcntl.LOCK_SH | fcntl.LOCK_NB)
        yield


@contextmanager
def writable_copy(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="lineagraph-") as copy:
        with reading(folder), _explaining(folder):
            (files := Path(copy) / DATABASE_NAME).mkdir()
            for file in files_of(folder).iterdir():
                shutil.copyfile(file, files / file.name)  # without its permissions
        yield Path(copy)


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except filelock.Timeout:
        raise FolderHeld(who_has(folder, only_readers=_has_only_readers(folder))) from None
    except BlockingIOError:
        raise FolderHeld(who_has(folder)) from None
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a graph: {error.strerror}. Check --graph.") from None


def _has_only_readers(folder: Path) -> bool:
    try:
        with reading(folder):
            return sys.platform != "win32"
    except StoreError:
        return False


def server_of(folder: Path) -> Key | None:
    """The key to this user's server of the folder, if there is one. One that is starting or stopping is waited for."""
    start, told = time.monotonic(), False
    while (key := key_to(folder)) and key.port is None:
        if (waited := time.monotonic() - start) > _SECONDS_UNTIL_TOLD:
            if waited > _SECONDS_FOR_A_SERVER or is_suspended(key.process):
                raise FolderHeld(who_has(folder))
            if not told:
                log.info("Waiting for the server of %s (process %d) to start or stop.", folder, key.process)
            told = True
        time.sleep(0.05)
    return key


def _refuse_foreign(folder: Path) -> None:
    if any(entry.name not in (LOCK, HOLDER, DRAFT, UNFINISHED) for entry in folder.iterdir()):
        raise StoreError(f"{folder} holds other files, and no graph. Give --graph a new or empty folder.")
