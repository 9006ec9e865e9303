"""The lines of a dendrogram."""

from lineagraph.model.arrays import Floats


def dendrogram_lines(merges: Floats) -> list[list[tuple[float, float]]]:
    """A bracket of (leaf, height) points for each row of left, right and height. Leaves are numbered as they lie."""
    tops = [(float(leaf), 0.0) for leaf in range(len(merges) + 1)]
    links = []
    for left, right, height in merges:
        a, b = tops[int(left)], tops[int(right)]
        links.append([a, (a[0], height), (b[0], height), b])
        tops.append(((a[0] + b[0]) / 2, height))
    return links
