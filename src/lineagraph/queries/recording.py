"""A graph that remembers the Cypher it was asked, so that a page can show where its numbers came from."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import pandas as pd

from lineagraph.graphdb.engines.interface import Parameters
from lineagraph.graphdb.store import Store, View

T = TypeVar("T")
Asked = list[tuple[str, Parameters]]


class Recorder(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.inputs: set[str] = set()  # the stored results that were chosen, each by its `output_of`
        self._asked: Asked = []
        self._pulled: dict[Callable[..., Any], tuple[Any, Asked]] = {}

    def read(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        self.record(cypher, parameters or {})
        return self._store.read(cypher, parameters)

    def record(self, cypher: str, parameters: Parameters) -> None:
        self._asked.append((cypher, parameters))

    def once(self, pull: Callable[["Recorder"], T]) -> T:
        """`pull(self)`, which reads the graph the first time only, though its statements are recorded each time."""
        if pull in self._pulled:
            self._asked += self._pulled[pull][1]
        else:
            first = len(self._asked)
            self._pulled[pull] = pull(self), self._asked[first:]
        return cast(T, self._pulled[pull][0])

    def take(self) -> Asked:
        """The statements since the last `take`, with their parameters."""
        asked, self._asked = self._asked, []
        return asked
