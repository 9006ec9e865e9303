"""The graph's labels, keys and relationship types, declared once in the TOML files of this package."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Label:
    """`key` is the property that is unique among a label's nodes."""

    about: str
    key: str = "id"
    indexes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Schema:
    labels: dict[str, Label]
    relationships: dict[str, str]


@cache
def declared() -> Schema:
    """Every label and relationship type that lineagraph writes."""
    schema = Schema({}, {})
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            area = tomllib.loads(file.read_text(encoding="utf-8"))
            schema.labels.update({name: Label(**label) for name, label in area.get("nodes", {}).items()})
            schema.relationships.update(area.get("relationships", {}))
    return schema


def key_of(label: str) -> str:
    return declared().labels[label].key


def quoted(identifier: str) -> str:
    """A label, type or property name as Cypher text. Names cannot be passed as parameters."""
    # Neo4j expands \u0060 to a backtick before it parses, even inside backticks.
    return "`" + identifier.replace("\\u0060", "`").replace("`", "``") + "`"


def statements() -> Iterator[tuple[str, str]]:
    """The name and the Cypher of each constraint and index."""
    for label, spec in declared().labels.items():
        name = f"{label}_{spec.key}"
        yield name, f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{spec.key} IS UNIQUE"
        for indexed in spec.indexes:
            name = f"{label}_{indexed}"
            yield name, f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON (n.{indexed})"
