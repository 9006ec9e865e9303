"""The one check that a load does not, unasked, take the place of another file or lose much of what was loaded."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import curated
from lineagraph.graphdb.writers.sources import source_id
from lineagraph.graphdb.writers.statements import Source
from lineagraph.model.embryos import SourceFile
from lineagraph.model.errors import InputError

SMALL_SHARE, FEW = 0.1, 4
_ELSEWHERE = "UNWIND $rows AS row MATCH (s:Source {id: row.id}) WHERE NOT row.place IN coalesce(s.places, [])"


@contextmanager
def guarded(
    tx: Transaction,
    label: str,
    keys: Sequence[str],
    file: SourceFile,
    *,
    replace: bool,
    what: str,
    apart: str,
    is_release: bool = False,
) -> Iterator[None]:
    """Raise an InputError, and so undo the block, if loading `file` into these nodes needed `replace`.

    `what` names them for the user, and `apart` says how both files can be kept. A release may come from another file.
    """
    earlier = []
    if keys and not replace:
        match = f"{curated.by_keys(label)} MATCH (n)-[:LOADED_FROM]->(s:Source) WITH DISTINCT s"
        earlier = tx.read(f"{match} RETURN properties(s) AS s ORDER BY s.file", {"keys": list(keys)})["s"].tolist()
    tx.stated.clear()
    yield
    # With the same content, only the user's own options have changed, and the file can give it all again.
    if earlier and file.sha256 not in (source["sha256"] for source in earlier):
        if not is_release and (other := _other_file(earlier, file, sum(tx.stated.values(), Counter[str]()))):
            problem = f"{what} was loaded from {other}, with other content. To keep both, {apart}."
            raise InputError(file.path or file.file, f"{problem} To overwrite it, give --replace.")
        for kind, counts in tx.stated.items():
            if (lost := counts["lost"]) > max(FEW, SMALL_SHARE * counts["had"]):
                raise cut_short(file, what, lost, counts["had"], kind)
    add_places(tx, [file])


def cut_short(file: SourceFile, what: str, lost: int, had: int, kind: str) -> InputError:
    problem = f"{what} would lose {lost:,} of its {had:,} {kind}. Check that the file is whole."
    return InputError(file.path or file.file, f"{problem} If that is meant, give --replace.")


def _other_file(earlier: Sequence[Mapping[str, Any]], file: SourceFile, counts: Counter[str]) -> str | None:
    """What to call the earlier file, unless `file` is an edit of it or leaves all that it gave."""
    names = [source["file"] for source in earlier]
    places = [place for source in earlier for place in source.get("places") or ()]
    is_namesake, altered = file.file in names, counts["changed"] + counts["withdrawn"]
    if is_namesake and not places:  # loaded before places were kept
        return f"another {file.file}" if altered > counts["had"] / 2 else None
    if not altered or (is_namesake and file.place in places):
        return None
    return f"the {file.file} in another folder" if is_namesake else " and ".join(names)


def is_loaded_from(store: Store, source: Source, file: SourceFile) -> bool:
    """Whether a file lies where the one of `source` did."""
    same = "MATCH (:Annotation {id: $id})-[:LOADED_FROM]->(s:Source) WHERE $place IN coalesce(s.places, []) RETURN 1"
    return not store.read(same, {"id": source.id, "place": file.place}).empty


def note_place(store: Store, file: SourceFile) -> None:
    """An unchanged file that was moved is known at its new place from now on, so that it may be edited there."""
    if len(store.read(f"{_ELSEWHERE} RETURN 1", {"rows": [{"id": source_id(file), "place": file.place}]})):
        store.write(lambda tx: add_places(tx, [file]))


def add_places(tx: Transaction, files: Iterable[SourceFile]) -> None:
    places = defaultdict[str, dict[str, None]](dict)
    for file in files:
        places[source_id(file)][file.place] = None
    # A file that lies at several places takes a statement for each, since one would not see its own changes.
    for turn in zip_longest(*([{"id": id, "place": place} for place in own] for id, own in places.items())):
        rows = list(filter(None, turn))
        tx.write((), f"{_ELSEWHERE} SET s.places = coalesce(s.places, []) + [row.place]", {"rows": rows})
