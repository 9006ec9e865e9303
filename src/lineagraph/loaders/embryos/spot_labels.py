"""The labels on a cell's spots, and which of them is the cell's own."""

from collections import Counter, defaultdict

from lineagraph.loaders.embryos.linked_cells import CellLinks
from lineagraph.loaders.embryos.sightings import tidy_name
from lineagraph.model.arrays import Indices
from lineagraph.model.names import path_of


def labels_in_time(labels: list[str], cell_of_row: Indices) -> dict[int, list[int]]:
    """The rows with a label, by cell."""
    rows = defaultdict[int, list[int]](list)
    for row, cell in enumerate(cell_of_row.tolist()):
        if labels[row]:
            rows[cell].append(row)
    return rows


def choose_labels(linked: CellLinks, labels: list[str], cell_of_row: Indices) -> None:
    """A cell's own label is the commonest on its spots, other than those that it only keeps from its mother.

    The spots are in the order of time.
    """
    labels = _without_numbering(labels, cell_of_row)
    rows, handed_down = labels_in_time(labels, cell_of_row), dict[int, set[str]]()
    for cell in linked.downward() if rows else ():
        inherited = handed_down.get(linked.mothers[cell], set())
        counts = Counter(labels[row] for row in rows.get(cell, ()))
        own = [label for label, _ in counts.most_common() if tidy_name(label) not in inherited]
        worms = [label for label in own if path_of(label) is not None]
        linked.labels[cell] = next(iter(worms or own), "")
        handed_down[cell] = ({tidy_name(label) for label in counts} & inherited) | {tidy_name(linked.labels[cell])}
        if others := [label for label in worms if path_of(label) != path_of(worms[0])]:
            linked.doubt(cell, "name", f"is also labeled {others[0][:50]} in some frames")


def _without_numbering(labels: list[str], cell_of_row: Indices) -> list[str]:
    """Numbers that change within most cells count the spots, as a segmentation's labels do, and name no cell."""
    numbered = {(cell, label) for cell, label in zip(cell_of_row.tolist(), labels, strict=True) if label.isdigit()}
    counts = Counter(cell for cell, _ in numbered)
    if 2 * sum(count > 1 for count in counts.values()) <= len(counts):
        return labels
    return ["" if label.isdigit() else label for label in labels]
