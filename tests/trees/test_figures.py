"""Figures of made-up trees: what they say of support, and that they can be read."""

import itertools

import numpy as np
import pandas as pd
import pytest

from lineagraph.views.figures import style
from lineagraph.views.trees.components import pca_figure
from lineagraph.views.trees.groups import GroupLooks
from lineagraph.views.trees.layout import lay_out, short_names
from lineagraph.views.trees.phylogram import tree_figure
from tests.support.trees import made_up_branches

LONG_NAME = "{0:03}_primary_T_helper_memory_cells_from_the_peripheral_blood_of_donor_{0}".format


@pytest.fixture(autouse=True)
def styled():
    with style():
        yield


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_a_support_under_095_is_dashed_and_never_written_as_95():
    branches = made_up_branches(7, caterpillar=True)
    branches.loc[branches["clade"].notna(), "support"] = [0.9499, 0.95, 0.999, np.nan]
    forks = lay_out(branches).dropna(subset="clade")[1:]
    assert forks["percent"].fillna("").tolist() == ["94", "95", "99", ""]
    assert forks["weak"].tolist() == [True, False, False, True]
    figure = tree_figure(branches, "")
    assert {"94", "95", "99"} <= set(texts(figure)) and "the confidence, in percent" in "".join(texts(figure))
    assert len(figure.axes[0].collections[1].get_segments()) == 2 * 3  # each branch, and the two arms of its fork
    assert not lay_out(branches.assign(support=1.0))["weak"].any()
    assert "No branch has a support value" in "".join(texts(tree_figure(branches.assign(support=None), "")))


@pytest.mark.parametrize("kind", ["sample", "clade"])
def test_a_very_long_branch_is_shortened_and_bears_its_length(kind):
    branches = made_up_branches(26)
    usual = lay_out(branches)
    assert not usual["cut"].any()
    branches.loc[branches[kind].dropna().index[3], "length"] = 34.5
    nodes = lay_out(branches)
    assert nodes.loc[nodes["cut"], "length"].tolist() == [34.5] and nodes["x"].max() < 2 * usual["x"].max()
    assert "// 34.5 //" in texts(tree_figure(branches, ""))


def test_identical_samples_do_not_make_the_other_branches_look_too_long():
    branches = made_up_branches(6).assign(length=1e-6)
    branches.loc[0, "length"] = 0.2
    assert not lay_out(branches)["cut"].any() and tree_figure(branches.assign(length=0.0), "")


@pytest.mark.parametrize("leaves", [6, 60])
def test_no_text_meets_another_or_leaves_the_page(leaves):
    branches = made_up_branches(leaves, groups=leaves // 2, name=LONG_NAME).assign(description="sorted twice " * 9)
    figure = tree_figure(branches, "A long title " * 12)
    figure.draw_without_rendering()
    boxes = [each.get_window_extent() for each in (*figure.axes[0].texts, *figure.legends)]
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    # A text's box is taller than its letters.
    assert not any(a.padded(0, -2).overlaps(b.padded(0, -2)) for a, b in itertools.combinations(boxes, 2))


def test_a_caterpillar_of_a_thousand_leaves_is_a_fan_with_room_for_each_name():
    figure = tree_figure(made_up_branches(1000, caterpillar=True), "")
    names = [text for text in figure.axes[0].texts if text.get_text().startswith("s")]
    steps = np.diff([text.get_position() for text in names], axis=0)
    assert len(names) == 1000 and np.hypot(*steps.T).min() >= names[0].get_fontsize() >= 6
    assert all(np.cos(np.radians(text.get_rotation())) >= 0 for text in names) and max(figure.get_size_inches()) < 36


def test_shortened_names_and_the_looks_of_groups_stay_distinct():
    alike = [f"{'a' * 30}{middle}{'z' * 30}" for middle in "12"]
    assert short_names([*alike, "b" * 61], 10) == [*alike, "bbbbb…bbbb"]
    groups = [f"g{number}" for number in range(70)] + ["g69"]
    legend = GroupLooks(groups).legend(tree_figure(made_up_branches(4), ""), 600, 8, "lower left")
    assert len({(line.get_color(), line.get_marker()) for line in legend.legend_handles}) == 61
    assert [text.get_text() for text in legend.texts[-2:]] == ["g69", "10 smaller groups"]


def test_a_far_sample_does_not_squeeze_the_principal_components():
    scores = np.random.default_rng(0).normal(size=(30, 2))
    samples = pd.DataFrame(scores, columns=["pc1", "pc2"]).assign(sample=list(map(LONG_NAME, range(30))), group=None)
    assert "dotted" not in pca_figure(samples, [0.5, 0.2], "").axes[0].get_xlabel()
    samples.loc[29, "pc1"] = -250
    figure = pca_figure(samples, [0.5, 0.2], "")
    [axes] = figure.axes
    assert np.ptp(axes.get_xlim()) < 1.5 * np.ptp(scores[:, 0]) and texts(figure)[0].endswith("29  (PC1 -250)")
    assert axes.get_xticks().min() > axes.lines[0].get_xdata().min()
    boxes = [text.get_window_extent().padded(-1) for text in axes.texts]
    assert len(boxes) > 10 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
