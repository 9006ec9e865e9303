"""An embedded graph, opened to other processes over Bolt."""

import json
import secrets
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lineagraph.graphdb.engines import damage
from lineagraph.graphdb.engines.bolt import SERVED_READER
from lineagraph.graphdb.engines.folder import DATABASE_NAME, writing
from lineagraph.graphdb.engines.holder import LOOPBACK, Holder, leave_note
from lineagraph.graphdb.engines.interface import META
from lineagraph.graphdb.engines.java_parameters import for_java
from lineagraph.graphdb.engines.jvm import DaemonThread, java_class
from lineagraph.graphdb.engines.keys import OWNER, OWNER_READER, Keeper
from lineagraph.graphdb.engines.served_dialect import adapt_clients
from lineagraph.graphdb.engines.served_memory import guarding_memory
from lineagraph.graphdb.engines.stopper import MARK
from lineagraph.model.errors import StoreError

USER = "neo4j"
_LARGEST_MESSAGE = 256 * 2**20
_SECONDS_TO_HANG_UP = 5.0


@dataclass(frozen=True)
class Reservation:
    """A folder that is held for a server. Its owner's commands wait until it is served, or free again."""

    folder: Path
    holder: Holder
    keeper: Keeper


@contextmanager
def reserving(folder: Path) -> Iterator[Reservation]:
    with writing(folder) as holder:
        try:
            keeper = Keeper(folder)
        except OSError as error:
            raise StoreError(f"Cannot serve {folder} without a temporary file: {error.strerror}. Set TMPDIR.") from None
        with closing(keeper):
            leave_note(folder, holder := replace(holder, key=str(keeper.file)))
            yield Reservation(folder.absolute(), holder, keeper)  # the program may change its directory


@contextmanager
def serving(reserved: Reservation, port: int, password: str, *, write: bool) -> Iterator[str]:
    """Serve the graph for the length of the block, and give its URI. Port 0 picks a free one."""
    folder, port, secret = reserved.folder, _claim(port), secrets.token_urlsafe(32)
    with ExitStack() as resources:
        resources.callback(damage.note_sizes, folder / DATABASE_NAME)
        # Logins live here and not in the store, so that none outlasts the server.
        home = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="lineagraph-serve-")))
        _write_permissions(home / "config", write)
        resources.callback((folder / ".instance.id").unlink, missing_ok=True)
        server = java_class("com.arcadedb.server.ArcadeDBServer")(_configuration(home, folder, port))
        resources.callback(server.stop)
        once_alone = resources.enter_context(ExitStack())
        resources.callback(_hang_up, server)
        starter = DaemonThread()
        resources.callback(starter.stop)
        try:
            # The server's threads are daemons like the one that starts them, so no client keeps the process alive.
            starter.submit(server.start).result()
            # The engine insists on starting an HTTP API of its own, which no Neo4j client speaks.
            server.getHttpServer().stopService()
            database = server.getDatabase(DATABASE_NAME).getEmbedded()
            adapter = adapt_clients(database, token := secrets.token_hex(8) if write else None)
            if token:  # which casts doubt on every result, unless it is taken back
                _move_position(database, None, token)
                once_alone.callback(lambda: _move_position(database, token, None) if adapter.token else None)
            _add_logins(server.getSecurity(), USER, SERVED_READER, password)
            _add_logins(server.getSecurity(), OWNER, OWNER_READER, secret)
        except java_class("java.lang.Throwable") as error:
            cause = error
            while cause.getCause() is not None:
                cause = cause.getCause()
            raise StoreError(f"Cannot serve {folder} on port {port}: {cause.getMessage() or cause}.") from None
        resources.enter_context(guarding_memory(server))
        leave_note(folder, replace(reserved.holder, port=port))
        resources.callback(leave_note, folder, reserved.holder)
        with reserved.keeper.offering(port, write, secret):
            yield f"bolt://{LOOPBACK}:{port}"


def _move_position(database: Any, old: str | None, new: str | None) -> None:
    """Set `Meta.seen`, unless a write has not been taken note of yet."""
    cypher = f"{MARK}*/ MATCH {META} WHERE coalesce(m.seen, '') = coalesce($old, '') SET m.seen = $new"
    database.begin()
    try:
        database.command("opencypher", cypher, for_java({"old": old, "new": new}, exactly=False)()).close()
        database.commit()
    finally:
        database.rollbackAllNested()


def _hang_up(server: Any) -> None:
    """End every client's query, transaction and connection, which stopping the server alone would leave open."""
    for plugin in server.getPlugins():
        plugin.stopService()
    threads = java_class("java.lang.Thread").getAllStackTraces().keySet()
    connection = java_class("com.arcadedb.bolt.BoltNetworkExecutor")
    clients = [each for each in threads if isinstance(each, connection) and _private(each, "server") == server]
    for client in clients:
        _private(client, "socket").close()
    give_up = time.monotonic() + _SECONDS_TO_HANG_UP
    while any(client.isAlive() for client in clients) and time.monotonic() < give_up:
        for query in server.getRunningQueries().getRunning():
            query.terminate("the server's end")
        time.sleep(0.05)


def _private(owner: Any, name: str) -> Any:
    """A field that the engine, whose version is pinned, gives no other way to."""
    field = owner.getClass().getDeclaredField(name)
    field.setAccessible(True)
    return field.get(owner)


def _claim(port: int) -> int:
    try:
        with socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise StoreError(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from None


def _write_permissions(folder: Path, write: bool) -> None:
    """A group for each login. Even a writer may not manage users or settings, which would let it read files."""
    reading = {"access": [], "types": {"*": {"access": ["readRecord"]}}, "resultSetLimit": -1, "readTimeout": -1}
    changes = ["readRecord", "createRecord", "updateRecord", "deleteRecord"]
    writing = reading | {"access": ["updateSchema"], "types": {"*": {"access": changes}}}
    groups = {USER: writing if write else reading, SERVED_READER: reading}
    folder.mkdir()
    permissions = {"databases": {DATABASE_NAME: {"groups": groups}}, "version": 2}
    (folder / "server-groups.json").write_text(json.dumps(permissions), encoding="utf-8")


def _configuration(home: Path, folder: Path, port: int) -> Any:
    settings = {
        "server.rootPath": home,
        "server.logsDirectory": home / "log",
        "server.databaseDirectory": folder.resolve(),
        "server.databaseLoadAtStartup": "false",
        "server.rootPassword": secrets.token_urlsafe(32),  # required, and told to nobody
        "server.healthCheck.enabled": "false",
        "server.httpIncomingHost": LOOPBACK,
        "server.httpIncomingPort": _claim(0),
        "server.plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
        "serverMetrics": "false",
        "bolt.host": LOOPBACK,
        "bolt.port": port,
        "bolt.defaultDatabase": DATABASE_NAME,
        "bolt.maxMessageSize": _LARGEST_MESSAGE,
        "bolt.packstream.maxValueLength": _LARGEST_MESSAGE,
        "bolt.packstream.maxElements": _LARGEST_MESSAGE // 8,
    }
    configuration = java_class("com.arcadedb.ContextConfiguration")()
    for name, value in settings.items():
        configuration.setValue(f"arcadedb.{name}", str(value))
    return configuration


def _add_logins(security: Any, writer: str, reader: str, password: str) -> None:
    encoded = str(security.encodePassword(password))
    for name, group in ((writer, USER), (reader, SERVED_READER)):
        user = {"name": name, "password": encoded, "databases": {DATABASE_NAME: [group]}}
        security.createUser(java_class("com.arcadedb.serializer.json.JSONObject")(json.dumps(user)))
