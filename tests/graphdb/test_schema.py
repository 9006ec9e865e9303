"""The schema against itself, and against all that the demo writes."""

import json
from typing import get_args

import pytest

import lineagraph
from lineagraph.graphdb import census, contents, schema
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from tests.support.demo import demo  # noqa: F401

SHEET_COLUMNS = {("Embryo", "planted"), ("Embryo", "true_pace")}
PYTHON_TYPES = {"text": [str], "integer": [int], "number": [int, float], "boolean": [bool]}


def has_type(value, declared):
    if declared.startswith("list of "):
        return isinstance(value, list) and all(has_type(item, declared.removeprefix("list of ")) for item in value)
    if declared == "json":
        return isinstance(json.loads(value), dict | list)
    return type(value) in PYTHON_TYPES[declared]


@pytest.fixture(scope="module")
def demo_store(demo):  # noqa: F811
    with Store(demo.copy()) as store:
        yield store


@pytest.mark.parametrize("kind", schema.declared().values(), ids=lambda kind: kind.name)
def test_a_declaration_names_only_what_is_declared(kind):
    properties = schema.common() | kind.properties
    assert kind.owner in get_args(schema.Owner)
    for each in properties.values():
        assert each.type.removeprefix("list of ") in {*PYTHON_TYPES, "json"}
        assert each.owner in get_args(schema.Owner)
        assert each.combine in get_args(schema.Combine)
    if not kind.name.startswith("Retired"):
        assert {*kind.identity, *kind.indexes, *([kind.key] if kind.is_node else [])} <= set(properties)
    assert {label for pair in kind.ends for label in pair} <= set(schema.labels())
    assert bool(kind.ends) == (not kind.is_node and kind.name != "RETIRED")
    assert kind.loaded_by or kind.owner != "file"


def test_a_property_has_its_holders_owner_unless_it_is_the_key_or_names_another():
    embryo = schema.declared()["Embryo"].properties
    owners = [embryo[name].owner for name in ("condition", "id", "clock", "excluded")]
    assert owners == ["file", "lineagraph", "result", "curator"]


def test_the_demo_writes_only_declared_properties_of_the_declared_types(demo_store):
    wrong = set()
    for what, name in census.live_schema(demo_store)[["kind", "name"]].to_numpy():
        declared = schema.common() | schema.declared()[name].properties
        for values in demo_store.read(f"{contents.Holder(what, name).match} RETURN properties(x) AS x")["x"]:
            for key, value in values.items():
                if key in declared:
                    if not has_type(value, declared[key].type):
                        wrong.add((name, key, type(value).__name__))
                else:
                    wrong.add((name, key))
    assert wrong - SHEET_COLUMNS == set()


def test_info_tells_of_the_demo_what_a_scan_finds(demo_store):
    quick, scanned = census.live_schema(demo_store), census.live_schema(demo_store, scan=True)
    exact = ["kind", "name", "count", "about", "added"]
    assert quick[exact].equals(scanned[exact])
    for column in ("joins", "properties"):
        for listed, found in zip(quick[column], scanned[column], strict=True):
            assert set(found.split(", ")) - set(listed.split(", ")) <= {"", *schema.common()}


def test_the_demos_edges_have_declared_ends(demo_store):
    found = demo_store.read("MATCH (a)-[r]->(b) RETURN DISTINCT type(r), labels(a), labels(b)").to_numpy()
    assert len(found) > 30
    assert [(name, a, b) for name, (a,), (b,) in found if (a, b) not in schema.edge_types()[name].ends] == []


def test_identity_tells_the_demos_nodes_and_edges_apart(demo_store):
    for name in set(census.live_schema(demo_store)["name"]):
        kind = schema.declared()[name]
        values = ", ".join(f"x.{key} AS {schema.quoted(key)}" for key in kind.identity)
        match = f"MATCH (x:{name}) WITH" if kind.is_node else f"MATCH (a)-[x:{name}]->(b) WITH a, b,"
        assert demo_store.read(f"{match} {values}, count(*) AS alike RETURN max(alike) AS n")["n"].item() == 1, name


@pytest.fixture
def curated(location):
    with lineagraph.open(location) as graph:
        graph.query(
            """
            CREATE (a:Gene:Favorite {id: 'a', name: 'a', stars: 3}), (b:Gene {id: 'b', sources: ['genes/table']}),
                   (:RetiredDomain {id: 'default/1', stability: 0.5, verdict: 'real'}),
                   (a)-[:INTERACTS_WITH {score: 0.9, seen_by: 'me'}]->(b),
                   (a)-[:RETIRED {retired_type: 'LIGAND_OF', pathway: 'Notch', checked: true}]->(b)
            """,
            write=True,
        )
    with Store(location) as store:
        yield store


def test_info_gives_meanings_and_what_was_added(curated):
    info = census.live_schema(curated).set_index("name")
    added = {"Gene": "stars", "Favorite": "stars", "RetiredDomain": "verdict", "INTERACTS_WITH": "seen_by"}
    assert info["added"][[*added, "RETIRED"]].to_dict() == added | {"RETIRED": "checked"}
    assert info["about"][["Gene", "Favorite"]].tolist() == ["A gene", ""]
    assert "former Domain" in info["about"]["RetiredDomain"]


def test_describe_counts_declared_and_added_properties(curated):
    genes = contents.describe(curated, "Gene").set_index("property")
    assert genes["count"][["id", "name", "aliases", "sources", "stars"]].tolist() == [2, 1, 0, 1, 1]
    assert genes.loc["aliases", ["type", "owner"]].tolist() == ["list of text", "file"]
    assert genes.loc["stars"].drop("count").isna().all()
    assert "run" not in genes.index
    assert contents.describe(curated, "INTERACTS_WITH")["property"].tolist() == ["score", "seen_by"]
    assert contents.describe(curated, "Cell").set_index("property").loc["cycle", "unit"] == "minutes"
    with pytest.raises(UsageError, match="no label or edge type 'Genes'"):
        contents.describe(curated, "Genes")
