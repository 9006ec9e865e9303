"""`backup` and `restore`: the whole graph as one file that either engine reads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from xopen import xopen

from lineagraph.graphdb import contents, schema
from lineagraph.graphdb.backup.dump import Dump, GraphChanged
from lineagraph.graphdb.backup.refill import Refill, require_empty
from lineagraph.graphdb.engines.interface import META
from lineagraph.graphdb.migrations import restorable, unreadable
from lineagraph.graphdb.store import Store
from lineagraph.loaders.backups import backup_header, read_backup
from lineagraph.model.ahead import one_ahead
from lineagraph.model.backups import NESTED, Batch
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.jobs.options import Force, Location, Option
from lineagraph.model.wording import log
from lineagraph.views.exports.backups import backup_lines
from lineagraph.workflows.jobs import job
from lineagraph.workflows.output_files import OutputKind, drafting, require_free
from lineagraph.workflows.progress import track


@dataclass
class _Tally:
    """What has passed through `count`."""

    batches: int = 0
    elements: Counter[tuple[str, str]] = field(default_factory=Counter)
    nested: set[str] = field(default_factory=set)

    def count(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self.batches += 1
            for name in batch.names or [contents.NO_LABEL]:
                self.elements[batch.kind.removesuffix("s"), name] += len(batch.rows)
                self.nested.update(f"{name}.{column}" for column, kind in batch.types.items() if kind == NESTED)
            yield batch

    def names(self, kind: str) -> set[str]:
        return {name for its_kind, name in self.elements if its_kind == kind}

    def table(self) -> pd.DataFrame:
        table = pd.DataFrame([(*key, n) for key, n in self.elements.items()], columns=["kind", "name", "count"])
        return table.sort_values(["kind", "name"], ascending=[False, True], ignore_index=True)


@job("backup", returns="kind name count", example='"lab.backup"')
def backup(
    store: Store,
    file: Annotated[Path | str, Option("The file to write, such as lab.backup.", "FILE")],
    *,
    force: Force = False,
) -> pd.DataFrame:
    """Write the whole graph to one file that either engine can restore. The file is whole or untouched."""
    file = Path(file)
    state: dict[str, Any] = next(iter(store.read(f"MATCH {META} RETURN m {{.graph, .writes}} AS m")["m"]), {})
    require_free(file, OutputKind("an earlier backup of this graph", partial(_is_earlier_backup, store, state)), force)
    before = contents.revision(store)
    dump, tally = Dump(store), _Tally()
    if not dump.node_count:
        raise UsageError(f"The graph at {store.location} is empty, so there is nothing to back up. Check --graph.")
    header = {
        "graph_format": schema.FORMAT_VERSION,
        "version": version("lineagraph"),
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        **state,
    }
    log.info("Backing up %d nodes and their edges.", dump.node_count)
    with drafting(file) as draft, draft.open("wb") as raw, xopen(raw, "wb", 2, threads=0, format="gz") as packed:
        packed.writelines(backup_lines(header, tally.count(dump)))
        if contents.revision(store) != before:
            raise GraphChanged
    return tally.table()


def _is_earlier_backup(store: Store, state: dict[str, Any], file: Path) -> bool:
    """A graph that was restored from an old backup is behind the later ones, and must not take their place."""
    if (header := backup_header(file)) is None:
        return False
    if header.get("graph"):
        return bool(header["graph"] == state.get("graph") and (header["writes"] or 0) <= (state.get("writes") or 0))
    # A backup that does not name its graph is known by the files that were loaded.
    files, loaded = set[str](), set(store.ask("loaded_sources")["sha256"])
    with suppress(InputError):
        for batch in takewhile(lambda batch: batch.kind == "nodes", read_backup(file, unreadable)):
            files.update(str(batch.properties(row).get("sha256")) for row in batch.rows if "Source" in batch.names)
    return bool(files) and files <= loaded


@job("restore", returns="kind name count", example='"lab.backup", "new.db"')
def restore(
    file: Annotated[Path | str, Option("A file that `backup` wrote.", "FILE")], location: Location
) -> pd.DataFrame:
    """Fill a new folder or an empty server database from a backup.

    The whole file is checked before anything is written. If a restore is cut off, the graph refuses every
    other use until it is run again.
    """
    file, tally = Path(file), _Tally()
    if file.exists() and not file.is_file():
        raise InputError(file, "this is not a plain file. Name a file that `lineagraph backup` wrote.")
    for _ in tally.count(read_backup(file, unreadable)):
        pass
    with Store(location, restoring=True) as store:
        require_empty(store, store.location)
        _require_room(file, tally, store)
        format = (backup_header(file) or {})["graph_format"]
        batches = (restorable(batch, format) for batch in read_backup(file, unreadable))
        Refill(store).write(track(one_ahead(batches), "Restoring batches", tally.batches), tally.elements.total())
    return tally.table()


def _require_room(file: Path, tally: _Tally, store: Store) -> None:
    """Each engine lets curators store something that the other cannot."""
    remedy = "Change that in the graph that it came from, and back it up again."
    if "ArcadeDB" in store.engine.name:
        labels, types = tally.names("node").union(schema.labels()), tally.names("edge").union(schema.edge_types())
        if shared := ", ".join(sorted(labels & types)):
            raise InputError(file, f"the embedded engine cannot have {shared} as both label and edge type. {remedy}")
    elif nested := ", ".join(sorted(tally.nested)):
        raise InputError(file, f"Neo4j cannot store the mixed or nested lists in {nested}. {remedy}")
