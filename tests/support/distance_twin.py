"""The distances as their definitions read, on dictionaries from a cell's path to its value or None."""

import math


def twin_distances(a, b):
    valued_a = {path for path in a if a[path] is not None}
    valued_b = {path for path in b if b[path] is not None}
    shared, either = valued_a & valued_b, valued_a | valued_b
    intersection = math.sqrt(sum((a[path] - b[path]) ** 2 for path in shared))
    union = math.sqrt(sum(((a.get(path) or 0) - (b.get(path) or 0)) ** 2 for path in either))
    return {
        "tree_edit": len(a.keys() ^ b.keys()),
        "shared_cells": len(shared),
        "branch_intersection": intersection if shared else math.nan,
        "branch_union": union if either else math.nan,
        "branch_rms": intersection / math.sqrt(len(shared)) if shared else math.nan,
    }
