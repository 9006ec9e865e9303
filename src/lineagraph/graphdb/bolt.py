"""A Neo4j server or cluster, or `lineagraph serve`, by URI."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import neo4j
import pandas as pd
from neo4j import exceptions, graph, spatial

from lineagraph.graphdb import schema, served
from lineagraph.graphdb.engine import Parameters, T, Transaction, to_frame
from lineagraph.model.cypher_text import result_columns
from lineagraph.model.errors import QueryError, QueryTimeout, ReadOnlyError, StoreError

_SECONDS_OF_RETRIES = 60
_FORBIDDEN = "Neo.ClientError.Security.Forbidden"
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


class BoltEngine:
    def __init__(self, uri: str) -> None:
        if "@" in uri:
            raise StoreError("Leave the login out of the URI: set NEO4J_USERNAME and NEO4J_PASSWORD.")
        self._uri = uri
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._writer = self._reader = _driver(uri, os.environ.get("NEO4J_USERNAME") or "neo4j")
        self._stopper: served.Stopper | None = None
        # Shared bookmarks make a cluster's readers wait for this process's own writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            with self._session(self._writer) as session:
                self.name = str(session.run("RETURN 1").consume().server.agent)
        except BaseException:
            self._writer.close()
            raise
        if served.is_served(self.name):
            self._reader, self._stopper = _driver(uri, served.READER), served.Stopper()

    def read(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        @neo4j.unit_of_work(timeout=timeout)
        def attempt(tx: neo4j.ManagedTransaction) -> pd.DataFrame:
            return _Transaction(tx, [], self._stopper).run(cypher, parameters)

        with self._session(self._reader, [cypher], timeout) as session:
            return session.execute_read(attempt)

    def check_read_only(self, cypher: str, parameters: Parameters) -> None:
        if self._reader is not self._writer:
            return  # the server holds this login to reading, and would run a schema command even under EXPLAIN
        prefix = _PLAN_PREFIX.match(cypher)
        with self._session(self._reader, [cypher]) as session:
            summary = session.run("EXPLAIN " + cypher[prefix.end() if prefix else 0 :], dict(parameters)).consume()
        if summary.query_type != "r" or _reaches_outside(summary.plan or {}):
            raise ReadOnlyError

    def write(self, work: Callable[[Transaction], T], timeout: float | None) -> T:
        statements: list[str] = []

        @neo4j.unit_of_work(timeout=timeout)
        def attempt(tx: neo4j.ManagedTransaction) -> T:
            return work(_Transaction(tx, statements, self._stopper))

        with self._session(self._writer, statements, timeout) as session:
            return session.execute_write(attempt)

    def run_for_user(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        # Never retried: a user's statement may not be safe to run twice.
        with self._session(self._writer, [cypher], timeout) as session:
            if self._stopper is None:
                return _collect(session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters)), cypher)
            # Without a transaction, a served graph would keep the first part of a statement that fails.
            with session.begin_transaction() as tx:
                return _Transaction(tx, [], self._stopper).run(cypher, parameters)

    def ensure_schema(self) -> None:
        indexes = self.read("SHOW INDEXES", {}, None).reindex(columns=["name", "owningConstraint"])
        existing = {*indexes["name"], *indexes["owningConstraint"]}
        missing = [statement for name, statement in schema.statements() if name not in existing]
        if missing:
            self.write(lambda tx: [tx.run(statement) for statement in missing], None)

    def close(self) -> None:
        for driver in {self._reader, self._writer}:
            driver.close()

    @contextmanager
    def _session(
        self, driver: neo4j.Driver, statements: list[str] | None = None, timeout: float | None = None
    ) -> Iterator[neo4j.Session]:
        """A session whose errors become ours. The last of `statements` is the one to blame."""
        try:
            with (
                self._stopper.watching(driver, timeout) if self._stopper else nullcontext(),
                driver.session(database=self._database, bookmark_manager=self._bookmarks) as session,
            ):
                try:
                    yield session
                except KeyboardInterrupt:
                    session.cancel()  # drops the connection, at which Neo4j stops the query
                    raise
        except exceptions.Neo4jError as error:
            if self._stopper and error.code == _FORBIDDEN:
                raise ReadOnlyError() if driver is self._reader else self._refusal(error) from None
            raise self._explain(error, statements) from None
        except (exceptions.DriverError, OSError, ValueError) as error:
            raise StoreError(
                f"Cannot reach {self._uri} ({str(error).splitlines()[0]}). Check that the server is running."
            ) from None

    def _refusal(self, error: exceptions.Neo4jError) -> StoreError:
        if "update security" in (error.message or ""):
            return StoreError(f"{self._uri} neither reads files nor manages users. Stop it, and use its folder.")
        return StoreError(f"{self._uri} is read-only. To change the graph, start it as `lineagraph serve --write`.")

    def _explain(self, error: exceptions.Neo4jError, statements: list[str] | None) -> Exception:
        code, message = error.code or "", error.message or ""
        if isinstance(error, exceptions.AuthError) or code.endswith(("RateLimit", "CredentialsExpired")):
            return StoreError(f"{self._uri} refused the login. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
        if code.endswith("DatabaseNotFound"):
            return StoreError(f"{self._uri} has no database {self._database!r}. Check NEO4J_DATABASE.")
        if "TransactionTimedOut" in code:
            return QueryTimeout()
        if code.endswith("AccessMode"):
            return ReadOnlyError()
        if statements and isinstance(error, exceptions.ClientError):
            return QueryError(message, statements[-1])
        return StoreError(f"{self._uri} failed: {message}")


def _driver(uri: str, user: str) -> neo4j.Driver:
    password = os.environ.get("NEO4J_PASSWORD")
    try:
        return neo4j.GraphDatabase.driver(
            uri,
            auth=(user, password) if password else None,
            connection_timeout=10,
            max_transaction_retry_time=_SECONDS_OF_RETRIES,
            warn_notification_severity="OFF",
            telemetry_disabled=True,
        )
    except (exceptions.ConfigurationError, ValueError):
        raise StoreError(f"{uri} is not a Bolt address. Use bolt://HOST:7687 or neo4j://HOST.") from None


@dataclass
class _Transaction:
    tx: neo4j.ManagedTransaction | neo4j.Transaction
    statements: list[str]
    stopper: served.Stopper | None

    def run(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        self.statements[:] = [cypher]
        sent = self.stopper.mark(cypher) if self.stopper else cypher
        return _collect(self.tx.run(sent, dict(parameters or {})), cypher)


def _reaches_outside(plan: dict[str, Any]) -> bool:
    operator = plan.get("operatorType", "").split("@")[0]
    if operator == "ProcedureCall" and not plan["args"]["Details"].startswith(_HARMLESS_PROCEDURES):
        return True
    return operator in ("LoadCSV", "TerminateTransactions") or any(map(_reaches_outside, plan.get("children", [])))


def _collect(result: neo4j.Result, cypher: str) -> pd.DataFrame:
    # A served graph does not name the columns of an empty result.
    return to_frame(result.keys() or result_columns(cypher), [tuple(map(_plain, record)) for record in result])


def _plain(value: Any) -> Any:
    """A value as the embedded engine gives it: a node is its properties, and a date is ISO text."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | bytes | bytearray):
        return [_plain(item) for item in value]
    if isinstance(value, spatial.Point):
        return {**dict(zip("xyz", value, strict=False)), "srid": value.srid}
    if isinstance(value, graph.Path):
        parts = {"nodes": list(value.nodes), "relationships": list(value.relationships), "length": len(value)}
        return {"_type": "path", **_plain(parts)}
    if isinstance(value, dict | graph.Entity):
        return {key: _plain(item) for key, item in value.items()}
    return value.iso_format() if hasattr(value, "iso_format") else value
