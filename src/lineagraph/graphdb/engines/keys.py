"""The key to a served folder: the server's address, and a secret that logs its owner in.

The key is among the owner's temporary files, and the folder has only its name. So no copy, archive or shared disk gets
the secret. A key is used only if it is this user's, private, made for this very folder, and locked by a living server.

This module imports little, so that a command can ask `is_served` before it starts anything.
"""

import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

LOCK, HOLDER = "lock", "lock-holder"
OWNER, OWNER_READER = "owner", "owner-reader"  # the logins that take the secret
_PREFIX, _SUFFIX = "lineagraph-serve-", ".key"
_LONGEST_FILE = 8192


class Key(NamedTuple):
    """`port` is None while the server starts or stops."""

    file: Path
    process: int
    port: int | None = None
    write: bool = False
    secret: str = ""

    def __repr__(self) -> str:
        return f"Key({self.file})"

    @property
    def is_valid(self) -> bool:
        """Whether its server still listens. Once it does not, the port may be anyone's."""
        return _read(self.file)[1] == self


def is_served(folder: Path | str) -> bool:
    """Whether a server of this user's has the folder, so that a command on it needs no engine of its own."""
    return key_to(Path(folder).expanduser()) is not None


def key_to(folder: Path) -> Key | None:
    with suppress(OSError, ValueError):
        if isinstance(file := read_note(folder).get("key"), str):
            identity, key = _read(Path(file))
            return key if identity == _identity(folder) else None
    return None


def read_note(folder: Path) -> dict[str, Any]:
    """What the folder says of its holder. Anyone who may write the folder may have written it."""
    with suppress(OSError, ValueError, RecursionError), _opened(folder / HOLDER) as file:
        if isinstance(note := json.loads(file.read(_LONGEST_FILE) or ""), dict):
            return note
    return {}


class Keeper:
    """The server's side of a key. Its first line says what it is for, and its second how to log in."""

    def __init__(self, folder: Path) -> None:
        import tempfile

        remove_dead_keys()
        descriptor, name = tempfile.mkstemp(_SUFFIX, _PREFIX)  # which only its owner can open
        self.file, self._opened = Path(name), os.fdopen(descriptor, "wb", buffering=0)
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(self._opened, fcntl.LOCK_EX)
        self._add([_identity(folder), os.getpid()])

    @contextmanager
    def offering(self, port: int, write: bool, secret: str) -> Iterator[None]:
        """The server must listen from before this block until after it."""
        start = self._opened.tell()
        self._add([port, write, secret])
        try:
            yield
        finally:
            self._opened.truncate(start)

    def close(self) -> None:
        self._opened.close()
        self.file.unlink(missing_ok=True)

    def _add(self, line: list[Any]) -> None:
        self._opened.write(f"{json.dumps(line)}\n".encode())


def remove_dead_keys() -> None:
    """Those that this user's killed servers have left. A key is empty until it is locked."""
    import tempfile

    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*{_SUFFIX}"):
        with suppress(OSError):
            with _opened(path) as file:
                is_key = _is_private(file) and file.read(2) == b"[["
            if is_key and not _is_kept(path):
                path.unlink()


def _identity(folder: Path) -> list[Any]:
    """The server keeps the lock file open, so no other file can get its number."""
    lock = (folder / LOCK).stat()
    return [os.path.realpath(folder), lock.st_dev, lock.st_ino]


def _read(path: Path) -> tuple[list[Any] | None, Key | None]:
    with suppress(OSError, ValueError, TypeError):
        with _opened(path) as file:
            lines = file.read(_LONGEST_FILE).split(b"\n")[:-1] if _is_private(file) else []
        (identity, process), *login = map(json.loads, lines)
        if _is_kept(path):
            return identity, Key(path, process, *(login[0] if login else ()))
    return None, None


def _opened(path: Path) -> IO[bytes]:
    """Neither through a link, nor waiting for a pipe."""
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    return open(path, "rb", opener=lambda name, mode: os.open(name, mode | flags))


def _is_private(file: IO[bytes]) -> bool:
    if sys.platform == "win32":  # where each user's temporary files are private
        import tempfile

        return Path(file.name).parent == Path(tempfile.gettempdir())
    found = os.fstat(file.fileno())
    return stat.S_ISREG(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o077


def _is_kept(path: Path) -> bool:
    """The system ends a lock with its process, however that ends."""
    try:
        if sys.platform == "win32":
            path.rename(path)  # refused while the file is open
        else:
            import fcntl

            with _opened(path) as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return True
    return False
