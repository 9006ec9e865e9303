"""The branch lengths and the model that make a whole matrix likeliest on a given tree.

Where all-zero columns cannot be observed, the likelihood is conditioned on that (Felsenstein 1992): each
column's probability is divided by 1 - P(all zero), and N P / (1 - P) such columns are taken to be unseen.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from lineagraph.analytics.kernels import Spread
from lineagraph.analytics.trees.pruning import LEAF_SCALE, Columns, Program
from lineagraph.analytics.trees.steps import bfgs, bounded_step
from lineagraph.analytics.trees.substitution import (
    MAX_LENGTH,
    MAX_SPREAD,
    MIN_LENGTH,
    MIN_SHARE,
    MIN_SPREAD,
    Model,
    alpha_of,
    gamma_rates,
    spread_of,
)
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats

TINY = 1e-300
GAIN = 0.01  # a tree must be this much likelier than another to replace it
_CHUNK = 4096
_TOLERANCE = 1e-3
_ITERATIONS, _HALVINGS = 200, 12


@dataclass(frozen=True)
class Fit:
    tree: Tree
    model: Model
    log_likelihood: float


@dataclass(frozen=True)
class _Slope:
    """A fit, and its derivatives by the branch lengths, the spread of the rates, and the share of 1s.

    `information` is a matrix, or only its diagonal.
    """

    fit: Fit
    gradient: Floats
    information: Floats


@dataclass(frozen=True)
class Likelihood:
    """A matrix's likelihood. Unless it is `conditioned`, the share of 1s is not fitted."""

    columns: Columns
    conditioned: bool
    spread: Spread = map

    def maximize(self, tree: Tree, model: Model, *, rival: float = -np.inf, rough: bool = False) -> Fit:
        """Quasi-Newton steps from `tree` and `model`, given up once the log-likelihood `rival` is out of reach.

        The curvature starts as the sum of the columns' squared gradients (Berndt, Hall, Hall and Hausman 1974).
        Near the maximum it gets BFGS updates, since that sum is only right if the model is.
        A `rough` fit stops while each branch could still gain a hundredth.
        """
        edges = len(tree.edges)
        enough = edges / 100 if rough else _TOLERANCE * max(1, edges / 100) ** 2
        shares = (MIN_SHARE, 1 - MIN_SHARE) if self.conditioned else (model.share, model.share)
        low = np.array([*[MIN_LENGTH] * edges, MIN_SPREAD, shares[0]])
        high = np.array([*[MAX_LENGTH] * edges, MAX_SPREAD, shares[1]])

        def slope_at(point: Floats, informed: bool) -> _Slope:
            model = Model(float(point[-1]), float(alpha_of(point[-2])))
            return self._slope(tree.with_lengths(point[:edges]), model, informed)

        point = np.array([*tree.lengths, spread_of(model.alpha), model.share]).clip(low, high)
        here = slope_at(point, True)
        curvature = here.information
        for _ in range(_ITERATIONS):
            # No parameter more than triples, and the share of 1s keeps away from its ends.
            floor, ceiling = np.maximum(low, 0), np.minimum(high, 3 * point + 0.05)
            floor[-1], ceiling[-1] = max(low[-1], point[-1] / 2), min(high[-1], (1 + point[-1]) / 2, 2 * point[-1])
            step, gain = bounded_step(here.gradient, curvature, floor - point, ceiling - point)
            if gain < enough or here.fit.log_likelihood + 4 * gain + 1 < rival:
                break
            for _ in range(_HALVINGS):
                there = slope_at((point + step).clip(low, high), gain > edges)
                if there.fit.log_likelihood > here.fit.log_likelihood:
                    break
                step = step / 3
            else:
                break
            curvature = there.information if gain > edges else _rescaled(curvature, here, there)
            curvature = bfgs(curvature, step, here.gradient - there.gradient)
            point, here = (point + step).clip(low, high), there
        return here.fit

    def summed(self, work: Callable[[Columns], Floats], model: Model, width: int) -> Floats:
        """The sum of `work` over chunks of the columns, and over the model's unseen ones.

        A gain with those held at their number is also a gain in the conditioned likelihood.
        """
        chunks = [*self.columns.chunks(width), Columns.all_zero(len(self.columns.states), model.unseen)]
        return np.asarray(reduce(np.add, self.spread(work, chunks)))

    def _slope(self, tree: Tree, model: Model, informed: bool) -> _Slope:
        program, total = _derivatives(tree, model), self.columns.counts.sum()
        offset, log_likelihood = np.zeros(program.rows - 1), -total * tree.leaves * np.log(LEAF_SCALE)
        if self.conditioned:
            empty = program.run(Columns.all_zero(tree.leaves))[:, 0] / LEAF_SCALE**tree.leaves
            observable = max(1 - empty[0], 1e-12)
            offset, log_likelihood = empty[1:] / observable, log_likelihood - total * np.log(observable)
            model = replace(model, unseen=float(total * empty[0] / observable))
        parts = self.spread(partial(_sum_columns, program, offset, informed), self.columns.chunks(_CHUNK))
        value, gradient, information = next(parts)
        for part in parts:
            value, gradient, information = value + part[0], gradient + part[1], information + part[2]
        if informed:  # with few columns for its parameters, the matrix's correlations are mostly noise
            noise = min(1.0, len(gradient) / len(self.columns.counts)) ** 2
            information = (1 - noise) * information + noise * np.diag(np.diag(information))
        return _Slope(Fit(tree, model, float(log_likelihood + value)), gradient, information)


def _rescaled(curvature: Floats, here: _Slope, there: _Slope) -> Floats:
    """A short branch's curvature falls steeply as it grows, while the branches' correlations hardly change."""
    before, after = (np.diag(s.information) if s.information.ndim == 2 else s.information for s in (here, there))
    scale = np.sqrt((after + 1e-12) / (before + 1e-12))
    return np.asarray(curvature * scale * scale[:, None])


def _derivatives(tree: Tree, model: Model) -> Program:
    """Row 0 is a column's likelihood. The others are its derivatives, in the order of `_Slope`."""
    program = Program(tree, model)
    spread_row, share_row = len(tree.edges) + 1, len(tree.edges) + 2
    above, below = gamma_rates(alpha_of(spread_of(model.alpha) * np.array([1 + 1e-4, 1 - 1e-4])))
    rate_slopes = (above - below) / (2e-4 * spread_of(model.alpha))
    saturation_slope = (2 - 4 * model.share) / model.saturation
    for parent, child, edge in tree.walk(0):
        upper, lower, length = program.facing[parent, child], program.facing[child, parent], tree.lengths[edge]
        decay = program.decay(length)
        by_length = -program.rates * decay / model.saturation
        program.read_slope(1 + edge, upper, (lower, length))
        program.read(spread_row, upper, lower, gaps=-length * rate_slopes * decay / model.saturation)
        program.read(share_row, upper, lower, gaps=-length * saturation_slope * by_length, mixed=1 - decay)
        if parent == 0:
            program.read_likelihood(0, upper, (lower, length))
            program.read(share_row, program.nothing, program.join((upper, 0.0), (lower, length)), mixed=1)
    return program


def _sum_columns(program: Program, offset: Floats, informed: bool, columns: Columns) -> tuple[float, Floats, Floats]:
    output, weights = program.run(columns), np.sqrt(columns.counts)
    likelihoods, scores = np.maximum(output[0], TINY), output[1:]
    with np.errstate(over="ignore", invalid="ignore"):  # at a trial point that will be rejected
        scores /= likelihoods
        scores += offset[:, None]
        scores *= weights
        information = scores @ scores.T if informed else np.vecdot(scores, scores)
        return float(np.log(likelihoods) @ columns.counts), scores @ weights, information
