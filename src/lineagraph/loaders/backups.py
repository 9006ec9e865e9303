"""A backup file, read a batch at a time and checked on the way."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson

from lineagraph.model import backups
from lineagraph.model.backups import Batch
from lineagraph.model.errors import InputError

_HEADER_BYTES = 4096
_TYPES = {backups.NESTED, *(name + suffix for name in backups.CONVERTED_TYPES for suffix in ("", "[]"))}


def read_backup(path: Path, unreadable: Callable[[object], str | None]) -> Iterator[Batch]:
    """The batches of a backup. Damage may show only after the last, so read it through once before using any.

    `unreadable` says what is wrong with the format of its graph, if anything is.
    """
    digest, nodes, number = hashlib.sha256(), 0, 0
    try:
        with gzip.open(path) as file:
            line = file.readline(_HEADER_BYTES)
            _check_header(path, line, unreadable)
            while True:
                digest.update(line)
                number += 1
                line = file.readline(backups.LINE_BYTES)
                if not line.endswith(b"\n"):
                    too_long = f"a line is longer than {backups.LINE_BYTES >> 20} MiB"
                    raise ValueError(too_long if len(line) == backups.LINE_BYTES else "it is cut short")
                content = orjson.loads(line)
                if "sha256" in content:
                    break
                batch = Batch(**content)
                _check_batch(batch, nodes)
                nodes += len(batch.rows) if batch.kind == "nodes" else 0
                yield batch
            if content["sha256"] != digest.hexdigest() or file.read(1):
                raise ValueError("its checksum does not match")
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, TypeError) as error:
        if number == 0:
            raise _not_a_backup(path) from None
        cause = error if type(error) is ValueError else "its content cannot be read"
        raise InputError(path, f"this backup is damaged: {cause}. Use another copy.") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}.") from None


def backup_header(path: Path) -> dict[str, Any] | None:
    """None unless a file starts as a backup of any format does."""
    try:
        with gzip.open(path) as file:
            header = orjson.loads(file.readline(_HEADER_BYTES))
    except (OSError, zlib.error, EOFError, ValueError):
        return None
    return header if isinstance(header, dict) and header.get("file") == backups.MAGIC else None


def _not_a_backup(path: Path) -> InputError:
    return InputError(
        path, "this is not a backup, or its start is damaged. Name a file that `lineagraph backup` wrote."
    )


def _check_header(path: Path, line: bytes, unreadable: Callable[[object], str | None]) -> None:
    header = orjson.loads(line)
    if not isinstance(header, dict) or header.get("file") != backups.MAGIC:
        raise _not_a_backup(path)
    if (format := header.get("format")) != backups.BACKUP_FORMAT:
        raise InputError(
            path, f"this backup has format {format}, which this lineagraph does not read. Upgrade lineagraph."
        )
    if problem := unreadable(header.get("graph_format")):
        raise InputError(path, f"this backup's graph {problem}")


def _check_batch(batch: Batch, nodes: int) -> None:
    is_edges = batch.kind == "edges"
    well_formed = (
        (len(batch.names) == 1 if is_edges else batch.kind == "nodes")
        and _are_names(batch.names)
        and _are_names(batch.columns)
        and isinstance(batch.types, dict)
        and _TYPES.issuperset(batch.types.values())
        and isinstance(batch.rows, list)
        and set(map(type, batch.rows)) == {list}
        and set(map(len, batch.rows)) == {len(batch.columns) + 2 * is_edges}
    )
    if not well_formed:
        raise ValueError("a batch is malformed")
    if len(batch.rows) > backups.BATCH_ROWS or nodes > backups.NODES:
        raise ValueError(f"it has over {backups.BATCH_ROWS:,} rows in a batch or {backups.NODES:,} nodes in all")
    for ends in (list(map(itemgetter(place), batch.rows)) for place in ((-2, -1) if is_edges else ())):
        if set(map(type, ends)) != {int} or min(ends) < 0 or max(ends) >= nodes:
            raise ValueError("an edge ends at a node that is not there")


def _are_names(names: Any) -> bool:
    return isinstance(names, list) and all(isinstance(name, str) and name for name in names)
