"""Weighted ridge regression for many penalties at once, from one eigendecomposition.

It minimises Σ weight · ‖target − prediction‖² + α ‖w‖², with no penalty on the intercept. With H the hat matrix and r
the residuals, a model that never saw the rows s has the residuals (I − H_ss)⁻¹ r_s on them, so nothing is fitted twice.
"""

import numpy as np


class RidgePath:
    """`rows` are float32 and are overwritten. Time is linear in the rows once they outnumber the features."""

    def __init__(self, rows: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> None:
        from scipy.linalg import eigh

        shares = weights / weights.sum()
        self._targets = targets
        self._roots = np.sqrt(weights)[:, None]
        self._row_mean = shares.astype(np.float32) @ rows
        self._target_mean = shares @ targets
        rows -= self._row_mean
        rows *= self._roots.astype(np.float32)
        self._rows = rows
        self._centred = ((targets - self._target_mean) * self._roots).astype(np.float32)
        self._is_wide = len(rows) <= rows.shape[1]
        gram = rows @ rows.T if self._is_wide else rows.T @ rows
        variances, self._axes = eigh(gram, overwrite_a=True, check_finite=False, driver="evd")
        self._variances = np.maximum(variances, 0)

    def solution(self, alpha: float) -> tuple[np.ndarray, np.ndarray]:
        """The (features, targets) weights, and the intercepts."""

        def solve(right: np.ndarray) -> np.ndarray:
            return self._axes @ (self._axes.T @ right / (self._variances + np.float32(alpha))[:, None])

        weights = self._rows.T @ solve(self._centred) if self._is_wide else solve(self._rows.T @ self._centred)
        return weights, self._target_mean - self._row_mean @ weights

    def held_out_predictions(self, alphas: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """(alphas, rows, targets): each group's predictions by the model of all the other groups."""
        # H = B diag(gains) Bᵀ. B has the rows' principal components, and a last column for the intercept.
        components = self._axes * np.sqrt(self._variances) if self._is_wide else self._rows @ self._axes
        basis = np.hstack([components, self._roots / np.linalg.norm(self._roots)], dtype=np.float32)
        gains = np.hstack([1 / (self._variances + alphas[:, None]), np.ones((len(alphas), 1))], dtype=np.float32)
        loadings = basis.T @ self._centred
        residuals = self._centred - basis @ (gains[:, :, None] * loadings)
        order = np.argsort(groups, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
            residuals[:, rows] = _held_out_residuals(basis[rows], gains, residuals[:, rows])
        return self._targets - residuals / self._roots


def _held_out_residuals(basis: np.ndarray, gains: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """(I − H_ss)⁻¹ r_s for each alpha, in whichever is the smaller: the group's rows, or the basis."""
    rows, rank = basis.shape
    if rows <= rank:
        solved = [
            np.linalg.solve(np.eye(rows) - scaled @ scaled.T, residual)
            for scaled, residual in zip((basis * np.sqrt(gain) for gain in gains), residuals, strict=True)
        ]
        return np.array(solved)
    products = basis.T @ basis
    corrections = [  # by Woodbury's identity
        basis @ np.linalg.solve(np.diag(1 / gain) - products, basis.T @ residual)
        for gain, residual in zip(gains, residuals, strict=True)
    ]
    return residuals + np.array(corrections)
