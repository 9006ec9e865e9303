"""Which pathways a clade's genes fall in, with a cluster of related genes counted once."""

from dataclasses import dataclass

import numpy as np
import scipy

from lineagraph.analytics.genes.enrichment import false_discovery_rates
from lineagraph.model.arrays import Floats, Ints, Mask

CLUSTER_GAP = 100_000
FEWEST_LOCI = 3


@dataclass(frozen=True)
class Loci:
    """Each gene's place on one axis, and the bounds of the peaks that cover it there."""

    starts: Ints
    ends: Ints


@dataclass(frozen=True)
class Enrichment:
    """By pathway. `hits` and `sizes` count loci, and `p` and `q` are NaN for one that is too small to test."""

    hits: Floats
    sizes: Floats
    expected: Floats
    p: Floats
    q: Floats


class GeneSets:
    """`pathways` and `genes` pair their numbers. A pathway's genes that share a peak or lie close form one locus."""

    def __init__(self, pathways: Ints, genes: Ints, count: int, loci: Loci | None) -> None:
        order = np.lexsort((genes if loci is None else loci.starts[genes], pathways))
        self.pathways, self.genes, self._count = pathways[order], genes[order], count
        is_new = np.ones(len(order), dtype=bool)
        if loci is not None:
            is_new[1:] = loci.starts[self.genes[1:]] - loci.ends[self.genes[:-1]] > CLUSTER_GAP
            is_new[1:] |= self.pathways[1:] != self.pathways[:-1]
        self._locus, self._pathway_of_locus = is_new.cumsum() - 1, self.pathways[is_new]

    def members(self, pathway: int) -> Ints:
        first, last = np.searchsorted(self.pathways, [pathway, pathway + 1])
        return self.genes[first:last]

    def enrichment(self, marked: Mask, background: Mask) -> Enrichment:
        """The hypergeometric tail. A locus counts with the share of its genes that are marked. Sums round down."""
        loci = len(self._pathway_of_locus)
        tested, found = (np.bincount(self._locus[mask[self.genes]], minlength=loci) for mask in (background, marked))
        sizes = np.bincount(self._pathway_of_locus[tested > 0], minlength=self._count)
        hits = np.bincount(self._pathway_of_locus, found / np.maximum(tested, 1), self._count).astype(float)
        whole, chosen, total = np.floor(hits + 1e-9).astype(np.int64), int(marked.sum()), int(background.sum())
        p = np.where(sizes >= FEWEST_LOCI, 1.0, np.nan)
        asked = (sizes >= FEWEST_LOCI) & (whole > 0)
        p[asked] = _tails(whole[asked], sizes[asked], chosen, total)
        return Enrichment(hits, sizes.astype(float), sizes * chosen / max(total, 1), p, false_discovery_rates(p))


def _tails(hits: Ints, sizes: Ints, chosen: int, total: int) -> Floats:
    """Summed from a table of factorials, since scipy's own tail takes a millisecond a value for large sets."""
    logs = scipy.special.gammaln(np.arange(total + 1) + 1)
    counts = np.minimum(sizes, chosen) - hits + 1
    firsts = counts.cumsum() - counts
    k, n = np.repeat(hits - firsts, counts) + np.arange(counts.sum()), np.repeat(sizes, counts)
    rest = total - chosen - n + k
    ways = logs[chosen] + logs[total - chosen] + logs[n] + logs[total - n] - logs[total]
    terms = np.exp(ways - logs[k] - logs[chosen - k] - logs[n - k] - logs[rest.clip(0)]) * (rest >= 0)
    return np.minimum(np.add.reduceat(terms, firsts), 1) if len(firsts) else np.zeros(0)
