"""One execution of an analysis: it records what it reads, and its result is written and replaced as a whole."""

import json
import platform
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.metadata import PackageNotFoundError, requires, version
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import orjson
import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.interface import Parameters
from lineagraph.graphdb.results.outputs import Output, Outputs, require_declared, show_values, withdraw_run
from lineagraph.graphdb.results.reads import Read, as_json, digest, names_in
from lineagraph.graphdb.results.withheld import withhold_denied
from lineagraph.graphdb.store import Store, View
from lineagraph.graphdb.transaction import ANYTHING, UNCHECKED, Transaction, keys_of, parts_of_an_embryo
from lineagraph.graphdb.writers import curated
from lineagraph.graphdb.writers.bulk import Nodes
from lineagraph.model.jobs.job import DEFAULT_RESULT, Job
from lineagraph.model.wording import warnings_apart

T = TypeVar("T")

# A group costs the embedded engine one undo copy, and is what a kill can take away.
_SHARES_IN_A_GROUP, _ELEMENTS_IN_A_GROUP = 100, 600_000

_FILES = """
MATCH (s:Source) MATCH (s)<-[:LOADED_FROM|CONTACTS_FROM]-(n) WHERE n:Embryo OR n:PeakSet OR n:Annotation
RETURN s.kind AS kind, s.sha256 + ' ' + s.file AS file, CASE WHEN n:Annotation THEN n.name ELSE n.id END AS holder,
       CASE WHEN n:Annotation THEN n.species END AS species
"""


def output_of(analysis: str, result: str, embryo: str | None = None) -> str:
    """What a run replaces, and what other runs name as their input."""
    return "".join(quote(part, safe=" =,") + "/" for part in ("analysis", analysis, result, embryo) if part)


def _new_id(job: Job) -> str:
    return f"{job.analysis}-{uuid.uuid4().hex[:12]}"


class Share(NamedTuple):
    """What one `part` of a run publishes: an embryo's own nodes and edges, which no claim denies."""

    part: "Run"
    outputs: Sequence[Output]
    summary: Mapping[str, Any]


class Run(View):
    """The graph as an analysis sees it. Whatever it reads here, its result rests on; the rest goes through `aside`.

    `refreshes` is the stored run that this one repeats, whose name it keeps.
    """

    def __init__(
        self, store: Store, job: Job, options: Mapping[str, Any], refreshes: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(store.aside)
        self.id, self.embryo = _new_id(job), None
        self.inputs: set[str] = set()
        self._job, self._refreshes, self._spellings = job, refreshes or {}, dict[str, Any]()
        self.refreshes_share = self._refreshes.get("embryo") is not None  # and no whole result
        self._options = {each.name: options[each.name] for each in job.parameters if each.option.stored}
        self._reads: dict[str, Read] = {}
        self._whole, self._writes = self, store.count_writes()
        self._warnings: list[str] = []
        self._stored_warnings: list[str] | None = None

    def perform(self, analysis: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
        """Call an analysis with this run. What it warns of, even after it has published, is kept with its result."""
        with warnings_apart() as self._warnings:
            found = analysis(self, *arguments, **keywords)
        if self._stored_warnings not in (None, warnings := list(dict.fromkeys(self._warnings))):
            amend = "MATCH (r:Run {id: $id}) SET r.warnings = $warnings"
            self.write(lambda tx: tx.write((), amend, {"id": self.id, "warnings": warnings}))
        return found

    @property
    def analysis(self) -> str:
        return self._job.analysis

    @property
    def result(self) -> str:
        return str(self._refreshes.get("result") or self._job.result_name(self._options | self._spellings))

    def settle(self, **options: Any) -> None:
        """Replace options by what they turned out to mean, such as a cell's own name. They are stored so."""
        self._options |= options

    def spell(self, **options: Any) -> None:
        """Say how options read in the result's name, where their values will not do. None leaves one out."""
        self._spellings |= options

    def part(self, embryo: str, **options: Any) -> "Run":
        """A run for one embryo's share, which all results use. Its edges start at the embryo or at its cells."""
        part = object.__new__(Run)
        vars(part).update(vars(self), id=_new_id(self._job), embryo=embryo, inputs=set())
        part._options, part._reads, part._refreshes, part._warnings = options, {}, {"result": DEFAULT_RESULT}, []
        return part

    def read(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        return self.recall(cypher, parameters, self._store.read(cypher, parameters))

    def recall(self, cypher: str, parameters: Parameters | None, answer: pd.DataFrame) -> pd.DataFrame:
        """Count a statement as read whose answer is at hand, as when it asks for what was just written."""
        calls = self._reads.setdefault(cypher, Read(cypher, names_in(cypher))).calls
        if (call := (as_json(parameters or {}).decode(), digest(answer, cypher))) not in calls:
            calls.append(call)
        return answer

    def publish(self, *outputs: Output, summary: Mapping[str, Any] | None = None) -> list[Output]:
        """Replace the earlier result of this name in one transaction. `summary` goes on the Run node.

        Returns the outputs as they were written: a DENIED one follows each that has lost edges to a negative claim.
        """
        for work in self._publishing(published := list(withhold_denied(self, outputs)), summary):
            with warnings_apart():  # they are about the result that is replaced
                self.write(work)
        return published

    def publish_shares(self, shares: Iterable[Share], count: int) -> None:
        """Publish `count` parts in groups, each while the next are computed. To draw them must log no warning."""
        shares = iter(shares)
        for first in shares:
            size = max(1, sum(len(output.rows) for output in first.outputs))
            members = max(1, min(count, _SHARES_IN_A_GROUP, _ELEMENTS_IN_A_GROUP // size))
            group, count = chain([first], islice(shares, members - 1)), count - members
            works = (work for part, outputs, summary in group for work in part._publishing(outputs, summary))
            with warnings_apart():
                self._store.write_each(works, members * size)

    def _publishing(
        self, outputs: Sequence[Output], summary: Mapping[str, Any] | None
    ) -> Iterator[Callable[[Transaction], None]]:
        """Yields the write, and goes on once that is done."""
        written = Outputs(outputs, self.id, self.result)
        node = {
            **(summary or {}),
            "id": self.id,
            "analysis": self._job.analysis,
            "result": self.result,
            "embryo": self.embryo,
            "output": output_of(self._job.analysis, self.result, self.embryo),
            "parameters": json.dumps(self._options, default=str),
            "method": self._job.method,
            "inputs": sorted(self.inputs),
        }
        require_declared("Run", set(node))
        stored = f"// Its own Run node\nMATCH (r:Run {{id: $run}}) RETURN {', '.join(f'r.{name}' for name in node)}"
        reads, own = list(self._reads.values()), as_json({"run": self.id, "embryo": self.embryo}).decode()
        for read, answer in [(Read(stored, []), pd.DataFrame([node])), *written.reads(node)]:
            reads.append(Read(read.cypher, read.names, [(own, digest(answer))]))
        node |= {
            "version": version("lineagraph"),
            "libraries": [*_libraries(), self.engine.name],
            "sources": self._sources(),
            "reads": orjson.dumps(reads).decode(),
            "read_names": sorted({name for read in reads for name in read.names}),
            "read_embryos": self._embryos(),
            "wrote": written.wrote,
            "warnings": (warnings := list(dict.fromkeys(self._warnings))),
            "_derived": list(summary or ()),
            "node_count": written.count(of_edges=False),
            "edge_count": written.count(of_edges=True),
        }
        yield lambda tx: self._replace(tx, node, written)
        self._stored_warnings = warnings
        if self._whole._writes is not None:
            self._whole._writes += 1

    def _replace(self, tx: Transaction, node: dict[str, Any], written: Outputs) -> None:
        # Another writer may have changed the inputs while this run was computing.
        doubts = [ANYTHING] if tx.changed or tx.writes != self._whole._writes else []
        tx.embryo, tx.published = self.embryo, self.id
        if self.embryo is None:
            named = (self._options.get(each.name) for each in self._job.parameters if each.option.looks_up)
            counts = f"{node['node_count']:,} nodes, {node['edge_count']:,} edges"
            detail = f"{'refreshed' if 'id' in self._refreshes else 'wrote'} {counts}"
            about = [self.result, self.analysis, self.id, *(name for name in named if isinstance(name, str))]
            tx.record(f"analyze {self.analysis}", f"{self.analysis}/{self.result}", detail, about)
        earlier = tx.read(
            "MATCH (r:Run {output: $output}) RETURN r {.id, .embryo, .wrote} AS run", {"output": node["output"]}
        )
        for run in earlier["run"]:
            withdraw_run(tx, run)
        times = {"finished": tx.time, "requested": self._refreshes.get("requested") or tx.time}
        verdict = {"doubts": doubts, "stale": bool(doubts), "reason": UNCHECKED if doubts else None}
        curated.create(tx, Nodes("Run", pd.DataFrame([node | times | verdict])))
        written.write(tx)
        show_values(
            tx, node["analysis"], [*written.wrote, *(entry for run in earlier["run"] for entry in run["wrote"])]
        )

    def _calls(self) -> Iterator[tuple[Read, dict[str, Any]]]:
        return ((read, orjson.loads(parameters)) for read in self._reads.values() for parameters, _ in read.calls)

    def _embryos(self) -> list[str] | None:
        """Those whose cells it read, or None if it may have read any."""
        embryos: set[str] = set()
        for read, parameters in self._calls():
            named = parameters.get("embryos") or [*filter(None, [parameters.get("embryo")])]
            if not named and not {*parts_of_an_embryo(), ANYTHING}.isdisjoint(read.names):
                return None
            embryos.update(named)
        return sorted(embryos)

    @cached_property
    def _files(self) -> pd.DataFrame:
        return self.aside.read(_FILES)

    def _sources(self) -> list[str]:
        """The files of each kind that it read: those that it asked for by name, or else all. And its inputs' files."""
        read_names = {name for read in self._reads.values() for name in read.names}
        names = [name for name in schema.declared() if not read_names.isdisjoint((name, keys_of(name)))]
        values = (value for _, parameters in self._calls() for value in parameters.values())
        asked = {item for value in values for item in (value if type(value) is list else [value]) if type(item) is str}
        files = self._whole._files
        files = files[files["kind"].isin({kind for name in names for kind in schema.declared()[name].loaded_by})]
        files = files[files["species"].isna() | files["species"].isin(asked)]
        named = files["holder"].isin(asked)
        files = files[named | ~files["kind"].isin(files.loc[named, "kind"])]
        inputs = "UNWIND $outputs AS output MATCH (r:Run {output: output}) UNWIND r.sources AS file RETURN file"
        return sorted({*files["file"], *self.aside.read(inputs, {"outputs": sorted(self.inputs)})["file"]})


@cache
def _libraries() -> list[str]:
    found = [f"python {platform.python_version()}"]
    for requirement in requires("lineagraph") or ():
        with suppress(PackageNotFoundError):
            if "extra" not in requirement:
                name = re.split(r"[^\w.-]", requirement)[0]
                found.append(f"{name} {version(name)}")
    return found
