"""The logger of all messages, and phrases that many share."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

_heard: ContextVar[list[str]] = ContextVar("warnings")
_diverted: ContextVar[list[str]] = ContextVar("messages")


class _Log(logging.LoggerAdapter[logging.Logger]):
    """A handler would not do to collect warnings: it hears nothing once a program has silenced the logger."""

    def log(self, level: int, msg: object, *args: object, **kwargs: Any) -> None:
        if (diverted := _diverted.get(None)) is None:
            super().log(level, msg, *args, **kwargs)
        else:
            diverted.append(_spelled_out(msg, args))

    def warning(self, msg: object, *args: object, **kwargs: Any) -> None:
        _heard.get([]).append(_spelled_out(msg, args))
        super().warning(msg, *args, **kwargs)

    def warn_once(self, message: str) -> None:
        """Once within a block of `warnings_apart`, such as an analysis or a plot."""
        if message not in _heard.get([]):
            self.warning("%s", message)


def _spelled_out(msg: object, args: tuple[object, ...]) -> str:
    return logging.LogRecord("", logging.INFO, "", 0, msg, args, None).getMessage()


@contextmanager
def _gathering(holder: ContextVar[list[str]]) -> Iterator[list[str]]:
    token = holder.set([])
    try:
        yield holder.get()
    finally:
        holder.reset(token)


def warnings_apart() -> AbstractContextManager[list[str]]:
    """The warnings of this block, which are logged as ever. A block around it does not get them."""
    return _gathering(_heard)


def messages_diverted() -> AbstractContextManager[list[str]]:
    """All messages of this block and thread, which are then not logged."""
    return _gathering(_diverted)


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
