"""A copy of an embedded graph's files, which keeps a write whole that is too large for one transaction.

While the copy stands in the folder, it is the graph, and the other files are work in progress. Each step is one rename.
"""

import os
import shutil
import sys
from pathlib import Path

from lineagraph.graphdb.engines.folder import DATABASE_NAME, UNDO, UNFINISHED

_OPEN_MARK = "database.lck"  # with it, the engine counts its records anew


def size(folder: Path) -> int:
    return sum(file.stat().st_size for file in _files(folder))


def stands(folder: Path) -> bool:
    return (folder / UNDO).is_dir()


def keep(folder: Path) -> None:
    """Copy the files, of which all that was committed must be written out."""
    shutil.rmtree(draft := folder / UNFINISHED, ignore_errors=True)
    try:
        draft.mkdir()
        copies = [shutil.copy(file, draft) for file in _files(folder)]
        (draft / _OPEN_MARK).touch()
        for each in (*copies, draft):
            _sync(Path(each))
        draft.rename(folder / UNDO)
    except OSError:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    _sync(folder)


def discard(folder: Path) -> None:
    """Let the work stand, which must be on the disk."""
    (folder / UNDO).rename(folder / UNFINISHED)
    _sync(folder)
    shutil.rmtree(folder / UNFINISHED, ignore_errors=True)


def go_back(folder: Path) -> None:
    """Take back a write that did not finish, if there is one. The engine must be closed."""
    if stands(folder):
        if (folder / DATABASE_NAME).exists():
            shutil.rmtree(folder / DATABASE_NAME)
        (folder / UNDO).rename(folder / DATABASE_NAME)
        _sync(folder)
    shutil.rmtree(folder / UNFINISHED, ignore_errors=True)


def _files(folder: Path) -> list[Path]:
    """To open the engine's log or its mark would also release its locks on them."""
    return [
        file for file in (folder / DATABASE_NAME).iterdir() if file.suffix not in (".wal", ".lck") and file.is_file()
    ]


def _sync(path: Path) -> None:
    if path.is_dir() and sys.platform == "win32":  # which cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
