"""Gives other clients of a served graph the rewrites and refusals that `query` has, and notices their writes."""

from typing import Any

from lineagraph.graphdb.engines import dialect
from lineagraph.graphdb.engines.bolt import SERVED_POSITION
from lineagraph.graphdb.engines.embedded import WRAPPERS
from lineagraph.graphdb.engines.jvm import java_class
from lineagraph.graphdb.engines.stopper import MARK
from lineagraph.model.errors import QueryError


def adapt_clients(database: Any, token: str | None) -> "Adapter":
    import jpype

    adapter = Adapter(database.getQueryEngine("opencypher"), token)
    database.registerReusableQueryEngine(jpype.JProxy("com.arcadedb.query.QueryEngine", inst=adapter))
    return adapter


class Adapter:
    """Stands before the engine. lineagraph's statements pass as they are, since it adapts its users' itself.

    `token` is the graph's position for as long as only lineagraph, which notes what it changes, has written.
    """

    def __init__(self, engine: Any, token: str | None) -> None:
        self._engine, self.token = engine, token

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)

    def query(self, cypher: Any, *rest: Any) -> Any:
        if (text := str(cypher)).startswith(SERVED_POSITION) and MARK in text and self.token:
            text = text.replace("null", f"'{self.token}'", 1)
        return self._run(self._engine.query, text, rest)

    def command(self, cypher: Any, *rest: Any) -> Any:
        if MARK not in (text := str(cypher)):
            self.token = None
        return self._run(self._engine.command, text, rest)

    def _run(self, run: Any, cypher: str, rest: tuple[Any, ...]) -> Any:
        failure = java_class("com.arcadedb.exception.CommandExecutionException")
        try:
            if MARK not in cypher:
                dialect.require_safe_index(cypher, lambda search: bool(self._engine.query(search, rest[0]).hasNext()))
                cypher = dialect.adapted(cypher)
            return run(cypher, *rest)
        except QueryError as refusal:
            raise java_class("com.arcadedb.exception.CommandParsingException")(refusal.problem) from None
        except failure as error:
            # Clients are sent only the outermost message, which may only repeat the statement.
            cause = error
            while cause.getCause() is not None and str(cause.getMessage()).startswith(WRAPPERS):
                cause = cause.getCause()
            raise failure(str(cause.getMessage() or cause), error) from None
