"""Whether labels are Sulston's names. Where those give the tree, a table that says otherwise is refused."""

import re
from collections.abc import Iterable

from lineagraph.loaders.embryos.track_columns import PARENT_COLUMNS
from lineagraph.loaders.tables.labels import drop_summary_rows, is_placeholder, is_summary, near_miss
from lineagraph.loaders.tables.reader import Table
from lineagraph.model.names import name_of, path_of, sister_of
from lineagraph.model.species import WORM, known_species

_TRACKERS_NAME = re.compile(r"(?i)nuc|polar|pb|nill|track|spot|id[\W_]?\d|cell|un(known|named)|[-+\d._]*$")
# Other animals have an AB, a D or a P2, and a Cap or an Ear may be just that.
_ONLY_IN_WORMS = re.compile(
    r"(?i:EMS|AB[. ]?[ap]([lr][aplrdv]*)?|MS[. ]?[ap][aplrdv]*)|[CDE][. ]?[aplr][ap]{2}[aplrdv]*"
)
_KIN = re.compile(r"(?i)caenorhabditis|elegans|briggsae|remanei|brenneri")
_BY_LINKS = "Cells with other names need links: give a table with a frame and a parent column."
_ID_COLUMNS = ("id", "cell_id", "node_id", "spot_id", "track_id")


def is_worm(species: str | None) -> bool | None:
    """Whether its cells have Sulston's names, as those of the worm's close kin do. None if no species is given."""
    return (known_species(species) == WORM or _KIN.search(species) is not None) if species else None


def nearly_worm(species: str) -> str | None:
    """The problem with a species that looks like a slip for the worm, which would cost its cells their names."""
    if not is_worm(species) and (meant := near_miss(species, [WORM.name, WORM.short])):
        return f"the species {species!r} looks like a slip. Write {meant!r}."
    return None


def _is_foreign(name: str) -> bool:
    return path_of(name) is None and not _TRACKERS_NAME.match(name) and not is_placeholder(name)


def are_worm_names(labels: Iterable[str], links: Iterable[tuple[str, str]]) -> bool:
    """Whether some labels are plainly Sulston's. `links` has the labels of each daughter and her mother.

    A sign is a name that only worms have, the pair AB and P1, or a mother with both her daughters rightly named.
    """
    distinct = set(labels)
    named = {label: path for label in distinct if (path := path_of(label)) is not None}
    born = {named[cell] for cell, mother in links if named.get(cell) and named[cell][:-1] == named.get(mother)}
    signs = sum(_ONLY_IN_WORMS.fullmatch(label) is not None for label in named) + ({"AB", "P1"} <= distinct)
    signs += sum(path[-1] == "0" and sister_of(path) in born for path in born)
    foreign = sum(map(_is_foreign, distinct))
    return signs > 2 or (signs > 0 and foreign < len(named))


def names_give_the_tree(names: list[str], parents: list[str], ids: list[str]) -> bool:
    """Whether a table's cells are a worm's, and its parent column links only those with Sulston names."""
    distinct, name_by_id = set(names), dict(zip(ids, names, strict=True))
    mothers = (parent if parent in distinct else name_by_id.get(parent, parent) for parent in parents)
    links = {(name, mother) for name, mother in zip(names, mothers, strict=True) if name != mother}
    linked = {name for link in links if link[1] in distinct for name in link}
    return None not in map(path_of, linked) and are_worm_names(distinct, links)


def drop_summaries(table: Table, cell_column: str) -> None:
    """Leave out the rows that sum the cells up."""
    names = table.text(cell_column)
    if summaries := {name for name in set(names) if path_of(name) is None and is_summary(name)}:
        table.keep([name not in summaries for name in names])
    if summaries or "" in names:
        drop_summary_rows(table, [table.keys.index(cell_column)])


def check_names(table: Table, names: list[str]) -> None:
    """Other animals' cells have names such as AB, CD or D too, but most of theirs are no lineage names."""
    distinct = dict.fromkeys(names)
    named = sum(path_of(name) is not None for name in distinct)
    if not named:
        raise table.error(f"holds no Sulston name such as ABal; its first cell is {names[0][:40]!r}. {_BY_LINKS}", 0)
    _check_parents(table, names)
    foreign = list(filter(_is_foreign, distinct))
    if len(foreign) > named:
        raise table.error(
            f"only {named} of its {len(distinct)} cells have Sulston names; others are called like "
            f"{foreign[0][:40]!r}. Is it another organism? {_BY_LINKS}",
            names.index(foreign[0]),
        )


def _check_parents(table: Table, names: list[str]) -> None:
    if (column := table.find(*PARENT_COLUMNS)) is None:
        return
    parents, cells = table.text(column), set(names)
    if ids := table.find(*_ID_COLUMNS):
        name_by_id = dict(pairs := set(zip(table.text(ids), names, strict=True)))
        if len(name_by_id) == len(pairs) and not name_by_id.keys() & {"", "-1"}:
            name_by_id.pop("0", None)  # which often stands for no parent
            parents = [name_by_id.get(parent, parent) for parent in parents]
    for name, parent in dict.fromkeys(zip(names, parents, strict=True)):
        path, parents_path = path_of(name), path_of(parent)
        is_cell = parents_path is not None or (parent in cells and not is_placeholder(parent))
        if path and is_cell and parents_path not in (path, path[:-1]):
            raise table.error(
                f"its {column} column makes {name[:50]} a daughter of {parent[:50]}, but in C. elegans that is the "
                f"name of a daughter of {name_of(path[:-1][:50])}. The tree is built from the names, so correct "
                "the name or the link. To go by the links, give --input-format links.",
                list(zip(names, parents, strict=True)).index((name, parent)),
            )
