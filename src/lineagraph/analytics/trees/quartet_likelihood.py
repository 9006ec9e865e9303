"""The maximum likelihood of a quartet's three topologies, from its 16 pattern counts.

Let f(0) = -sqrt(pi_1 / pi_0), f(1) = sqrt(pi_0 / pi_1) and k = f(0) + f(1), and let M(s) be the mean of
exp(-r s) over the rate categories. With branch lengths a, b, c, d and an inner branch m, each divided by
2 pi_0 pi_1, a pattern x has under ab|cd the probability

    prod pi(x_i) * (1 + sum over pairs of f f M(their path) + k * sum over triples of f f f M(their subtree)
                      + f f f f (M(a + b + c + d) + k^2 M(a + b + c + d + m)))

So all patterns are linear in twelve terms M(s), whose derivatives are closed forms. Newton steps, projected
onto the bounds, then need no pass over the columns.
"""

from functools import cache

import numpy as np

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.analytics.trees.substitution import (
    CATEGORIES,
    MAX_ALPHA,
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
from lineagraph.model.arrays import Floats

# The rows of ab|cd, ac|bd and ad|bc, with sisters side by side, and where each one's patterns are in the counts.
_ORDERS = np.array([[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]])
_PATTERNS = np.array([[sum((x >> i & 1) << row for i, row in enumerate(rows)) for x in range(16)] for rows in _ORDERS])

# Patterns by rows, and by pairs of rows.
_STATES = np.arange(16)[:, None] >> np.arange(4) & 1
_DIFFERING = _STATES[:, [0, 0, 0, 1, 1, 2]] ^ _STATES[:, [1, 2, 3, 2, 3, 3]]
_NEARLY_SATURATED = 0.9

# The parameters are four outer branches, the inner one, and the spread of the rates.
_INNER, _SPREAD, _PARAMETERS = 4, 5, 6
_TERM_NAMES = ("ab", "cd", "acm", "adm", "bcm", "bdm", "abcm", "abdm", "acdm", "bcdm", "abcd", "abcdm")
_TERMS = len(_TERM_NAMES)
_SPANS = np.array([[float(branch in term) for term in _TERM_NAMES] for branch in "abcdm"])
_SKEW_POWERS = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 2])

# The rows of the array of terms: M, and its derivatives by the length s and the spread u.
_M, _BY_S, _BY_SS, _BY_U, _BY_SU, _BY_UU = range(6)

_KNOTS = 512
_FIRST_KNOT, _KNOT_STEP = np.log(MIN_SPREAD), np.log(MAX_SPREAD / MIN_SPREAD) / _KNOTS
_TOLERANCE = 1e-6
_ITERATIONS, _HALVINGS = 100, 20


def quartet_likelihoods(counts: Floats, model: Model | None) -> Floats:
    """Quartets by topologies (ab|cd, ac|bd, ad|bc): the log-likelihood at the best branch lengths.

    Without a `model`, each quartet gets the share of 1s of its own rows, and each topology its best alpha.
    """
    if model is not None:
        return _fit(counts, model.share, model.alpha, np.empty((0, 4, CATEGORIES)))
    # Where two rows are almost unrelated, a start with uneven rates has long branches and finds a poorer maximum.
    columns, ones = counts.sum(axis=1), (counts @ _STATES).mean(axis=1)
    far = (counts @ _DIFFERING).max(axis=1) > _NEARLY_SATURATED * 2 * ones * (1 - ones / columns)
    likelihoods = np.empty((len(counts), 3))
    for rows, alpha in ((far, MAX_ALPHA), (~far, 2.0)):
        likelihoods[rows] = _fit(counts[rows], np.nan, alpha, _rate_spline())
    return likelihoods


def _fit(counts: Floats, share: float, alpha: float, spline: Floats) -> Floats:
    """With a `spline`, the share is each quartet's own, and `alpha` is only where the search starts."""
    likelihoods = np.empty((len(counts), 3))
    _fit_all(counts, share, spread_of(alpha), gamma_rates(alpha), spline, likelihoods)
    return likelihoods


@cache
def _rate_spline() -> Floats:
    """The rates as cubics in the logarithm of the spread: pieces by coefficients by categories."""
    from scipy.interpolate import CubicSpline

    knots = _FIRST_KNOT + _KNOT_STEP * np.arange(_KNOTS + 1)
    spline = CubicSpline(knots, gamma_rates(alpha_of(np.exp(knots))))
    return np.ascontiguousarray(spline.c.transpose(1, 0, 2), dtype=np.float64)


@relaxed_kernel
def _fit_all(counts: Floats, share: float, spread: float, fixed: Floats, spline: Floats, likelihoods: Floats) -> None:
    free = _PARAMETERS if len(spline) else _SPREAD
    basis, observed, chances = np.empty((_TERMS + 1, 16)), np.empty(16), np.empty(16)
    rates, decays, terms = np.zeros((3, CATEGORIES)), np.empty((5, CATEGORIES)), np.zeros((6, _TERMS))
    slopes, pulls, curvature = np.empty((_PARAMETERS + 1, 16)), np.empty(_TERMS), np.empty((3, 6, 6))
    vectors, distances, star = np.zeros((6, _PARAMETERS)), np.zeros((4, 4)), np.empty(_PARAMETERS)
    point, trial, gradient, step, low, high = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4], vectors[5]
    for k in range(CATEGORIES):
        rates[0, k] = fixed[k]

    for row in range(len(counts)):
        if len(spline):
            share = _share_of_ones(counts[row])
        if len(spline) or row == 0:
            _fill_basis(share, basis)
        saturation = 2 * share * (1 - share)
        for i in range(_PARAMETERS):
            low[i] = MIN_SPREAD if i == _SPREAD else MIN_LENGTH / saturation
            high[i] = MAX_SPREAD if i == _SPREAD else MAX_LENGTH / saturation
        likeliest = _fill_distances(counts[row], saturation, np.expm1(spread), distances)

        have_star = False
        for turn in range(1, 4):
            topology = (likeliest + turn) % 3
            for x in range(16):
                observed[x] = counts[row, _PATTERNS[topology, x]]
            _guess(distances, topology, spread, trial)
            # Most losers collapse to the same star, so the second one starts where the first ended.
            if have_star and turn == 2:
                for i in range(_PARAMETERS):
                    trial[i] = star[_ORDERS[topology, i] if i < 4 else i]

            best, halvings = -np.inf, 0
            for _ in range(_ITERATIONS):
                for i in range(_PARAMETERS):
                    trial[i] = min(max(trial[i], low[i]), high[i])
                if len(spline):
                    _fill_rates(spline, trial[_SPREAD], rates)
                value = _log_likelihood(trial, observed, basis, rates, len(spline) > 0, decays, terms, chances)
                if value > best:
                    best, halvings = value, 0
                    for i in range(_PARAMETERS):
                        point[i] = trial[i]
                    _differentiate(observed, chances, basis, terms, free, slopes, pulls, gradient, curvature)
                    gain = _newton_step(point, low, high, gradient, curvature, free, step)
                    if gain < _TOLERANCE:
                        best += gain
                        break
                elif (halvings := halvings + 1) > _HALVINGS:
                    break
                for i in range(_PARAMETERS):
                    trial[i] = point[i] + step[i] / (1 << halvings)
            likelihoods[row, topology] = best

            have_star = point[_INNER] <= low[_INNER]
            for i in range(_PARAMETERS):
                star[_ORDERS[topology, i] if i < 4 else i] = point[i]


@relaxed_kernel
def _share_of_ones(counts: Floats) -> float:
    ones = columns = 0.0
    for x in range(16):
        ones += counts[x] * ((x & 1) + (x >> 1 & 1) + (x >> 2 & 1) + (x >> 3))
        columns += counts[x]
    return min(max(ones / (4 * columns), MIN_SHARE), 1 - MIN_SHARE)


@relaxed_kernel
def _fill_basis(share: float, basis: Floats) -> None:
    """Each term's factor in each pattern's probability. The last row is the constant."""
    of_one, of_zero = np.sqrt((1 - share) / share), -np.sqrt(share / (1 - share))
    skew = of_one + of_zero
    for term in range(_TERMS + 1):
        power = _SKEW_POWERS[term] if term < _TERMS else 0
        basis[term, 0] = 1.0 if power == 0 else skew if power == 1 else skew * skew
        for row in range(4):
            spanned = term < _TERMS and _SPANS[row, term] > 0
            for x in range(1 << row):
                basis[term, x + (1 << row)] = basis[term, x] * share * (of_one if spanned else 1.0)
                basis[term, x] *= (1 - share) * (of_zero if spanned else 1.0)


@relaxed_kernel
def _fill_distances(counts: Floats, saturation: float, variance: float, distances: Floats) -> int:
    """Path lengths under a continuous gamma distribution. Returns the topology that they favor."""
    for i in range(4):
        for j in range(i):
            differing = columns = 0.0
            for x in range(16):
                differing += counts[x] * ((x >> i ^ x >> j) & 1)
                columns += counts[x]
            kept = max(1 - differing / (columns * saturation), 0.05)
            distances[i, j] = distances[j, i] = np.expm1(-min(variance, 1.0) * np.log(kept)) / min(variance, 1.0)
    ab, ac, ad = distances[0, 1] + distances[2, 3], distances[0, 2] + distances[1, 3], distances[0, 3] + distances[1, 2]
    return 0 if ab <= min(ac, ad) else 1 if ac <= ad else 2


@relaxed_kernel
def _guess(distances: Floats, topology: int, spread: float, point: Floats) -> None:
    """The branch lengths that fit the distances best."""
    a, b, c, d = _ORDERS[topology, 0], _ORDERS[topology, 1], _ORDERS[topology, 2], _ORDERS[topology, 3]
    ab, cd = distances[a, b], distances[c, d]
    ac, ad, bc, bd = distances[a, c], distances[a, d], distances[b, c], distances[b, d]
    inner = (ac + ad + bc + bd) / 4 - (ab + cd) / 2
    left, right, excess = (ac + ad - bc - bd) / 4, (ac + bc - ad - bd) / 4, min(inner, 0.0) / 3
    # A start on the lower bound would make some observed patterns almost impossible.
    floor = 0.02 * (ab + cd)
    point[0], point[1] = max(ab / 2 + left + excess, floor), max(ab / 2 - left + excess, floor)
    point[2], point[3] = max(cd / 2 + right + excess, floor), max(cd / 2 - right + excess, floor)
    point[_INNER], point[_SPREAD] = inner, spread


@relaxed_kernel
def _fill_rates(spline: Floats, spread: float, rates: Floats) -> None:
    """The rates, and their first and second derivatives by the spread."""
    offset = np.log(spread) - _FIRST_KNOT
    piece = min(max(int(offset / _KNOT_STEP), 0), _KNOTS - 1)
    x = offset - piece * _KNOT_STEP
    for k in range(CATEGORIES):
        cubic, square, linear = spline[piece, 0, k], spline[piece, 1, k], spline[piece, 2, k]
        slope = (3 * cubic * x + 2 * square) * x + linear
        rates[0, k] = ((cubic * x + square) * x + linear) * x + spline[piece, 3, k]
        rates[1, k] = slope / spread
        rates[2, k] = (6 * cubic * x + 2 * square - slope) / (spread * spread)


@relaxed_kernel
def _log_likelihood(
    point: Floats,
    observed: Floats,
    basis: Floats,
    rates: Floats,
    by_spread: bool,
    decays: Floats,
    terms: Floats,
    chances: Floats,
) -> float:
    """Leaves the terms and the patterns' probabilities behind, for `_differentiate`."""
    for branch in range(5):
        for k in range(CATEGORIES):
            decays[branch, k] = np.exp(-rates[0, k] * point[branch])
    for x in range(16):
        chances[x] = basis[_TERMS, x]
    for term in range(_TERMS):
        s = 0.0
        for branch in range(5):
            s += _SPANS[branch, term] * point[branch]
        mean = by_s = by_ss = by_u = by_su = by_uu = 0.0
        for k in range(CATEGORIES):
            decay, rate = 1 / CATEGORIES, rates[0, k]
            for branch in range(5):
                decay *= decays[branch, k] if _SPANS[branch, term] else 1.0
            mean += decay
            by_s -= rate * decay
            by_ss += rate * rate * decay
            if by_spread:
                by_u -= s * rates[1, k] * decay
                by_su += (s * rate - 1) * rates[1, k] * decay
                by_uu += s * (s * rates[1, k] * rates[1, k] - rates[2, k]) * decay
        terms[_M, term], terms[_BY_S, term], terms[_BY_SS, term] = mean, by_s, by_ss
        terms[_BY_U, term], terms[_BY_SU, term], terms[_BY_UU, term] = by_u, by_su, by_uu
        for x in range(16):
            chances[x] += basis[term, x] * mean
    total = 0.0
    for x in range(16):
        chances[x] = max(chances[x], 1e-17)  # below this, the sum above is rounding error
        total += observed[x] * np.log(chances[x])
    return total


@relaxed_kernel
def _differentiate(
    observed: Floats,
    chances: Floats,
    basis: Floats,
    terms: Floats,
    free: int,
    slopes: Floats,
    pulls: Floats,
    gradient: Floats,
    curvature: Floats,
) -> None:
    """`curvature[0]` becomes minus the Hessian, and `curvature[1]` its part that is never indefinite."""
    for x in range(16):
        slopes[_PARAMETERS, x] = observed[x] / chances[x]
    for term in range(_TERMS):
        pull = 0.0
        for x in range(16):
            pull += slopes[_PARAMETERS, x] * basis[term, x]
        pulls[term] = pull
    for i in range(free):
        for x in range(16):
            slopes[i, x] = 0.0
        total = 0.0
        for term in range(_TERMS):
            slope = terms[_BY_U, term] if i == _SPREAD else terms[_BY_S, term] * _SPANS[i, term]
            total += slope * pulls[term]
            for x in range(16):
                slopes[i, x] += slope * basis[term, x]
        gradient[i] = total
    for x in range(16):
        slopes[_PARAMETERS, x] /= chances[x]
    for i in range(free):
        for j in range(i + 1):
            outer = bend = 0.0
            for x in range(16):
                outer += slopes[_PARAMETERS, x] * slopes[i, x] * slopes[j, x]
            if i < _SPREAD:
                for term in range(_TERMS):
                    bend += pulls[term] * terms[_BY_SS, term] * _SPANS[i, term] * _SPANS[j, term]
            else:
                for term in range(_TERMS):
                    bend += pulls[term] * (terms[_BY_SU, term] * _SPANS[j, term] if j < i else terms[_BY_UU, term])
            curvature[0, i, j], curvature[1, i, j] = outer - bend, outer


@relaxed_kernel
def _newton_step(
    point: Floats, low: Floats, high: Floats, gradient: Floats, curvature: Floats, free: int, step: Floats
) -> float:
    """Fill `step`, holding the parameters that press against a bound, and return the gain that it promises."""
    held = 0
    for i in range(free):
        if (point[i] <= low[i] and gradient[i] <= 0) or (point[i] >= high[i] and gradient[i] >= 0):
            held |= 1 << i
    while True:
        if not _solve(curvature, 0, held, gradient, free, step):
            _solve(curvature, 1, held, gradient, free, step)
        before, reach, gain = held, 1.0, 0.0
        for i in range(free):
            gain += step[i] * gradient[i] / 2
            if step[i] != 0:
                room = ((high[i] if step[i] > 0 else low[i]) - point[i]) / step[i]
                if room <= 0:
                    held |= 1 << i
                # Slightly past the first bound on the way, so that rounding cannot stop short of it.
                reach = min(reach, room * (1 + 1e-9), max(2 * point[i], 0.5) / abs(step[i]))
        if held == before:
            for i in range(free):
                step[i] *= reach
            return gain


@relaxed_kernel
def _solve(curvature: Floats, which: int, held: int, gradient: Floats, free: int, step: Floats) -> bool:
    """Solve by L D L^T, kept in `curvature[2]`. False if the exact curvature has no maximum."""
    for i in range(free):
        value = 0.0 if held >> i & 1 else gradient[i]
        for j in range(i + 1):
            entry = 1.0 * (i == j) if (held >> i | held >> j) & 1 else curvature[which, i, j]
            for k in range(j):
                entry -= curvature[2, k, i] * curvature[2, j, k]
            if j < i:
                curvature[2, j, i], curvature[2, i, j] = entry, entry * curvature[2, j, j]
                value -= curvature[2, i, j] * step[j]
            else:
                least = 1e-12 * curvature[1, i, i] + 1e-12
                if entry < least and which == 0 and not held >> i & 1:
                    return False
                curvature[2, i, i] = 1 / max(entry, least)
        step[i] = value
    for i in range(free - 1, -1, -1):
        step[i] *= curvature[2, i, i]
        for j in range(i + 1, free):
            step[i] -= curvature[2, j, i] * step[j]
    return True
