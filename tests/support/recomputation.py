"""A stored result beside what its analysis gives now, computed in a transaction that is then rolled back."""

import copy
import json

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.interface import Position
from lineagraph.graphdb.results.outputs import delete_runs
from lineagraph.model.jobs.catalog import analyses_in_order
from tests.support.graphs import store_of

_RUNS = "MATCH (r:Run {analysis: $analysis, result: $result})"
_KEY = "CASE WHEN {0}:Run THEN '' ELSE coalesce({0}.key, {0}.id, {0}.name) END"


def result_of(graph, analysis, result):
    """Its nodes and edges with their declared properties, but for the ids of runs."""
    store = store_of(graph)
    runs = store.read(f"{_RUNS} RETURN r.id AS id, r.wrote AS wrote", {"analysis": analysis, "result": result})
    shown = {"barcode"} if analysis == "domains" else set()  # by another analysis, on this one's nodes
    rows = []
    for what, *names in map(str.split, sorted({entry for wrote in runs["wrote"] for entry in wrote})):
        if what in ("nodes", "edges"):
            match = f"(x:{names[0]})" if what == "nodes" else f"(a:{names[0]})-[x:{names[1]}]->(b)"
            ends = "" if what == "nodes" else f", {_KEY.format('a')}, {_KEY.format('b')}"
            properties = schema.declared()[names[-1]].properties
            declared = [name for name in properties if name not in shown and not name.endswith("_run")]
            found = store.read(
                f"MATCH {match} WHERE x.run IN $runs RETURN [name IN $names | x[name]]{ends}",
                {"runs": runs["id"].tolist(), "names": declared},
            )
            rows += [json.dumps([names, *row]) for row in found.to_numpy()]
    rounded = (json.loads(row, parse_float=lambda text: float(f"{float(text):.9g}")) for row in rows)
    return sorted(map(repr, rounded))


class _Undo(Exception):
    pass


class _Within:
    """An engine whose every statement is part of one open transaction."""

    name = "a transaction"

    def __init__(self, statements):
        self.statements = statements

    def read(self, cypher, parameters, timeout):
        return self.statements.run(cypher, parameters)

    def write(self, work, timeout):
        return work(self.statements)

    def position(self):
        return Position()

    def read_for_user(self, cypher, parameters, timeout, limited):
        return self.statements.run(cypher, parameters)

    def ensure_schema(self): ...

    def require_writable(self): ...


def recomputed(graph, analysis, result, options):
    """As `result_of`, after the result has been removed and its analysis run anew."""
    store, job = copy.copy(store_of(graph)), analyses_in_order()[analysis]

    def recompute(statements):
        store._engine, store.jobs = _Within(statements), ["recomputing"]
        statements.run("MATCH (m:Meta) SET m.seen = null")
        store.write(lambda tx: delete_runs(tx, _RUNS, {"analysis": analysis, "result": result}))
        arguments, keywords = job.split(options)
        job.load()(store, *arguments, **keywords)
        raise _Undo(result_of(store, analysis, result))

    try:
        store_of(graph).engine.write(recompute, None)
    except _Undo as undone:
        return undone.args[0]
