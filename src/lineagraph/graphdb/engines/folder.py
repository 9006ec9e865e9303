"""The folder of an embedded graph, and who may use it."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

from lineagraph.model.errors import StoreError

DATABASE_NAME = "neo4j"  # the name that Bolt clients ask for by default
UNFINISHED, UNDO = "unfinished", "undo"
_LOCK, _HOLDER = "lock", "lock-holder"
_ADVICE = "Wait for that command to end, or close that graph."


def is_store(folder: Path) -> bool:
    return files_of(folder).is_dir()


def files_of(folder: Path) -> Path:
    """After a kill during a large write, the undo copy is the graph."""
    return folder / UNDO if (folder / UNDO).is_dir() else folder / DATABASE_NAME


def is_read_only(folder: Path) -> bool:
    """Whether it holds a graph that this user cannot change."""
    needed = (folder / _LOCK if (folder / _LOCK).exists() else folder, files_of(folder) / "schema.json")
    return is_store(folder) and any(
        each.exists() and not os.access(each, os.W_OK) for each in (*needed, needed[1].parent)
    )


@contextmanager
def writing(folder: Path, advice: str = _ADVICE) -> Iterator[None]:
    """Keeps other processes out of a store. `advice` is what they are told."""
    with ExitStack() as held:
        with _explaining(folder):
            if not is_store(folder) and folder.exists():
                _refuse_foreign(folder)
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(folder / _LOCK, timeout=0, thread_local=False))
            if _advice(folder) != advice or not (folder / _HOLDER).exists():
                (folder / _HOLDER).write_text(advice, encoding="utf-8")
        yield


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Keeps writers out of a read-only store, which any number of processes may read."""
    with ExitStack() as held:
        with _explaining(folder):
            if sys.platform != "win32" and (folder / _LOCK).exists():
                import fcntl

                fcntl.flock(held.enter_context((folder / _LOCK).open("rb")), fcntl.LOCK_SH | fcntl.LOCK_NB)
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
    except (filelock.Timeout, BlockingIOError):
        raise StoreError(f"The graph in {folder} is locked by another process. {_advice(folder)}") from None
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a graph: {error.strerror}. Check --graph.") from None


def _advice(folder: Path) -> str:
    return (folder / _HOLDER).read_text(encoding="utf-8") if (folder / _HOLDER).exists() else _ADVICE


def _refuse_foreign(folder: Path) -> None:
    if any(entry.name not in (_LOCK, _HOLDER, UNFINISHED) for entry in folder.iterdir()):
        raise StoreError(f"{folder} holds other files, and no graph. Give --graph a new or empty folder.")
