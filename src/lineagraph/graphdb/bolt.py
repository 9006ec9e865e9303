"""A Neo4j server or cluster, or any other Bolt server, by URI."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
import pandas as pd
from neo4j import exceptions, graph

from lineagraph.graphdb import schema
from lineagraph.graphdb.engine import Parameters, T, Transaction, to_frame
from lineagraph.model.errors import QueryError, QueryTimeout, ReadOnlyError, StoreError

_SECONDS_OF_RETRIES = 60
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
        user, password = os.environ.get("NEO4J_USERNAME") or "neo4j", os.environ.get("NEO4J_PASSWORD")
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password) if password else None,
                connection_timeout=10,
                max_transaction_retry_time=_SECONDS_OF_RETRIES,
                warn_notification_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError):
            raise StoreError(f"{uri} is not a Bolt address. Use bolt://HOST:7687 or neo4j://HOST.") from None
        # Shared bookmarks make a cluster's readers wait for this process's own writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        try:
            with self._session() as session:
                self.name = str(session.run("RETURN 1").consume().server.agent)
        except BaseException:
            self._driver.close()
            raise

    def read(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        @neo4j.unit_of_work(timeout=timeout)
        def attempt(tx: neo4j.ManagedTransaction) -> pd.DataFrame:
            return _collect(tx.run(cypher, dict(parameters)))

        with self._session([cypher]) as session:
            return session.execute_read(attempt)

    def check_read_only(self, cypher: str, parameters: Parameters) -> None:
        prefix = _PLAN_PREFIX.match(cypher)
        with self._session([cypher]) as session:
            summary = session.run("EXPLAIN " + cypher[prefix.end() if prefix else 0 :], dict(parameters)).consume()
        if summary.query_type != "r" or _reaches_outside(summary.plan or {}):
            raise ReadOnlyError

    def write(self, work: Callable[[Transaction], T], timeout: float | None) -> T:
        statements: list[str] = []

        @neo4j.unit_of_work(timeout=timeout)
        def attempt(tx: neo4j.ManagedTransaction) -> T:
            return work(_Transaction(tx, statements))

        with self._session(statements) as session:
            return session.execute_write(attempt)

    def run_for_user(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        # Never retried: a user's statement may not be safe to run twice.
        with self._session([cypher]) as session:
            return _collect(session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters)))

    def ensure_schema(self) -> None:
        existing = set(self.read("SHOW INDEXES", {}, None)["name"])
        missing = [statement for name, statement in schema.statements() if name not in existing]
        if missing:
            self.write(lambda tx: [tx.run(statement) for statement in missing], None)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self, statements: list[str] | None = None) -> Iterator[neo4j.Session]:
        """A session whose errors become ours. The last of `statements` is the one to blame."""
        try:
            with self._driver.session(database=self._database, bookmark_manager=self._bookmarks) as session:
                try:
                    yield session
                except KeyboardInterrupt:
                    session.cancel()  # drops the connection, at which the server stops the query
                    raise
        except exceptions.Neo4jError as error:
            raise self._explain(error, statements) from None
        except (exceptions.DriverError, OSError, ValueError) as error:
            raise StoreError(
                f"Cannot reach {self._uri} ({str(error).splitlines()[0]}). Check that the server is running."
            ) from None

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


class _Transaction:
    def __init__(self, tx: neo4j.ManagedTransaction, statements: list[str]) -> None:
        self._tx, self._statements = tx, statements

    def run(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        self._statements[:] = [cypher]
        return _collect(self._tx.run(cypher, dict(parameters or {})))


def _reaches_outside(plan: dict[str, Any]) -> bool:
    operator = plan.get("operatorType", "").split("@")[0]
    if operator == "ProcedureCall" and not plan["args"]["Details"].startswith(_HARMLESS_PROCEDURES):
        return True
    return operator in ("LoadCSV", "TerminateTransactions") or any(map(_reaches_outside, plan.get("children", [])))


def _collect(result: neo4j.Result) -> pd.DataFrame:
    return to_frame(result.keys(), [tuple(map(_plain, record)) for record in result])


def _plain(value: Any) -> Any:
    """A value as the embedded engine gives it: a node is its properties, and a date is ISO text."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, graph.Path):
        parts = {"nodes": list(value.nodes), "relationships": list(value.relationships), "length": len(value)}
        return {"_type": "path", **_plain(parts)}
    if isinstance(value, dict | graph.Entity):
        return {key: _plain(item) for key, item in value.items()}
    return value.iso_format() if hasattr(value, "iso_format") else value
