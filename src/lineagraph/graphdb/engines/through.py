"""A folder that `lineagraph serve` has, reached through that server with its owner's key."""

from pathlib import Path
from typing import Any

import neo4j
from neo4j import exceptions
from neo4j.auth_management import AuthManager

from lineagraph.graphdb.engines.bolt import BoltEngine, new_driver
from lineagraph.graphdb.engines.folder import DATABASE_NAME
from lineagraph.graphdb.engines.holder import LOOPBACK, is_suspended, who_has
from lineagraph.graphdb.engines.keys import OWNER, OWNER_READER, Key
from lineagraph.model.errors import StoreError


class ThroughServer(BoltEngine):
    """It takes nothing from NEO4J_* variables, and its messages name the folder."""

    def __init__(self, folder: Path, key: Key) -> None:
        self._folder, self._key = folder.absolute(), key
        super().__init__(f"The server of {folder} (process {key.process})")

    def _connect(self) -> None:
        self.name, self._database = "ArcadeDB (served)", DATABASE_NAME
        self._writer = self._driver(OWNER)
        self._use_served(self._driver(OWNER_READER))

    def _driver(self, user: str) -> neo4j.Driver:
        uri = f"bolt://{LOOPBACK}:{self._key.port}"
        return new_driver(uri, _Login(self, user, self._key.secret), resolver=self._before_connecting)

    def _before_connecting(self, address: neo4j.Address) -> list[neo4j.Address]:
        self.require_server()
        return [address]

    def _call(self, *arguments: Any, **settings: Any) -> Any:
        if is_suspended(self._key.process):  # which would take the statement, and never answer
            raise StoreError(who_has(self._folder))
        return super()._call(*arguments, **settings)

    def is_cut_off(self) -> bool:
        return self._lifetime.is_open and not self._key.is_valid

    def require_server(self) -> None:
        if not self._key.is_valid:
            raise self._stopped()

    def require_writable(self) -> None:
        if not self._key.write:
            raise self._read_only()

    def _stopped(self) -> StoreError:
        return StoreError(
            f"{self._server} stopped in the middle of this step, which was written whole or not at all. Run it again."
        )

    def _explain(self, error: exceptions.Neo4jError, cypher: str | None) -> Exception:
        return super()._explain(error, cypher) if self._key.is_valid else self._stopped()

    def _unreachable(self, error: exceptions.DriverError) -> StoreError:
        return super()._unreachable(error) if self._key.is_valid else self._stopped()


class _Login(AuthManager):
    """The driver asks for it once it has connected. If the server still listens then, the connection is to it."""

    def __init__(self, engine: ThroughServer, user: str, secret: str) -> None:
        self._engine, self._login = engine, neo4j.basic_auth(user, secret)

    def get_auth(self) -> neo4j.Auth:
        self._engine.require_server()
        return self._login

    def handle_security_exception(self, auth: Any, error: exceptions.Neo4jError) -> bool:
        return False
