import dendropy
import pandas as pd

from lineagraph.model.forest import Forest, key_of
from lineagraph.views.exports.newick import LINEAGE_FORM, lineage_newick
from lineagraph.workflows.output_files import OutputKind


def label(name):
    return key_of(name, None)


def test_names_and_links_join_in_one_forest():
    forest = Forest({"00": label("7"), "01": label("7"), label("7"): None, label("0"): "00", "101": None})
    assert forest.roots == ["", label("7")]
    assert forest.under("0") == ["00", label("0"), "01"]
    assert forest.under(label("7")) == [label("7"), "00", label("0"), "01"]
    assert forest.line(label("0")) == [label("7"), "00", label("0")]
    assert forest.line("1011") == ["", "1", "10", "101", "1011"]


def test_a_loop_of_links_ends():
    forest = Forest({label("a"): label("b"), label("b"): label("a")})
    assert len(forest.line(label("a"))) == len(forest.under(label("a"))) == 2
    assert forest.under(None) == []


def test_newick_of_any_depth_is_known_as_our_own(tmp_path):
    names = [f"it's ({number})" for number in range(3000)]
    keys = list(map(label, names))
    forest = Forest(dict(zip(keys, [None, *keys], strict=False)))
    cells = pd.DataFrame({"name": names, "lifetime": 1.5, "cycle": 1.5}, keys)
    text = lineage_newick(cells, forest, forest.under(None))
    assert text.startswith("(" * 2999 + "'it''s (2999)':1.5)") and text.count(":1.5") == 3000
    last = lineage_newick(cells, forest, forest.under(keys[-2]))
    read = dendropy.Tree.get(data=last, schema="newick", suppress_leaf_node_taxa=True)
    assert [node.label for node in read] == names[-2:]
    for content, is_own in ((text + last, True), ("((a:1,b:1):1,c:2);\n", False), ("('a b':1,'c':2);\n", False)):
        (tmp_path / "tree").write_text(content)
        assert OutputKind("ours", LINEAGE_FORM).recognizes(tmp_path / "tree") is is_own
