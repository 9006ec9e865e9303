"""`serve`: the embedded graph over Bolt, for several people and any Neo4j client."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from lineagraph.graphdb.engines.folder import is_read_only, is_store, reading, writable_copy
from lineagraph.graphdb.engines.server import USER, reserving, serving
from lineagraph.graphdb.results.freshness import checked_runs
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import ClientsWrite, Option, Port
from lineagraph.workflows.jobs import job

_SHORTEST_PASSWORD = 8


@dataclass(frozen=True)
class Server:
    """Where a graph is served, and how to log in. A read-only graph's `folder` is a temporary copy."""

    uri: str
    user: str
    password: str = field(repr=False)
    folder: Path = field(repr=False)


@job(returns="A context manager, which gives the server's uri, user and password.", example='"lab.db", port=0')
@contextmanager
def serve(
    folder: Annotated[Path | str, Option("The folder of an embedded graph, which must not be open.")],
    *,
    port: Port = 7687,
    write: ClientsWrite = False,
    password: Annotated[str | None, Option("Default: NEO4J_PASSWORD, or else a new random one.")] = None,
) -> Iterator[Server]:
    """Serve a graph to Neo4j clients on 127.0.0.1 for the length of a `with` block.

    Meanwhile this user's commands and graphs that are given the folder go through it by themselves.
    """
    if "://" in str(folder):
        raise UsageError(f"{folder} is a server already. Give --graph the folder of an embedded graph.")
    folder = Path(folder).expanduser()
    password = password or os.environ.get("NEO4J_PASSWORD") or secrets.token_hex(12)
    if len(password) < _SHORTEST_PASSWORD:
        raise UsageError(f"NEO4J_PASSWORD needs {_SHORTEST_PASSWORD} characters or more. Unset it to get a random one.")
    if not write and not is_store(folder):
        raise UsageError(f"There is no graph in {folder}. Run `lineagraph load` first, or serve it with --write.")
    if write and is_read_only(folder):
        with reading(folder):  # names its holder, if it has one
            raise UsageError(f"The graph in {folder} is read-only. Serve it without --write, or copy it first.")
    with ExitStack() as stack:
        served = stack.enter_context(writable_copy(folder)) if is_read_only(folder) else folder
        reserved = stack.enter_context(reserving(served))
        with Store(served, held=True) as store:  # checks the format, and creates the graph if need be
            store.engine.ensure_schema()
            checked_runs(store)  # clients read `stale` as it is stored
            if write:
                store.write(lambda _: None)  # makes the Meta node of a new graph
        yield Server(
            stack.enter_context(serving(reserved, port, password, write=write)), USER, password, reserved.folder
        )
