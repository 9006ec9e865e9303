"""The logger of all messages, and phrases that many share."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

_heard: ContextVar[list[str]] = ContextVar("warnings")


class _Log(logging.LoggerAdapter[logging.Logger]):
    """A handler would not do to collect warnings: it hears nothing once a program has silenced the logger."""

    def warning(self, msg: object, *args: object, **kwargs: Any) -> None:
        _heard.get([]).append(logging.LogRecord(self.name, logging.WARNING, "", 0, msg, args, None).getMessage())
        super().warning(msg, *args, **kwargs)

    def warn_once(self, message: str) -> None:
        """Once within a block of `warnings_apart`, such as an analysis or a plot."""
        if message not in _heard.get([]):
            self.warning("%s", message)


@contextmanager
def warnings_apart() -> Iterator[list[str]]:
    """The warnings of this block, which are logged as ever. A block around it does not get them."""
    token = _heard.set([])
    try:
        yield _heard.get()
    finally:
        _heard.reset(token)


log = _Log(logging.getLogger("lineagraph"))
DATAFRAME = ".dataframe"  # ends the name of the temporary file that a DataFrame is loaded from


def place(file: object, line: int | None) -> str:
    """Where something is wrong. A DataFrame's header is its line 1."""
    name = Path(str(file)).name if str(file).endswith(DATAFRAME) else str(file)
    return name if line is None else f"{name}, line {line}"


def listed(names: Iterable[str], most: int = 5) -> str:
    """The first `most` names and a count of the rest, as in "a, b, c and 4 more"."""
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number > 1)}"


def did_you_mean(name: str, known: Iterable[str], most: int = 2) -> str:
    """A question with the nearest of `known` in any letter case, or nothing if none is near."""
    spellings = {option.casefold(): option for option in sorted(known)}
    close = difflib.get_close_matches(name.casefold(), spellings, most)
    return f"Did you mean {' or '.join(map(spellings.__getitem__, close))}?" if close else ""
