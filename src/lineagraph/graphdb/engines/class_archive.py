"""The engine's classes, parsed and linked once: Java's ahead-of-time cache, which halves the runtime's start.

A start that finds none goes on without, and leaves a process behind to make one. An archive's name has a digest of all
that it was made from, and its checksum: the runtime would crash on a damaged one. It is code, so it is used only in a
folder that no other user can change.
"""

import hashlib
import mmap
import os
import re
import shutil
import stat
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import filelock

from lineagraph.graphdb.engines.java_runtime import OPTION_VARIABLES, OPTIONS, OPTIONS_VARIABLE, Runtime
from lineagraph.model.user_cache import user_cache

_CLASSES_ONLY = (
    "-XX:+UnlockDiagnosticVMOptions",
    # Machine code would fit one processor, and a home folder may serve a whole cluster.
    "-XX:-AOTAdapterCaching",
    "-XX:-AOTStubCaching",
    # With the training's profiles, the optimizing compiler takes a core from the start.
    "-XX:-AOTRecordTraining",
    "-XX:-AOTReplayTraining",
)
_RIVAL_OPTIONS = re.compile("-Xshare|Shared|Archive|AOT|DumpLoadedClassList")  # the runtime refuses both at once
_TRAINING = Path(__file__).with_name("training.py")
_KEPT = 3  # for a user's several installations
_BYTES_TO_MAKE = 300 * 2**20
_STEP_SECONDS = 600
_SECONDS_AFTER_A_FAILURE = 24 * 3600


def options(runtime: Runtime) -> list[str]:
    """The runtime's options for its archive, if there is a sound one."""
    with suppress(OSError, RuntimeError):
        if folder := _folder(runtime):
            if archive := _find(runtime, folder):
                return [*_CLASSES_ONLY, f"-XX:AOTCache={archive}"]
            if _may_try(runtime, folder):
                _make_in_background(folder)
    return []


def provide() -> None:
    """Make the archive now, unless there is one or there can be none."""
    runtime = Runtime.installed()
    with suppress(OSError):
        if folder := _folder(runtime):
            _make(runtime, folder)


def _folder(runtime: Runtime) -> Path | None:
    # JPype loads classes in a way of its own from a path that is not ASCII.
    if not runtime.class_path.isascii() or any(_RIVAL_OPTIONS.search(os.getenv(v, "")) for v in OPTION_VARIABLES):
        return None
    if not (cache := user_cache()).is_absolute():  # this user has no home
        return None
    folder = (cache / "runtime").resolve()
    for each in (*reversed(folder.parents), folder):
        if not each.exists():
            each.mkdir(0o700, exist_ok=True)
        if not _is_private(each, may_be_sticky=each != folder):
            return None
    return folder


def _is_private(path: Path, may_be_sticky: bool = False) -> bool:
    """Whether only this user and root can change it. In a sticky folder, such as /tmp, others can only add."""
    if sys.platform == "win32":  # a user's local application data are private
        return True
    status = path.lstat()
    if status.st_uid not in (os.geteuid(), 0):
        return False
    if may_be_sticky and status.st_mode & stat.S_ISVTX:
        return True
    return not status.st_mode & stat.S_IWOTH and (not status.st_mode & stat.S_IWGRP or _is_own_group(status.st_gid))


def _is_own_group(id: int) -> bool:
    """Many systems give each user a group of one, and let it write."""
    import grp
    import pwd

    with suppress(KeyError):
        group, user = grp.getgrgid(id), pwd.getpwuid(os.geteuid()).pw_name
        return {group.gr_name, *group.gr_mem} == {user}
    return False


def _key(runtime: Runtime) -> str:
    files = (runtime.library, runtime.home / "lib" / "modules", *runtime.jars)
    states = [(str(file), (status := file.stat()).st_size, status.st_mtime_ns) for file in files]
    return hashlib.sha256(repr((states, OPTIONS, _CLASSES_ONLY, _TRAINING.read_bytes())).encode()).hexdigest()[:16]


def _name(key: str, archive: Path) -> str:
    with archive.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return f"{key}-{zlib.crc32(content):08x}.aot"


def _find(runtime: Runtime, folder: Path) -> Path | None:
    for archive in folder.glob(f"{(key := _key(runtime))}-*.aot"):
        with suppress(OSError, ValueError):  # an empty file cannot be mapped
            if _is_private(archive) and archive.name == _name(key, archive):
                return archive
    return None


def _may_try(runtime: Runtime, folder: Path) -> bool:
    with suppress(FileNotFoundError):
        if time.time() - (folder / f"{_key(runtime)}.failed").stat().st_mtime < _SECONDS_AFTER_A_FAILURE:
            return False
    return os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > _BYTES_TO_MAKE


def _make_in_background(folder: Path) -> None:
    """It shares no stream, terminal or working folder with the command, so nothing waits for it."""
    maker = subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=folder,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    threading.Thread(target=maker.wait, name="lineagraph-archive", daemon=True).start()


def _environment() -> dict[str, str]:
    """One archive serves all of a user's options, which the runtime checks against it."""
    plain = {name: value for name, value in os.environ.items() if name not in OPTION_VARIABLES}
    return plain | {"PYTHONPATH": os.pathsep.join(str(Path(each).absolute()) for each in sys.path)}


def _make(runtime: Runtime, folder: Path) -> None:
    """The archive gets its name only when it is whole. What a killed maker left is cleared by the next."""
    with filelock.FileLock(folder / "lock", timeout=0):
        if _find(runtime, folder):
            return
        key = _key(runtime)
        for broken in (*folder.glob(f"{key}*"), *folder.glob("draft-*")):
            _remove(broken)
        for old in (*_surplus(folder.glob("*.aot")), *_surplus(folder.glob("*.failed"))):
            _remove(old)
        (draft := folder / f"draft-{os.getpid()}").mkdir()
        try:
            archive = _train(runtime, draft)
            archive.chmod(0o600)
            archive.replace(folder / _name(key, archive))
        except (OSError, subprocess.SubprocessError) as error:
            _remove(draft)
            (folder / f"{key}.failed").write_bytes(f"{error}\n".encode() + (getattr(error, "stderr", None) or b""))
        finally:
            _remove(draft)


def _train(runtime: Runtime, draft: Path) -> Path:
    """Paths are relative to `draft`, so that the steps fail once the cache is deleted, and do not bring it back."""
    shared = (*_CLASSES_ONLY, "-XX:AOTConfiguration=recording")
    recording = ("-XX:AOTMode=record", "-XX:TieredStopAtLevel=1", *shared)
    environment = _environment() | {OPTIONS_VARIABLE: " ".join(recording)}

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=draft, env=environment, capture_output=True, check=True, timeout=_STEP_SECONDS)

    run(sys.executable, "-m", f"{__package__}.{_TRAINING.stem}")
    java = runtime.home / "bin" / "java"
    run(java, *OPTIONS, *shared, "-XX:AOTMode=create", "-XX:AOTCache=archive", "-cp", runtime.class_path)
    return draft / "archive"


def _surplus(files: Iterable[Path]) -> list[Path]:
    return sorted(files, key=lambda file: file.lstat().st_mtime, reverse=True)[_KEPT - 1 :]


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):  # Windows keeps a file that is in use
        path.unlink()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(15)
    _make(Runtime.installed(), Path.cwd())
