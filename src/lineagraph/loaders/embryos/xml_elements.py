"""Some attributes of some elements of an XML file, as columns. No entity is ever expanded, and nothing is fetched."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

import numpy as np
import orjson

from lineagraph.loaders.tables import files
from lineagraph.model import limits
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.errors import InputError

SCANNED_FROM_BYTES = 2**22
_PLAIN_START = re.compile(rb"""<\?xml version=["']1\.0["'] encoding=["'](?i:UTF-8)["']\?>\s*<(\w+)""")
_TAIL_BYTES, _BLOCK_BYTES = 200, 2**18

Wanted = Mapping[str, Sequence[str]]


@dataclass
class Elements:
    """The elements of one tag. `offsets` are in bytes, and an attribute that is not there is blank."""

    file: Path
    offsets: list[int]
    lines: list[int]
    values: dict[str, list[str]]

    def numbers(self, name: str) -> Floats:
        texts = self.values[name]
        with suppress(ValueError, TypeError):  # orjson is several times as fast as float, but knows no NaN
            return np.array(orjson.loads(f"[{','.join(texts)}]"), np.float64).reshape(len(texts))
        try:
            return np.fromiter(map(float, texts), np.float64, len(texts))
        except ValueError:
            row = next(row for row, text in enumerate(texts) if not _is_number(text))
            found = repr(texts[row][:40]) if texts[row] else "missing"
            problem = f"{name} is {found}; give a number, or save the file again from its program."
            raise InputError(self.file, problem, self.lines[row]) from None

    def optional(self, name: str) -> Floats | None:
        return self.numbers(name) if any(self.values[name]) else None


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def read_elements(path: Path, wanted: Wanted) -> dict[str, Elements]:
    """`wanted` lists the attributes of each tag."""
    content = files.read_bytes(path)
    if content.count(b"<") > limits.XML_TAGS:
        raise InputError(path, f"has more than the limit of {limits.XML_TAGS:,} tags. Split it.")
    scanned = _scan(path, content, wanted) if len(content) >= SCANNED_FROM_BYTES else None
    return scanned or _parse(path, content, wanted)


def _parse(path: Path, content: bytes, wanted: Wanted) -> dict[str, Elements]:
    found = {tag: Elements(path, [], [], {name: [] for name in names}) for tag, names in wanted.items()}

    def collect(tag: str, attributes: dict[str, str], parser: expat.XMLParserType) -> None:
        if elements := found.get(tag):
            elements.offsets.append(parser.CurrentByteIndex)
            elements.lines.append(parser.CurrentLineNumber)
            for name, values in elements.values.items():
                values.append(attributes.get(name, ""))

    _visit(path, content, collect)
    return found


def read_settings(path: Path) -> dict[str, dict[str, str]]:
    """The attributes of the last element of each tag, which is in small letters."""
    found: dict[str, dict[str, str]] = {}
    _visit(path, files.read_bytes(path), lambda tag, attributes, _parser: found.update({tag.casefold(): attributes}))
    return found


def _visit(path: Path, content: bytes, visit: Callable[[str, dict[str, str], expat.XMLParserType], None]) -> None:
    parser, depth = expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > limits.XML_DEPTH:
            problem = f"is nested deeper than the limit of {limits.XML_DEPTH} elements. Is it a tracker's file?"
            raise InputError(path, problem, parser.CurrentLineNumber)
        visit(tag, attributes, parser)

    def end(_tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_doctype(*_declaration: object) -> None:
        problem = "has a DOCTYPE, which may declare entities. Remove it, or save the file again from its program."
        raise InputError(path, problem, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are for an unknown encoding
        problem = f"is not valid XML ({str(error).partition(': line')[0]}). Is it cut short? Save or copy it again."
        raise InputError(path, problem, getattr(error, "lineno", 1)) from None


def _line_ends(content: bytes) -> Indices:
    """Block by block, which stays in the processor's cache."""
    codes, starts = np.frombuffer(content, np.uint8), range(0, len(content), _BLOCK_BYTES)
    return np.concatenate([at + np.flatnonzero(codes[at : at + _BLOCK_BYTES] == ord("\n")) for at in starts])


def _scan(path: Path, content: bytes, wanted: Wanted) -> dict[str, Elements] | None:
    """Faster than the parser, since it passes over the other attributes. None unless the file is plain.

    A plain file is whole, has no comment, DOCTYPE or CDATA, and gives each wanted attribute once to each element.
    """
    root = _PLAIN_START.match(content)
    if not root or not content[-_TAIL_BYTES:].rstrip().endswith(b"</%b>" % root[1]) or b"\0" in content:
        return None
    if b"!" in content and b"<!" in content:
        return None
    line_ends, found = _line_ends(content), {}
    offsets: dict[str, list[int]] = {tag: [] for tag in wanted}
    for match in re.finditer(rb"<(%b)[\s/>]" % "|".join(wanted).encode(), content):
        offsets[match[1].decode()].append(match.start())
    for tag, starts in offsets.items():
        if not starts:
            found[tag] = Elements(path, [], [], {name: [] for name in wanted[tag]})
            continue
        found[tag] = Elements(path, starts, (np.searchsorted(line_ends, starts) + 1).tolist(), {})
        stop = content.find(b"<", starts[-1] + 1)
        for name in wanted[tag]:
            # A pattern that began with the space would be tried at every attribute.
            pattern = re.compile(b'%b="(?<= %b=")([^"]*)"' % (name.encode(), name.encode()))
            values = pattern.findall(content, starts[0], stop)
            joined = b"\0".join(values)
            if len(values) != len(starts) or any(mark in joined for mark in b"&<\t\r\n"):
                return None
            try:
                found[tag].values[name] = joined.decode().split("\0")
            except UnicodeDecodeError:
                return None
    return found
