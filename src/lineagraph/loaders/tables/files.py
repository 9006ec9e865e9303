"""Files as bytes and text, plain or compressed, within the size limit."""

import hashlib
import io
import lzma
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import CharsetMatch, from_bytes
from xopen import xopen

from lineagraph.model import limits
from lineagraph.model.embryos import SourceFile
from lineagraph.model.errors import InputError

ANNDATA = ".h5ad"
IN_MEMORY = "lineagraph-table-"  # starts the name of the folder above that of a table from Python
_COMPRESSED = (".gz", ".bz2", ".xz")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel saves
_NO_TEXT = "is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8 (in Excel: CSV UTF-8)."
_BLOCK_BYTES, _BEYOND_ASCII = 2**22, bytes(range(128, 256))
_HEAD_BYTES = 2**12
_WORKBOOKS = (".xlsx", ".xlsm")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the ways in which reading `path` can fail into an InputError."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(path, "there is no such file. Check the path.") from None
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise InputError(path, f"cannot be read ({error.strerror}). Check the path.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(path, f"is damaged or cut short ({error}). Copy it again.") from None


def check_unpacked_size(path: Path, size: int, most: int | None = None) -> None:
    if size > (most := most or limits.UNPACKED_BYTES):
        raise InputError(path, f"unpacks to more than the limit of {most >> 20} MB. Split it.")


def _blocks(path: Path, most: int | None = None) -> Iterator[bytes]:
    """A file's content, unpacked if it is gzip, bzip2 or xz."""
    size = 0
    with reading(path):
        check_unpacked_size(path, path.stat().st_size, most)
        with xopen(path, "rb", threads=0) as file:
            while block := file.read(_BLOCK_BYTES):
                check_unpacked_size(path, size := size + len(block), most)
                yield block


def read_bytes(path: Path) -> bytes:
    return b"".join(_blocks(path))


def head(path: Path) -> str:
    """Enough of a file's start to tell its format by ASCII marks. Blank if it cannot be read."""
    try:
        with reading(path), xopen(path, "rb", threads=0) as file:
            return file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except InputError:
        return ""


def _fitting(content: bytes, file: Path | str) -> CharsetMatch:
    """The first of the encodings that fits. How odd the text looks decides nothing, as tables are no prose."""
    fitting = from_bytes(content, 1, 16, math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not fitting:
        raise InputError(file, _NO_TEXT, 1)
    best = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding))
    if "\0" in str(best)[:2]:
        raise InputError(file, "is no text, or is UTF-16 without a byte order mark. Save it as UTF-8.", 1)
    return best


def decode(content: bytes, file: Path | str) -> str:
    return str(_fitting(content, file))


def read_text(path: Path) -> str:
    if path.suffix.lower() == ANNDATA:
        raise InputError(path, "is AnnData, which is read only as expression or as a matrix. Give a table.")
    return decode(read_bytes(path), path)


@contextmanager
def open_text(path: Path, most_bytes: int, most_lines: int) -> Iterator[TextIO]:
    """A large file's text as a stream, once it is known to be within the limits.

    Its encoding is that of its first block that is not plain ASCII.
    """
    sample, lines = b"", 0
    for block in _blocks(path, most_bytes):
        if not sample or (sample.isascii() and not block.isascii()):
            sample = block
        if (lines := lines + (block.count(b"\n") or block.count(b"\r"))) > most_lines:
            raise InputError(path, f"has more than the limit of {most_lines:,} rows. Split it.")
    # A full block may end within a character.
    encoding = _fitting(sample.rstrip(_BEYOND_ASCII) if len(sample) == _BLOCK_BYTES else sample, path).encoding
    with reading(path), xopen(path, "rb", threads=0) as file:
        try:
            yield io.TextIOWrapper(file, encoding.replace("utf_8", "utf_8_sig"), newline="")
        except UnicodeDecodeError:
            raise InputError(path, _NO_TEXT, 1) from None


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """A zip file whose members together are within the size limit."""
    with reading(path), zipfile.ZipFile(path) as archive:
        check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise InputError(path, "is protected by a password. Unpack it, and load the folder.")
        yield archive


def describe(path: Path) -> SourceFile:
    """The name and checksum of a file, or of all the files in a folder."""
    digest = hashlib.sha256()
    with reading(path):
        for part in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if not part.is_dir():
                with part.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
    name = path.resolve().name if path.is_dir() else path.name
    return SourceFile(name, digest.hexdigest(), None if path.parent.parent.name.startswith(IN_MEMORY) else path)


def unpacked_name(path: Path) -> Path:
    """A file's name without its folder and its compression suffix."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in _WORKBOOKS


def is_table(path: Path) -> bool:
    return unpacked_name(path).suffix.lower() in (".csv", ".tsv", ".txt", ".tab", *_WORKBOOKS)
