"""Made-up cell-type trees of any size, as the `tree_branches` query gives them."""

import numpy as np
import pandas as pd


def made_up_branches(leaves, *, caterpillar=False, groups=4, name="s{}".format, seed=0):
    """An unrooted tree whose groups are runs of neighboring leaves. About a third of its supports are not firm."""
    rng, names = np.random.default_rng(seed), [name(number) for number in range(leaves)]

    def halves(start, end):
        middle = start + 1 if caterpillar else int(rng.integers(start + 1, end))
        return [(middle, end), (start, middle)]

    rows, waiting, clades = [], [("C0", *span) for span in (*halves(1, leaves), (0, 1))], 0
    while waiting:
        parent, start, end = waiting.pop()
        row = {"parent": parent, "length": rng.uniform(0.002, 0.03), "members": names[start:end]}
        if end - start == 1:
            group = f"group {start * groups // leaves}" if groups else None
            row |= {"sample": names[start], "group": group, "length": rng.uniform(0.03, 0.1), "rogue": False}
        else:
            clades += 1
            row |= {"clade": f"C{clades}", "support": min(1, rng.uniform(0.3, 2.2))}
            waiting += [(row["clade"], *span) for span in halves(start, end)]
        rows.append(row)
    columns = "parent clade sample group description length support satisfied rogue members"
    return pd.DataFrame(rows, columns=columns.split())
