"""Binary logistic regression by Newton's method, for the tall and narrow sets that virtual enlargement makes.

It minimises Σ cost · log loss + ½ ‖w‖², with no penalty on the intercept: scikit-learn's objective, in a third of the
time. The gain is from spending less on the Hessian, which only steers. The gradient always takes in every row.
"""

import numpy as np

TOLERANCE = 1e-5  # stop after a step that promises less than this share of the loss
HESSIAN_ROWS = 20  # per feature
SAMPLED_STEPS = 12
START_STRIDE, START_STEPS = 11, 4


def fit_binary(rows: np.ndarray, positive: np.ndarray, costs: np.ndarray, max_iter: int) -> tuple[np.ndarray, bool]:
    """The weights, for float32 `rows` that end in a column of ones; and whether they converged."""
    signs = np.where(positive, np.float32(1), np.float32(-1))
    penalty = np.append(np.ones(rows.shape[1] - 1), 0)

    def loss_at(weights: np.ndarray, margins: np.ndarray) -> float:
        losses = np.maximum(-margins, 0) + np.log1p(np.exp(-np.minimum(np.abs(margins), 30)))
        return float((costs * losses).sum(dtype=np.float64) + weights @ (penalty * weights) / 2)

    weights = _start(rows, positive, costs).astype(np.float64)
    margins = signs * (rows @ weights.astype(np.float32))
    loss = loss_at(weights, margins)
    sampled = True
    for iteration in range(max_iter):
        doubt = 1 / (1 + np.exp(margins.clip(-30, 30)))  # the probability of the wrong side
        gradient = penalty * weights - (costs * signs * doubt) @ rows
        step = -np.linalg.solve(_hessian(rows, costs * doubt * (1 - doubt), penalty, sampled), gradient)
        promised, shift = -gradient @ step, signs * (rows @ step.astype(np.float32))
        for length in 0.5 ** np.arange(30):
            moved = weights + length * step, margins + np.float32(length) * shift
            if (lower := loss_at(*moved)) <= loss - 1e-4 * length * promised:
                break
        if improved := lower < loss:
            (weights, margins), loss = moved, lower
        if promised <= TOLERANCE * loss or not (improved or sampled):
            return weights.astype(np.float32), True
        # A sample that misses the few rows of a rare feature steers badly. From then on, every row counts.
        sampled &= length == 1 and iteration < SAMPLED_STEPS
    return weights.astype(np.float32), False


def _start(rows: np.ndarray, positive: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """For a tall set, the first steps are taken on a few of its rows."""
    if len(rows) < 2 * HESSIAN_ROWS * rows.shape[1]:
        return np.zeros(rows.shape[1])
    few = slice(None, None, START_STRIDE)
    return fit_binary(rows[few].copy(), positive[few], costs[few], START_STEPS)[0]


def _hessian(rows: np.ndarray, curvature: np.ndarray, penalty: np.ndarray, sampled: bool) -> np.ndarray:
    """A sample takes rows at even steps along their running curvature, and each counts as often as it is taken."""
    running = np.cumsum(curvature, dtype=np.float64)
    if sampled and len(rows) > (most := HESSIAN_ROWS * rows.shape[1]):
        taken = np.diff(np.floor(running * (most / running[-1]) + 0.5), prepend=0)
        chosen = np.flatnonzero(taken)
        rows, curvature = rows[chosen], (taken[chosen] * running[-1] / most).astype(np.float32)
    stretched = rows * np.sqrt(curvature)[:, None]
    hessian = (stretched.T @ stretched).astype(np.float64)
    # The small ridge outweighs float32 rounding, which could otherwise turn the step uphill.
    return hessian + np.diag(penalty + 1e-6 * hessian.diagonal().max() + 1e-30)
