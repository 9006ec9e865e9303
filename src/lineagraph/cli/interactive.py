"""The commands that last until the user ends them, and so have a form of their own in Python."""

import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Annotated

from lineagraph.cli.printing import show
from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.options import ClientsWrite, Format, Option, Port, Timeout, Write
from lineagraph.model.wording import log
from lineagraph.workflows.curation import query as asking
from lineagraph.workflows.jobs import job


@job("query", opens_unless=("list_names", "show_cypher"))
def query(
    location: str,
    text: Annotated[str | None, Option("A named query, or Cypher.", "NAME|CYPHER")] = None,
    *,
    parameters: Annotated[Sequence[str], Option("A parameter.", "KEY=VALUE", "--param -p")] = (),
    write: Write = False,
    timeout: Timeout = None,
    list_names: Annotated[bool, Option("List the named queries.", flags="--list")] = False,
    show_cypher: Annotated[bool, Option("Print a named query's Cypher instead.", flags="--show")] = False,
    format: Format = "table",
) -> None:
    """Run a named query or any Cypher. With neither, start a shell."""
    if list_names:
        return show(asking.list_queries(), format)
    if show_cypher:
        return print(asking.query_text(text or ""), end="")
    values = asking.parse_parameters(text, parameters)
    with Store(location, create=write) as store:
        if text is not None:
            return show(asking.query(store, text, values, write=write, timeout=timeout), format, whole=True)
        from lineagraph.cli.shell import Shell

        shell = Shell(store, values, write, timeout, format)
        return shell.converse() if sys.stdin.isatty() else shell.run_script()


@job("serve")
def serve(location: str, *, port: Port = 7687, write: ClientsWrite = False) -> None:
    """Open the embedded graph to Neo4j clients on 127.0.0.1, until Ctrl-C.

    Your own commands and notebooks on the folder go through it by themselves. For other clients, the user is neo4j.
    The password is NEO4J_PASSWORD, or else a random one that is shown once.
    """
    from lineagraph.workflows.curation.serve import serve

    wait = _until_a_signal()
    with serve(location, port=port, write=write) as server:
        log.info("Serving the graph %s. Ctrl-C stops it.", "for reading and writing" if write else "read-only")
        shown = "the one in NEO4J_PASSWORD" if os.environ.get("NEO4J_PASSWORD") else server.password
        print(f"URI: {server.uri}\nUser: {server.user}\nPassword: {shown}", flush=True)
        wait()
    log.info("Stopped.")


@job("explore")
def explore(
    location: str,
    *,
    port: Annotated[
        int | None, Option("0 picks a free one. Default: 7480, or a free one if that is taken.", least=0, most=65535)
    ] = None,
    browser: Annotated[bool, Option("Open the address in your browser.")] = True,
    write: Annotated[bool, Option("Let its pages write: notes, corrections, claims, Cypher and `refresh`.")] = False,
) -> None:
    """Explore the graph in a browser, on 127.0.0.1, until Ctrl-C.

    It prints an address with a secret token, which lets in any browser that has it. Meanwhile your own commands and
    notebooks on the folder go through it by themselves, and may write even without --write.
    """
    from lineagraph.explorer.running import exploring, showing

    wait = _until_a_signal()
    with exploring(location, port=port, write=write) as address, showing(address) if browser else nullcontext():
        log.info("The explorer is open %s. Ctrl-C stops it.", "for reading and writing" if write else "read-only")
        print(address, flush=True)
        wait()
    log.info("Stopped.")


def _until_a_signal() -> Callable[[], None]:
    """A wait that a signal ends. From now on signals are only noted, so that a second cannot cut the shutdown short."""
    received: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
            signal.signal(getattr(signal, name), lambda number, _: received.append(number))

    def wait() -> None:
        while not received:
            time.sleep(0.1)

    return wait
