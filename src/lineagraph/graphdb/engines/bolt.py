"""A Neo4j server or cluster, or `lineagraph serve`, by URI."""

import base64
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import neo4j
import pandas as pd
from neo4j import exceptions

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.bolt_results import collect
from lineagraph.graphdb.engines.interface import (
    META,
    UNSEEN,
    Lifetime,
    Parameters,
    Position,
    Record,
    Statements,
    T,
    duplicate,
    too_large,
)
from lineagraph.graphdb.engines.rows import Rows
from lineagraph.graphdb.engines.stopper import Stopper
from lineagraph.model.cypher_text import tokens
from lineagraph.model.errors import QueryError, QueryTimeout, ReadOnlyError, StoreError
from lineagraph.model.wording import log

SERVED_READER = "reader"  # a second login of `lineagraph serve`, with the same password, that can never write
# `lineagraph serve` answers this with its token, until a client other than lineagraph has sent it a write.
SERVED_POSITION = "RETURN null AS position"
SHORT_OF_MEMORY = "the server, which ran short of memory"
_SECONDS_OF_RETRIES, _RETRIES_OF_DUPLICATES = 60, 2
_SECONDS_OF_SILENCE = 30
_LARGEST_WRITE, _LARGEST_SERVED_WRITE = 3_000_000, 1_000_000  # a server holds a whole transaction in memory
_MISTAKES = ("The shortest path algorithm", "Cannot handle negative")
_FORBIDDEN = "Neo.ClientError.Security.Forbidden"
# A list with one database's 16-byte id and a packed integer, and an empty list. Any other form proves nothing.
_BOOKMARK = re.compile(r"FB:(kcwQ[\w+/]{23,35}={0,2})")
_PLAN_PREFIX = re.compile(r"\s*(EXPLAIN|PROFILE)\b", re.IGNORECASE)
# A plug-in's procedure may read files and still be declared read-only.
_HARMLESS_PROCEDURES = (
    "db.labels(",
    "db.relationshipTypes(",
    "db.propertyKeys(",
    "db.schema.",
    "db.index.fulltext.query",
    "dbms.components(",
)


@dataclass
class _Call:
    """One use of a session. `cypher` is its latest statement, which is the one to blame for an error."""

    stopper: Stopper
    stopped: threading.Event
    cypher: str | None = None

    def require_wanted(self) -> None:
        if self.stopped.is_set():
            raise QueryTimeout

    @contextmanager
    def running(self, cypher: str) -> Iterator[str]:
        """Gives the text to send."""
        self.require_wanted()
        self.cypher = cypher
        try:
            yield self.stopper.mark(cypher)
        except (TypeError, ValueError, OverflowError) as error:
            raise QueryError(f"A value cannot be sent or received ({error}).", cypher) from None


@dataclass
class _Transaction:
    tx: neo4j.ManagedTransaction
    call: _Call
    limited: bool = False
    served: bool = False
    created: int = 0  # nodes and edges, on a served graph

    def run(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        with self.call.running(cypher) as marked:
            rows = Rows(cypher, self.call.stopped, self.limited)
            found = collect(result := self.tx.run(marked, dict(parameters or {})), rows, self.tx.run)
        if self.served:
            counters = result.consume().counters
            self.created += counters.nodes_created + counters.relationships_created
            self.bulk(0)
        return found

    def plan(self, cypher: str, parameters: Parameters) -> neo4j.ResultSummary:
        prefix = _PLAN_PREFIX.match(cypher)
        with self.call.running(cypher):
            return self.tx.run("EXPLAIN " + cypher[prefix.end() if prefix else 0 :], dict(parameters)).consume()

    def read_for_user(self, cypher: str, parameters: Parameters) -> pd.DataFrame:
        if not self.served:  # which reads no files
            _require_reading(self.plan(cypher, parameters))
        return self.run(cypher, parameters)

    def bulk(self, elements: int) -> None:
        """A server has only Cypher. Neo4j itself refuses a transaction that it has no memory for."""
        if self.served and self.created + elements > _LARGEST_SERVED_WRITE:
            raise too_large("This much", _LARGEST_SERVED_WRITE)


class BoltEngine:
    largest_write: int | None = _LARGEST_WRITE

    def __init__(self, server: str) -> None:
        """`server` is its URI, or what a subclass calls it in messages."""
        self._server, self._database = server, os.environ.get("NEO4J_DATABASE") or None
        self._stopper, self._lifetime, self._served = Stopper(), Lifetime(), False
        # Shared bookmarks make a cluster's readers wait for this process's own writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._connect()

    def _connect(self) -> None:
        if "@" in self._server:
            raise StoreError("Leave the login out of the URI: set NEO4J_USERNAME and NEO4J_PASSWORD.")
        self._writer = self._reader = self._driver(os.environ.get("NEO4J_USERNAME") or "neo4j")
        try:
            # Not retried, so that a wrong address is reported at once.
            self.name = self._call(lambda session, _: str(session.run("RETURN 1").consume().server.agent), None)
        except BaseException:
            self._writer.close()
            raise
        if "ArcadeDB" in self.name:
            self._use_served(self._driver(SERVED_READER))

    def _driver(self, user: str) -> neo4j.Driver:
        password = os.environ.get("NEO4J_PASSWORD")
        return new_driver(self._server, (user, password) if password else None)

    def _use_served(self, reader: neo4j.Driver) -> None:
        """`lineagraph serve` would let a read transaction write, so reads have a login of their own."""
        self._reader, self._served, self._stopper = reader, True, Stopper(served=True)
        self.largest_write = _LARGEST_SERVED_WRITE

    def read(self, cypher: str, parameters: Parameters, timeout: float | None, limited: bool = False) -> pd.DataFrame:
        @neo4j.unit_of_work(self._stopper.metadata, timeout)
        def attempt(tx: neo4j.ManagedTransaction, call: _Call) -> pd.DataFrame:
            return _Transaction(tx, call, limited).run(cypher, parameters)

        return self._call(lambda session, call: session.execute_read(attempt, call), timeout)

    def read_for_user(self, cypher: str, parameters: Parameters, timeout: float | None, limited: bool) -> pd.DataFrame:
        # A served graph holds the reader to reading, and would run a schema command even under EXPLAIN.
        if not self._served:
            _require_reading(self._plan(cypher, parameters))
        return self.read(cypher, parameters, timeout, limited)

    def _plan(self, cypher: str, parameters: Parameters) -> neo4j.ResultSummary:
        @neo4j.unit_of_work(self._stopper.metadata)
        def plan(tx: neo4j.ManagedTransaction, call: _Call) -> neo4j.ResultSummary:
            return _Transaction(tx, call).plan(cypher, parameters)

        return self._call(lambda session, call: session.execute_read(plan, call), None)

    def write(self, work: Callable[[Statements], T], timeout: float | None) -> T:
        if not self._served:
            return self._retried(work, timeout)

        def in_turn(tx: Statements) -> T:
            # A served graph takes no locks. Of two transactions that change one value, the later fails and is retried.
            # A restore may have left `seen` null, which would vouch for all that other clients go on to write.
            tx.run(f"MATCH {META} SET m.turn = randomUUID(), m.seen = coalesce(m.seen, $seen)", {"seen": UNSEEN})
            return work(tx)

        return self._retried(in_turn, timeout)

    def _retried(self, work: Callable[[Statements], T], timeout: float | None, limited: bool = False) -> T:
        @neo4j.unit_of_work(self._stopper.metadata, timeout)
        def attempt(tx: neo4j.ManagedTransaction, call: _Call) -> T:
            result = work(_Transaction(tx, call, limited, self._served))
            call.require_wanted()
            return result

        def commit(session: neo4j.Session, call: _Call) -> T:
            # If both made the same node, a served graph reports the duplicate and not the clash behind it.
            for _ in range(_RETRIES_OF_DUPLICATES if self._served else 0):
                with suppress(exceptions.ConstraintError):
                    return session.execute_write(attempt, call)
            return session.execute_write(attempt, call)

        if self._served:
            return self._call(commit, timeout, write=True)
        # Neo4j may hold back the error of a full disk until there is room again.
        waiting = "%s has been at one write for %d s. If its disk is full, make room. Ctrl-C loses only this write."
        (
            reminder := threading.Timer(_SECONDS_OF_SILENCE, log.warning, (waiting, self._server, _SECONDS_OF_SILENCE))
        ).start()
        try:
            return self._call(commit, timeout, write=True)
        finally:
            reminder.cancel()

    def run_for_user(self, cypher: str, parameters: Parameters, timeout: float | None, record: Record) -> pd.DataFrame:
        def recorded(tx: Statements) -> pd.DataFrame:
            found = tx.run(cypher, parameters)
            record(tx)
            if self._served:
                tx.run(f"MATCH {META} SET m.seen = $seen, m.turn = randomUUID()", {"seen": UNSEEN})
            return found

        if self._served:  # without a transaction, it would keep the first part of a statement that fails
            with suppress(ReadOnlyError):
                return self.read(cypher, parameters, timeout, limited=True)
            return self._retried(recorded, timeout, limited=True)
        words = [token.text.upper() for token in tokens(cypher)]
        kind = "r" if words[:1] == ["EXPLAIN"] else self._plan(cypher, parameters).query_type
        if kind in ("w", "rw") and {"TRANSACTIONS", "USE"}.isdisjoint(words):
            return self._retried(recorded, timeout, limited=True)
        # Neo4j lets these share no transaction. One that commits in parts is recorded first, as it may end halfway.
        if kind in ("w", "rw"):
            self._retried(record, timeout)
        found = self._run_alone(cypher, parameters, timeout)
        if kind == "s" and words[:1] != ["SHOW"]:
            self._retried(record, None)
        return found

    def _run_alone(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        """Never retried: with IN TRANSACTIONS, a part of the statement may have been committed."""

        def once(session: neo4j.Session, call: _Call) -> pd.DataFrame:
            with call.running(cypher) as marked:
                result = session.run(neo4j.Query(marked, self._stopper.metadata, timeout), dict(parameters))
                try:
                    return collect(result, Rows(cypher, call.stopped, limited=True), session.run)
                except (QueryError, QueryTimeout):
                    self._stopper.terminate(self._writer.session)  # or closing the session would commit it
                    raise

        return self._call(once, timeout, write=True)

    def position(self) -> Position:
        """Neo4j's bookmark holds the number of its last transaction. A served graph has one token for all of ours."""
        if self._served:
            token = self.read(SERVED_POSITION, {}, None)["position"].item()
            return Position(token, token or UNSEEN)

        def bookmark(session: neo4j.Session, _: _Call) -> str:
            session.execute_read(lambda tx: tx.run("RETURN 1").consume())
            return " ".join(session.last_bookmarks().raw_values)

        found = _BOOKMARK.fullmatch(self._call(bookmark, None))
        if found is None:
            return Position("", UNSEEN)
        packed = base64.b64decode(found[1])
        database, number = packed[3:19].hex(), int.from_bytes(packed[20:-1] or packed[19:20])
        return Position(f"{database}/{number}", f"{database}/{number + 1}")

    def require_writable(self) -> None:
        """A server tells only when it is asked to write."""

    def ensure_schema(self) -> None:
        self.require_writable()
        indexes = self.read("SHOW INDEXES", {}, None).reindex(columns=["name", "owningConstraint"])
        existing = {*indexes["name"], *indexes["owningConstraint"]}
        missing = [statement for name, statement in schema.statements() if name not in existing]
        if missing:
            self._retried(lambda tx: [tx.run(statement) for statement in missing], None)
            if not self._served:
                self._create_names()

    def _create_names(self) -> None:
        """Neo4j gives each new name a transaction of its own, which would look like another client's write."""
        properties = {name for kind in schema.declared().values() for name in (*kind.properties, *schema.common())}
        for procedure, names in (("createProperty", properties), ("createRelationshipType", schema.edge_types())):
            self._run_alone(f"UNWIND $names AS name CALL db.{procedure}(name)", {"names": sorted(names)}, None)

    def cancel(self) -> None:
        self._stopper.cancel()

    def close(self) -> None:
        self._lifetime.end()
        for driver in {self._reader, self._writer}:
            driver.close()

    def _call(self, use: Callable[[neo4j.Session, _Call], T], timeout: float | None, *, write: bool = False) -> T:
        """Use a session that can be stopped, and whose errors become ours."""
        self._lifetime.require_open()
        session = partial(
            (self._writer if write else self._reader).session,
            database=self._database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
        )

        def action(stopped: threading.Event) -> T:
            call = _Call(self._stopper, stopped)
            try:
                with session(bookmark_manager=self._bookmarks) as opened:
                    return use(opened, call)
            except exceptions.Neo4jError as error:
                if self._served and error.code == _FORBIDDEN:
                    raise self._refusal(error) if write else ReadOnlyError() from None
                raise self._explain(error, call.cypher) from None
            except exceptions.DriverError as error:
                raise self._unreachable(error) from None

        return self._stopper.call(action, session, timeout)

    def _unreachable(self, error: exceptions.DriverError) -> StoreError:
        return StoreError(
            f"Cannot reach {self._server} ({str(error).splitlines()[0]}). Check that the server is running."
        )

    def _refusal(self, error: exceptions.Neo4jError) -> StoreError:
        if "update security" in (error.message or ""):
            return StoreError(
                f"{self._server} neither reads files nor manages users. Stop it, and use the folder itself."
            )
        return self._read_only()

    def _read_only(self) -> StoreError:
        return StoreError(
            f"{self._server} is read-only. To change the graph, stop it, or start it as `lineagraph serve --write`."
        )

    def _explain(self, error: exceptions.Neo4jError, cypher: str | None) -> Exception:
        code, message = error.code or "", error.message or ""
        if isinstance(error, exceptions.AuthError) or code.endswith(("RateLimit", "CredentialsExpired")):
            return StoreError(f"{self._server} refused the login. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
        if code.endswith("DatabaseNotFound"):
            return StoreError(f"{self._server} has no database {self._database!r}. Check NEO4J_DATABASE.")
        if SHORT_OF_MEMORY in message:
            return StoreError(
                f"{self._server} ran short of memory, and rolled this step back. Stop it and use the folder itself, "
                "which takes larger loads and results, or start it with LINEAGRAPH_JAVA_OPTIONS=-Xmx8g."
            )
        if "TransactionTimedOut" in code:
            return QueryTimeout()
        if code.endswith("AccessMode"):
            return ReadOnlyError()
        # Neo4j counts some mistakes in a statement, such as a negative length, as faults of its own.
        if cypher and (isinstance(error, exceptions.ClientError) or message.startswith(_MISTAKES)):
            return QueryError(duplicate(message), cypher)
        return StoreError(f"{self._server} failed: {message}")


def new_driver(uri: str, login: Any, **settings: Any) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            uri,
            auth=login,
            connection_timeout=10,
            max_transaction_retry_time=_SECONDS_OF_RETRIES,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
            **settings,
        )
    except (exceptions.ConfigurationError, ValueError):
        raise StoreError(f"{uri} is not a Bolt address. Use bolt://HOST:7687 or neo4j://HOST.") from None


def _require_reading(plan: neo4j.ResultSummary) -> None:
    if plan.query_type != "r" or _reaches_outside(plan.plan or {}):
        raise ReadOnlyError


def _reaches_outside(plan: dict[str, Any]) -> bool:
    operator = plan.get("operatorType", "").split("@")[0]
    if operator == "ProcedureCall" and not plan["args"]["Details"].startswith(_HARMLESS_PROCEDURES):
        return True
    return operator in ("LoadCSV", "TerminateTransactions") or any(map(_reaches_outside, plan.get("children", [])))
