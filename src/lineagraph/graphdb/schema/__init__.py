"""The graph's labels, edge types and properties, declared once in the TOML files of this package.

A file has one line for each label under `[nodes]`, one for each edge type under `[edges]`, and one for each property
under `[properties]`. Their fields are those of `Kind` and `Property`, and `key_is` describes a label's key.
Like properties share a line, as in `"Cell Division"."x y z" = {...}`. Any file may add properties to a label of
another. Those of `*` are common to all.
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal

FORMAT_VERSION = 2

Owner = Literal["file", "result", "curator", "lineagraph"]
Combine = Literal["latest", "highest", "union", "kept", "shared"]
_Table = dict[str, Any]


@dataclass(frozen=True)
class Property:
    """`type` is text, integer, number, boolean or json, or "list of" one of these.

    `owner` is who writes it: a load, an analysis, a curator, or lineagraph for keys, structure and bookkeeping.
    `combine` chooses what shows when several files give a value. "kept" is the latest, but stays when no file gives it
    any more, and defaults to the key. Each file's own value is kept in `_stated`, unless the property is `bulky`.
    "shared" keeps the items that a file gives under all its names for one gene.
    """

    type: str
    about: str
    unit: str | None = None
    owner: Owner = "lineagraph"
    combine: Combine = "latest"
    default: bool | None = None
    bulky: bool = False

    @property
    def outlasts_files(self) -> bool:
        return self.combine == "kept" or self.default is not None


@dataclass(frozen=True)
class Kind:
    """A label or an edge type. `properties` leaves out the `common` ones.

    `identity` names the properties by which an element's successor is known after a reload or a new run: for an edge,
    among those between the same two nodes. `loaded_by` has the kinds of load that state it. A `shared` label is one
    that many things point at, and that outlives its files. `ends` are the labels that an edge type joins.
    A `bulky` kind has very many elements, each from one file. Of several files, one that gives `prefers` decides.
    An edge type that `stands_for` others has their properties too. A label `from_sheets` takes their further columns.
    """

    name: str
    is_node: bool
    about: str
    owner: Owner
    properties: dict[str, Property]
    identity: list[str]
    key: str = "id"
    indexes: list[str] = field(default_factory=list)
    ends: list[tuple[str, str]] = field(default_factory=list)
    symmetric: bool = False
    loaded_by: list[str] = field(default_factory=list)
    shared: bool = False
    bulky: bool = False
    from_sheets: bool = False
    prefers: str | None = None
    stands_for: list[str] = field(default_factory=list)

    def ends_of(self, load: str) -> list[tuple[str, str]]:
        """Where kinds of load share an edge type, as they do IS_A, each has the edges that end at its own nodes."""
        return [(start, end) for start, end in self.ends if load in declared()[end].loaded_by] or self.ends


@cache
def declared() -> dict[str, Kind]:
    """Every label and edge type that lineagraph writes."""
    sections = _sections()
    return {name: _kind(name, part == "nodes", line) for part in ("nodes", "edges") for name, line in sections[part]}


def labels() -> dict[str, Kind]:
    return {name: kind for name, kind in declared().items() if kind.is_node}


def edge_types() -> dict[str, Kind]:
    return {name: kind for name, kind in declared().items() if not kind.is_node}


@cache
def common() -> dict[str, Property]:
    """The properties that any node or edge may have."""
    return _properties("*", "lineagraph")


@cache
def _sections() -> dict[str, list[tuple[str, _Table]]]:
    """The entries under nodes, edges and properties, from all files."""
    sections: dict[str, list[tuple[str, _Table]]] = defaultdict(list)
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            for section, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
                sections[section] += entries.items()
    return sections


def _kind(name: str, is_node: bool, line: _Table) -> Kind:
    key = line.get("key", "id") if is_node else "result"
    fields = {"identity": [key], **line, "ends": [tuple(pair.split()) for pair in line.get("ends", [])]}
    keys = {key: Property("text", fields.pop("key_is"))} if "key_is" in fields else {}
    for other in line.get("stands_for", ()):
        keys |= _properties(other, dict(_sections()["edges"])[other]["owner"])
    return Kind(name, is_node, properties=keys | _properties(name, line["owner"]), **fields)


def _properties(holder: str, owner: Owner) -> dict[str, Property]:
    """A property has its holder's owner unless it names another."""
    lines = [line for names, table in _sections()["properties"] if holder in names.split() for line in table.items()]
    return {name: Property(**{"owner": owner, **fields}) for names, fields in lines for name in names.split()}


def key_of(label: str) -> str:
    return declared()[label].key


def reserved(label: str) -> list[str]:
    """The names that a further column of a sheet may not have. It may take the place of a result's value."""
    own = [name for name, each in declared()[label].properties.items() if each.owner != "result"]
    return [*own, "run", "result"]


def quoted(identifier: str) -> str:
    """A label, type or property name as Cypher text. Names cannot be passed as parameters."""
    # Neo4j expands \u0060 to a backtick before it parses, even inside backticks.
    return "`" + identifier.replace("\\u0060", "`").replace("`", "``") + "`"


def statements() -> Iterator[tuple[str, str]]:
    """The name and the Cypher of each constraint and index."""
    for label, kind in labels().items():
        name = f"{label}_{kind.key}"
        yield name, f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{kind.key} IS UNIQUE"
        for indexed in kind.indexes:
            name = f"{label}_{indexed}"
            yield name, f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON (n.{indexed})"
