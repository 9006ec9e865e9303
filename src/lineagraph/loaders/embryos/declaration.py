"""What a module of `formats` says about its format."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lineagraph.loaders.tables.reader import Table
from lineagraph.loaders.tables.rows import Recognizer
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord


@dataclass(frozen=True, kw_only=True)
class Format:
    """`one_movie` is whether a file holds a single embryo. The rest picks the format's files from a folder."""

    one_movie: bool = True
    by_links: bool = False  # its tree comes from links, so that it needs no Sulston names
    owns: Callable[[Path], bool] = lambda path: False  # the files and folders that are its own by name alone
    companions: str | None = None  # a pattern for the stems of files that come with its own, and hold no embryo
    by_products: str | None = None  # likewise, but alone such a file is read, so that its refusal says why
    copy_of: tuple[str, str] | None = None  # a substitution from a file's stem to that of a richer twin, which wins
    rank: int = 0  # of one movie's own files, those of the lowest rank are loaded


@dataclass(frozen=True, kw_only=True)
class PathFormat(Format):
    """A format that is recognized by its path, and opens it itself."""

    recognizes: Callable[[Path], bool]
    read: Callable[[Path, EmbryoOptions], list[EmbryoRecord]]


@dataclass(frozen=True, kw_only=True)
class TableFormat(Format):
    """A format that is recognized by its header. If others share that, `resembles` guesses between them."""

    header: Recognizer
    resembles: Callable[[Table], bool] | None = None
    read: Callable[[Table, EmbryoOptions], list[EmbryoRecord]]
    beside: Recognizer | None = None  # the header of the tables that come with its own, and hold no embryo
