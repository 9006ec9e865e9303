"""The named controls by which an embryo's cells are named, or its names checked."""

from collections.abc import Iterator, Sequence
from itertools import islice

import pandas as pd

from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.pedigrees import Pedigree, pedigree
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.links import linked_by_name
from lineagraph.queries.lineage.controls import controls_named
from lineagraph.queries.lineage.lookup import matching_embryos
from lineagraph.queries.lineage.tracks import pull_tracks

_MOST, _ENOUGH = 12, 3


class NamedControls:
    """Those that `names` gives, as `--controls` does, or else all controls. Each is read when it is first needed."""

    def __init__(self, store: Store, names: Sequence[str], datasets: Sequence[str]) -> None:
        self._store, self._are_chosen, self._read = store, bool(names), dict[str, Pedigree]()
        chosen = [controls_named(store, name, list(datasets)) for name in names]
        found = pd.concat(chosen or [matching_embryos(store, atlas_too=True, having=["control"])])
        sizes = store.ask("named_embryo_sizes")
        self._candidates = sizes[sizes["embryo"].isin(found["embryo"])]

    def pedigree(self, embryo: str) -> Pedigree:
        """Any embryo's named cells."""
        return self._read.get(embryo) or pedigree(linked_by_name(pull_tracks(self._store, embryo)))

    def of(self, embryo: str, dataset: str) -> ControlSet:
        """The furthest traced of its own data set, or if those are too few, of any. Embryos that were themselves
        named from controls come last, so that no error feeds on itself."""
        others = self._candidates[self._candidates["embryo"] != embryo]
        is_first_hand = ~others["was_named"].astype(bool)
        is_own = (others["dataset"] == dataset) | self._are_chosen
        found: list[Pedigree] = []
        for group in (is_first_hand & is_own, is_first_hand & ~is_own, ~is_first_hand):
            if len(found) < _ENOUGH:
                found += islice(self._usable(others["embryo"][group]), _MOST - len(found))
        if not found:
            raise UsageError(
                f"There is no named control to compare {embryo} with. Load wild types with Sulston names and positions "
                "from the eight-cell stage or earlier, as `lineagraph atlas` does, or name others with --controls."
            )
        return ControlSet.of(found)

    def _usable(self, embryos: "pd.Series[str]") -> Iterator[Pedigree]:
        for embryo in embryos:
            self._read[embryo] = control = self.pedigree(embryo)
            if control.handedness:
                yield control
