"""Starts and stops the explorer, and opens it in a browser."""

import gc
import html
import os
import secrets
import socket
import sys
import tempfile
import time
import webbrowser
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import uvicorn

from lineagraph.explorer.access import Access
from lineagraph.explorer.app import Explorer
from lineagraph.explorer.guard import Guard
from lineagraph.graphdb.engines.holder import LOOPBACK
from lineagraph.graphdb.engines.jvm import meanwhile
from lineagraph.model.errors import UsageError

_USUAL_PORT = 7480
_LONGEST_ADDRESS = 2**20  # which holds a query
_SECONDS_FOR_THE_FIRST_PAGE, _SECONDS_TO_STOP = 10, 2


@contextmanager
def exploring(location: str | Path, *, port: int | None = None, write: bool = False) -> Iterator[str]:
    """Serve the pages for the length of the block, and give the address that lets a browser in."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body would wait for 40 ms
        port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        access = stack.enter_context(closing(Access(str(location), write=write)))
        explorer = Explorer(access)
        settings = uvicorn.Config(
            Guard(explorer.app, token, port),
            http="h11",
            loop="asyncio",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            access_log=False,  # which would hold the token
            log_config=None,
            server_header=False,
            h11_max_incomplete_event_size=_LONGEST_ADDRESS,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        server = uvicorn.Server(settings)
        served = meanwhile(lambda: server.run([listener]))
        stack.callback(wait, [served], 2 * _SECONDS_TO_STOP)
        stack.callback(setattr, server, "should_exit", True)
        stack.callback(wait, warming := [meanwhile(explorer.open_home)], _SECONDS_TO_STOP)
        stack.callback(explorer.close)
        wait(warming, _SECONDS_FOR_THE_FIRST_PAGE)
        gc.freeze()  # or each full collection would go through all the names, and hold up a page
        stack.callback(gc.unfreeze)
        warming.append(meanwhile(explorer.warm_up))
        while not server.started and not served.done():
            time.sleep(0.01)
        if served.done():
            served.result()
        yield f"http://{LOOPBACK}:{port}/?token={token}"


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, _USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise UsageError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None


@contextmanager
def showing(address: str) -> Iterator[None]:
    """By way of a private file, since other users can read a browser's command line."""
    with tempfile.TemporaryDirectory(prefix="lineagraph-explore-") as folder:
        page = Path(folder) / "open.html"
        page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">', encoding="utf-8")
        # Without a screen, a text browser would take over the terminal.
        if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            meanwhile(lambda: webbrowser.open(page.as_uri()))
        yield
