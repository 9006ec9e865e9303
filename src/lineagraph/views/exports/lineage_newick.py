"""An embryo's lineage as a Newick tree."""

import os.path

import dendropy
import pandas as pd

from lineagraph.model.names import name_of


def lineage_newick(cells: pd.DataFrame) -> str:
    """Cells with a `name`, `path` and `lifetime`, under their last common ancestor.

    A branch is as long as its cell was watched, in minutes. Ancestors that were never seen join the rest into
    one tree, and have no length.
    """
    seen = {path: (name, lifetime) for name, path, lifetime in cells[["name", "path", "lifetime"]].to_numpy()}
    root = os.path.commonprefix(list(seen))  # noqa: RUF071 (by character is what a lineage path needs)
    tree = dendropy.Tree(is_rooted=True)
    nodes: dict[str, dendropy.Node] = {}
    for path in sorted({cell[:end] for cell in seen for end in range(len(root), len(cell) + 1)}):
        name, lifetime = seen.get(path, (name_of(path), None))
        nodes[path] = node = tree.seed_node if path == root else nodes[path[:-1]].new_child()
        node.label, node.edge.length = name, None if pd.isna(lifetime) else round(float(lifetime), 6)
    return str(tree.as_string(schema="newick", suppress_leaf_node_labels=False, suppress_rooting=True))
