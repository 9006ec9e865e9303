"""The timing methods as plain loops that read like their definitions. The benchmark times these too."""

import itertools
import math

import numpy as np


def sublineages(paths, cycles, roots):
    """For each embryo and root, the cycles by position below the root."""
    timed = [
        {p: cycle for p, cycle in zip(paths, row, strict=True) if not math.isnan(cycle)} for row in cycles.tolist()
    ]
    return [[{p[len(root) :]: c for p, c in cells.items() if p.startswith(root)} for root in roots] for cells in timed]


def distance(a, b, fair=False):
    """The intersection distance, or with `fair` its root mean square. None with too few shared cells."""
    squares = [(cycle - b[position]) ** 2 for position, cycle in a.items() if position in b]
    if len(squares) < (5 if fair else 1):
        return None
    return math.sqrt(sum(squares) / (len(squares) if fair else 1))


def diameters(controls, fair):
    found = []
    for examples in zip(*controls, strict=True):
        spans = [d for a, b in itertools.combinations(examples, 2) if (d := distance(a, b, fair)) is not None]
        found.append(math.nan if not spans else np.quantile(spans, 0.95) if fair else max(spans))
    return found


def neighbors(tree, controls, diameters, fair):
    """For each fate, how many controls are near, and how many could be compared."""
    counts = []
    for fate, diameter in enumerate(diameters):
        spans = [d for control in controls if (d := distance(tree, control[fate], fair)) is not None]
        counts.append((0, 0) if math.isnan(diameter) else (sum(d <= diameter + 1e-9 for d in spans), len(spans)))
    return counts


def tally(embryos, controls, diameters, fair):
    """How many sublineages outside their own neighborhood have any, and all, neighbors of another fate."""
    with_any = with_all = 0
    for embryo in embryos:
        for origin, tree in enumerate(embryo):
            counts = neighbors(tree, controls, diameters, fair)
            if counts[origin][0] == 0 < counts[origin][1]:
                with_any += any(near for near, _ in counts)
                with_all += any(0 < near == compared for near, compared in counts)
    return with_any, with_all


def conflicts(lineages, first, second):
    count = 0
    for cell in range(len(lineages.paths)):
        for a, b in ((first, second), (second, first)):
            if lineages.divided[a, cell] and lineages.present[b, cell] and not lineages.divided[b, cell]:
                cycle, watched = lineages.cycle[a, cell], lineages.lifetime[b, cell]
                count += bool(lineages.died[b, cell] or (watched > 1.5 * cycle and watched > cycle + 15))
    return count
