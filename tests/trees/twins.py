"""The tree methods as plain code that reads like their definitions."""

import itertools

import dendropy
import numpy as np
from scipy import optimize, stats

SISTERS = (((0, 1), (2, 3)), ((0, 2), (1, 3)), ((0, 3), (1, 2)))


def all_quartets(leaves):
    """In the order in which they are stored."""
    return sorted(itertools.combinations(range(leaves), 4), key=lambda quartet: quartet[::-1])


def read_newick(text):
    return dendropy.Tree.get(data=text, schema="newick", case_sensitive_taxon_labels=True)


def newick_sides(text, names):
    """Branches by leaves: true for the leaves below each branch."""
    below = [{leaf.taxon.label for leaf in node.leaf_iter()} for node in read_newick(text)]
    return np.array([[name in leaves for name in names] for leaves in below])


def pattern_counts(rows):
    return np.bincount(rows[0] + 2 * rows[1] + 4 * rows[2] + 8 * rows[3], minlength=16)


def rates(alpha):
    """The mean of each quarter of a gamma distribution with mean 1."""
    borders = stats.gamma.ppf([0, 0.25, 0.5, 0.75, 1], alpha, scale=1 / alpha)
    return 4 * np.diff(stats.gamma.cdf(borders, alpha + 1, scale=1 / alpha))


def transitions(share, length):
    pi = np.array([1 - share, share])
    return pi + (np.eye(2) - pi) * np.exp(-length / (2 * pi.prod()))


def quartet_log_likelihood(counts, lengths, share, category_rates):
    """Of ab|cd, with counts[a, b, c, d]."""
    chances = sum(
        np.einsum("x,xa,xb,yc,yd,xy->abcd", [1 - share, share], *(transitions(share, rate * t) for t in lengths)) / 4
        for rate in category_rates
    )
    return (counts * np.log(chances)).sum()


def best_quartet_log_likelihood(rows, share, alpha=None):
    """Of ab|cd for these rows, by a general optimizer. Without `alpha`, that is fitted too."""
    counts, fixed = pattern_counts(rows).reshape(2, 2, 2, 2).T, alpha and rates(alpha)

    def loss(x):
        return -quartet_log_likelihood(counts, x[:5], share, fixed if alpha else rates(1 / x[5]))

    bounds = [(1e-6, 34.54)] * 5 + [(1 / 1000, 1 / 0.02)]
    return -optimize.minimize(loss, [0.1] * 5 + [1], bounds=bounds, method="L-BFGS-B", tol=1e-13).fun


def column_likelihoods(tree, model, states):
    """Felsenstein's pruning, by recursion."""

    def below(node, parent, rate):
        if node < tree.leaves:
            return np.array([~states[node], states[node]], dtype=float)
        children = tree.onward(node, parent)
        parts = [transitions(model.share, rate * tree.lengths[e]) @ below(child, node, rate) for child, e in children]
        return np.prod(parts, axis=0)

    return np.mean([[1 - model.share, model.share] @ below(tree.leaves, -1, r) for r in rates(model.alpha)], axis=0)


def tree_log_likelihood(tree, model, states, conditioned):
    empty = column_likelihoods(tree, model, np.zeros((tree.leaves, 1), dtype=bool)) if conditioned else 0
    return np.log(column_likelihoods(tree, model, states) / (1 - empty)).sum()


def topology(sides, quartet):
    """Which of ab|cd, ac|bd and ad|bc a branch of the tree shows, or None."""
    for a, b, c, d in sides[:, quartet].tolist():
        for number, shown in enumerate((a == b != c == d, a == c != b == d, a == d != b == c)):
            if shown:
                return number
    return None


def bipartition_score(quartets, side):
    """Satisfied minus violated weight."""
    score = 0
    for members, chosen, weight in zip(all_quartets(len(side)), quartets.topologies, quartets.weights, strict=True):
        if side[list(members)].sum() == 2:
            one, other = SISTERS[chosen][0]
            score += int(weight) if side[members[one]] == side[members[other]] else -int(weight)
    return score


def bionj_splits(distances):
    """The sides without leaf 0 of the BIONJ tree's branches that have a length."""
    nodes = [frozenset([leaf]) for leaf in range(len(distances))]
    everyone, found = frozenset().union(*nodes), set()
    far = {(a, b): distances[i, j] for i, a in enumerate(nodes) for j, b in enumerate(nodes)}
    unsure = dict(far)
    while len(nodes) > 2:
        mean = {a: sum(far[a, b] for b in nodes) / (len(nodes) - 2) for a in nodes}
        a, b = min(itertools.combinations(nodes, 2), key=lambda pair: far[pair] - mean[pair[0]] - mean[pair[1]])
        to_a, to_b = (far[a, b] + mean[a] - mean[b]) / 2, (far[a, b] + mean[b] - mean[a]) / 2
        found |= {node for node, length in ((a, to_a), (b, to_b)) if length > 1e-9}
        nodes = [node for node in nodes if node not in (a, b)]
        w = np.clip(0.5 + sum(unsure[b, c] - unsure[a, c] for c in nodes) / (2 * len(nodes) * unsure[a, b]), 0, 1)
        for c in nodes:
            far[a | b, c] = far[c, a | b] = w * (far[a, c] - to_a) + (1 - w) * (far[b, c] - to_b)
            merged = w * unsure[a, c] + (1 - w) * unsure[b, c] - w * (1 - w) * unsure[a, b]
            unsure[a | b, c] = unsure[c, a | b] = merged
        far[a | b, a | b] = unsure[a | b, a | b] = 0
        nodes.append(a | b)
    found |= {nodes[0]} if far[nodes[0], nodes[1]] > 1e-9 else set()
    return {everyone - side if 0 in side else side for side in found}
