"""Softmax regression on shares of votes. It minimises C · Σ cross-entropy + ½ ‖w‖², with free intercepts."""

import numpy as np

TOLERANCE = 1e-4  # of the mean gradient, as in scikit-learn


def fit_softmax(rows: np.ndarray, shares: np.ndarray, C: float, max_iter: int) -> tuple[np.ndarray, bool]:
    """The (features + 1, emotions) weights, with the intercepts last; and whether they converged."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    shape = (rows.shape[1] + 1, shares.shape[1])

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, intercepts = np.split(flat.reshape(shape), [-1])
        logs = log_softmax(rows @ weights.astype(np.float32) + intercepts, axis=1)
        errors = np.exp(logs) - shares
        loss = np.square(weights).sum() / (2 * C) - (shares * logs).sum()
        gradient = np.vstack([(errors.T.astype(np.float32) @ rows).T + weights / C, errors.sum(axis=0)])
        return loss / len(rows), gradient.ravel() / len(rows)

    options = {"maxiter": max_iter, "gtol": TOLERANCE, "ftol": 1e-12}
    found = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(shape).astype(np.float32), found.nit < max_iter
