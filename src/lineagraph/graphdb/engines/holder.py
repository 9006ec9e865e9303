"""Who holds a folder: the note that a holder leaves, and what others are told of it."""

import getpass
import json
import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from lineagraph.graphdb.engines.keys import HOLDER, LOCK, key_to, read_note
from lineagraph.model.wording import listed

LOOPBACK = "127.0.0.1"
DRAFT = f"{HOLDER}.new"
_NOTEBOOK = "a notebook"
_commands: list[str] = []


@dataclass(frozen=True)
class Holder:
    """`program` never has a command's arguments, which others may not be meant to see. A server has a `key`."""

    process: int
    program: str
    user: str
    host: str
    since: float | None = None
    folder: str | None = None
    key: str | None = None
    port: int | None = None

    def __str__(self) -> str:
        since = time.strftime(", since %Y-%m-%d %H:%M:%S", time.localtime(self.since)) if self.since else ""
        return f"{self.program} (process {self.process} of {self.user} on {self.host}{since})"

    @property
    def is_local(self) -> bool:
        return self.host == socket.gethostname()


@contextmanager
def running(command: str) -> Iterator[None]:
    """Names the command, such as `load embryos`, that opens graphs in this block."""
    _commands.append(command)
    try:
        yield
    finally:
        _commands.remove(command)


def this_process(folder: Path) -> Holder:
    return Holder(os.getpid(), _program(), _user(), socket.gethostname(), time.time(), os.path.realpath(folder))


def _user() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "an unnamed user"


def _program() -> str:
    if _commands:
        return f"`lineagraph {_commands[-1]}`"
    if "ipykernel" in sys.modules:
        return f"{_NOTEBOOK} {Path(os.environ.get('JPY_SESSION_NAME', '')).name}".strip()
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return f"the Python program {Path(script).name}" if script else "a Python session"


def leave_note(folder: Path, holder: Holder) -> None:
    """In a new file, since the old one may be another user's, or a link. A full disk must not keep readers out."""
    draft = folder / DRAFT
    with suppress(OSError):
        draft.unlink(missing_ok=True)
        with draft.open("x", encoding="utf-8") as note:
            note.write(json.dumps(asdict(holder)))
        draft.replace(folder / HOLDER)


def remove_note(folder: Path) -> None:
    for name in (HOLDER, DRAFT):
        with suppress(OSError):
            (folder / name).unlink()


def is_suspended(process: int) -> bool:
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(process).status() == psutil.STATUS_STOPPED
    return False


def who_has(folder: Path, *, only_readers: bool = False) -> str:
    """The process that keeps this one out of the folder, and the remedy."""
    graph, lockers = f"The graph in {folder}", _lockers(folder)
    if only_readers:  # who can leave no note
        readers = listed(map(str, lockers)) or "another process"
        return f"{graph} is open read-only in {readers}. Write to it once it has been closed there."
    holder = _noted(folder, lockers) or next(iter(lockers), None)
    if holder is None:
        return f"{graph} is locked by another process. Wait for that command to end, or close that graph."
    if holder.is_local and holder.process == os.getpid() and not holder.key:
        return (
            f"{graph} is open already in this process: {holder}. "
            "Use that graph, or call its close() first. If no variable has it any more, restart Python."
        )
    return f"{graph} is locked by another process: {holder}. {_remedy(folder, holder)}"


def _remedy(folder: Path, holder: Holder) -> str:
    if holder.is_local and is_suspended(holder.process):
        return f"That process is suspended. Resume it with `fg`, or `kill -CONT {holder.process}`."
    if not holder.key:
        close = "Call close() on its graph, or shut its kernel down"
        wait = close if holder.program.startswith(_NOTEBOOK) else "Wait for it to end or to close the graph, or stop it"
        return f"{wait}. To use a graph from several places at once, start `lineagraph serve --write` first."
    if not holder.port:
        return "It is starting or stopping to serve the graph. Try again once it is done."
    uri = f"bolt://{LOOPBACK}:{holder.port}"
    if key_to(folder):
        return f"It serves the graph already, at {uri}, and your commands go through it. To serve it anew, stop it."
    if holder.is_local and holder.folder != os.path.realpath(folder):
        return f"It serves the graph as {holder.folder}. If the folder was moved, move it back and stop the server."
    if holder.is_local and holder.user == _user() and not os.path.exists(str(holder.key)):  # noqa: PTH110
        return f"It serves the graph, but its key {holder.key} is gone, as old temporary files may be. Start it anew."
    return (
        f"It serves the graph, but only its owner's commands on {holder.host} go through it by themselves. "
        f"On that host, use --graph {uri} with its password in NEO4J_PASSWORD. Or have it stopped."
    )


def _noted(folder: Path, lockers: list[Holder]) -> Holder | None:
    """Unless the note is out of date: a killed process leaves its own, and the next may be unable to replace it."""
    import psutil

    with suppress(TypeError, ValueError, OverflowError, OSError):
        holder = Holder(**read_note(folder))
        holder = replace(holder, process=int(holder.process), program=str(holder.program), port=int(holder.port or 0))
        has_lock = (
            holder.process in [each.process for each in lockers] if lockers else psutil.pid_exists(holder.process)
        )
        if str(holder).isprintable() and (has_lock or not holder.is_local):
            return holder
    return None


def _lockers(folder: Path) -> list[Holder]:
    """The processes of this host that have the lock. Only Linux lists them."""
    import psutil

    found = []
    with suppress(OSError):
        lock = f":{(folder / LOCK).stat().st_ino}"
        for line in Path("/proc/locks").read_text(encoding="ascii").splitlines():
            _, kind, _, _, number, file, *_ = line.split()
            if kind == "FLOCK" and file.endswith(lock):
                with suppress(psutil.Error):
                    process = psutil.Process(int(number))
                    about = process.name(), process.username(), socket.gethostname(), process.create_time()
                    found.append(Holder(process.pid, *about))
    return found
