"""Newton steps within bounds."""

import numpy as np

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.model.arrays import Floats

_SWEEPS, _WORK, _ENOUGH = 2000, 2e8, 1e-7


def bounded_step(gradient: Floats, curvature: Floats, low: Floats, high: Floats) -> tuple[Floats, float]:
    """The step between `low` and `high` that maximizes the quadratic model, and what it gains by that model."""
    step, sweeps = np.zeros(len(gradient)), int(min(_SWEEPS, _WORK / curvature.size))
    return step, _ascend(gradient.copy(), np.ascontiguousarray(curvature), low, high, sweeps, step)


@relaxed_kernel
def _ascend(pull: Floats, curvature: Floats, low: Floats, high: Floats, sweeps: int, step: Floats) -> float:
    """One parameter at a time, which takes any number of bounds and a singular curvature in its stride."""
    gain = 0.0
    for _ in range(sweeps):
        before = gain
        for i in range(len(step)):
            move = min(max(pull[i] / (curvature[i, i] + 1e-12), low[i] - step[i]), high[i] - step[i])
            if move != 0:
                gain += move * (pull[i] - move * curvature[i, i] / 2)
                step[i] += move
                for k in range(len(step)):
                    pull[k] -= move * curvature[i, k]
        if not gain - before > _ENOUGH * gain:
            break
    return gain


def bfgs(curvature: Floats, step: Floats, change: Floats) -> Floats:
    """The BFGS update, damped so that the curvature stays positive (Powell 1978)."""
    expected = curvature @ step
    bend = step @ expected
    if bend <= 0:
        return curvature
    if step @ change < 0.2 * bend:
        change = expected + (change - expected) * 0.8 * bend / (bend - step @ change)
    terms = np.array([change, expected])
    updated = curvature + terms.T / [step @ change, -bend] @ terms
    # With fewer distinct columns than parameters, rounding can spoil even that.
    return np.asarray(updated if np.diag(updated).min() >= 0 else curvature)
