"""`refresh` in a process of its own, so that the pages stay quick meanwhile."""

import signal
import subprocess
import sys
import threading
from typing import Any

from lineagraph.graphdb.engines.jvm import meanwhile
from lineagraph.model.errors import UsageError
from lineagraph.workflows.curation.refresh import REFRESHING


class Refresher:
    def __init__(self) -> None:
        self._lock, self._lines, self._stale = threading.Lock(), list[str](), 0
        self._process: subprocess.Popen[str] | None = None

    def start(self, location: str, stale: int) -> None:
        with self._lock:
            if self._is_running():
                raise UsageError("A refresh is under way already.")
            self._lines, self._stale = [], stale
            # -P keeps the working folder's own modules out.
            command = [sys.executable, "-P", "-X", "utf8", "-m", "lineagraph", "--graph", location, "refresh"]
            self._process = process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8"
            )
            meanwhile(lambda: self._listen(process))

    def _listen(self, process: "subprocess.Popen[str]") -> None:
        with process:
            for line in process.stderr or ():
                if line.strip():
                    self._lines.append(line.rstrip())

    def _is_running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    def progress(self) -> dict[str, Any]:
        """A result whose inputs come out as they were is not run, so fewer may begin than were stale."""
        is_running = self._is_running()
        begun = sum(line.startswith(REFRESHING) for line in self._lines)
        failed = bool(self._process and self._process.returncode)
        return {"running": is_running, "failed": failed, "begun": begun, "stale": self._stale, "lines": self._lines[:]}

    def stop(self) -> None:
        """What was under way is rolled back."""
        if (process := self._process) and self._is_running():
            process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()
