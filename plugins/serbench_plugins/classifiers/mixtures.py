"""Gaussian mixtures with diagonal covariances, on standardised rows.

A log-density is linear in a row's values and their squares, so each step of EM is two matrix products.
"""

import numpy as np

MOST_ITERATIONS = 50
TOLERANCE = 1e-4  # the gain in log-likelihood, per row and dimension, that is worth another iteration
LOWEST_VARIANCE = 1e-3


def moments(rows: np.ndarray) -> np.ndarray:
    """(2 · values + 1, rows): each row's values, their squares and a 1."""
    return np.vstack([rows.T, np.square(rows.T), np.ones(len(rows), np.float32)])


def fit_mixture(rows: np.ndarray, components: int, prior_rows: float, rng: np.random.Generator) -> np.ndarray:
    """(components, 2 · values + 1) coefficients that turn `moments` into each component's weighted log-density.

    Each variance is drawn towards 1, that of all the training data, as if by `prior_rows` more rows.
    """
    columns, width = moments(rows), rows.shape[1]
    means = rows[rng.choice(len(rows), components, replace=False)].astype(np.float64)
    coefficients = _coefficients(np.ones(components), means, np.ones_like(means))
    previous = -np.inf
    for _ in range(MOST_ITERATIONS):
        shares, likelihoods = posteriors(coefficients @ columns)
        sums = (shares @ columns.T).astype(np.float64)
        sizes = sums[:, -1:] + 1e-6
        means = sums[:, :width] / sizes
        variances = (sums[:, width:-1] - sizes * means**2 + prior_rows) / (sizes + prior_rows)
        coefficients = _coefficients(sizes[:, 0], means, np.maximum(variances, LOWEST_VARIANCE))
        if components == 1 or (likelihood := likelihoods.mean() / width) - previous < TOLERANCE:
            break
        previous = likelihood
    return coefficients


def posteriors(logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (components, ...) weighted log-densities: each component's share, and the mixture's log-likelihood."""
    top = logs.max(axis=0)
    shares = np.exp(np.maximum(logs - top, -40))  # smaller shares would be subnormal later, which is very slow
    totals = shares.sum(axis=0)
    shares /= totals
    return shares, top + np.log(totals)


def _coefficients(sizes: np.ndarray, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    constant = np.log(sizes / sizes.sum()) - (means**2 / variances + np.log(2 * np.pi * variances)).sum(axis=1) / 2
    return np.column_stack([means / variances, -0.5 / variances, constant]).astype(np.float32)
