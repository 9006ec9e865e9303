"""Checks of the options that many jobs take."""

from collections.abc import Sequence
from typing import Any, get_args

from lineagraph.model.errors import UsageError

Names = str | Sequence[str] | None


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def require_choice(option: str, value: str, choices: Any) -> None:
    """`choices` is a Literal. The command line checks these itself; the Python API needs this."""
    if value not in get_args(choices):
        raise UsageError(f"{option} is {value!r}; give one of {', '.join(get_args(choices))}.")


def require_between(option: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise UsageError(f"--{option} is {value}; give {least:,} to {most:,}.")
