"""Distances that need a common zero of time, which differs from pair to pair, so that no matrix product gives them."""

import numpy as np
from numpy.typing import NDArray

from lineagraph.analytics.kernels import kernel
from lineagraph.model.arrays import Floats, Indices, Mask

_MINUTES_SLACK = 1e-6


@kernel(fastmath={"reassoc"})
def synchronized_sums(
    rows: Indices,
    present: Mask,
    excluded: Mask,
    birth: Floats,
    values: Floats,
    known_at: Floats,
    landmarks: Floats,
    ends: Floats,
    shift: bool,
) -> tuple[NDArray[np.float32], NDArray[np.float32], Floats, Floats]:
    """Tree edit distance, shared cells, and the squared intersection and union distances, from `rows` to all.

    A pair's zero is the first of the `landmarks` that both have. Both embryos are cut at the earlier of their
    `ends`, counted from that zero, and with `shift` their values count from it too. A pair without a zero gets a
    tree edit distance alone: its limits are NaN, which no birth exceeds and no value meets.
    """
    shape = len(rows), len(values)
    tree_edit, shared = np.empty(shape, np.float32), np.empty(shape, np.float32)
    intersection, union = np.empty(shape), np.empty(shape)
    for b in range(len(values)):
        for row, a in enumerate(rows):
            zero_a = zero_b = np.nan
            for cell in range(landmarks.shape[1]):
                if not (np.isnan(landmarks[a, cell]) or np.isnan(landmarks[b, cell])):
                    zero_a, zero_b = landmarks[a, cell], landmarks[b, cell]
                    break
            window = min(ends[a] - zero_a, ends[b] - zero_b) + _MINUTES_SLACK
            end_a, end_b = zero_a + window, zero_b + window
            shift_a, shift_b = (zero_a, zero_b) if shift else (0.0, 0.0)

            # No branches, so that the loop compiles to vector instructions.
            unmatched = in_both = in_either = 0
            over_both = over_either = 0.0
            for cell in range(values.shape[1]):
                counts = not (excluded[a, cell] | excluded[b, cell])
                seen_a = present[a, cell] & (not birth[a, cell] > end_a)
                seen_b = present[b, cell] & (not birth[b, cell] > end_b)
                x, y = values[a, cell], values[b, cell]
                has_a = counts & (known_at[a, cell] <= end_a) & (x == x)
                has_b = counts & (known_at[b, cell] <= end_b) & (y == y)
                square = ((x - shift_a if has_a else 0.0) - (y - shift_b if has_b else 0.0)) ** 2
                unmatched += counts & (seen_a ^ seen_b)
                in_both += has_a & has_b
                in_either += has_a | has_b
                over_both += square if has_a & has_b else 0.0
                over_either += square
            tree_edit[row, b], shared[row, b] = unmatched, in_both
            intersection[row, b], union[row, b] = over_both, over_either if in_either else np.nan
    return tree_edit, shared, intersection, union
