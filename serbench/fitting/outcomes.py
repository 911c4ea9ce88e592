"""Predictions in the cache: a folder per fit, with its answers on every test set that it has met.

Each time a fit runs it adds an entry of its own, so two runs that share a cache cannot overwrite each other's answers.
"""

from collections.abc import Collection, Mapping
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from serbench.execution.cache.digests import KEY, digest
from serbench.execution.cache.store import Store


class Outcome(NamedTuple):
    """Predictions as positions in the fit's names, and their scores (no columns unless they are kept).

    `chosen` is what a tuned classifier chose. `answered` is a mask over the names: those that got any score.
    `parameters` are the model's, and `seconds` what it took to predict.
    """

    predicted: np.ndarray
    scores: np.ndarray
    chosen: str
    answered: np.ndarray
    confidence: np.ndarray
    parameters: int = 0
    seconds: float = 0.0


def read_outcomes(store: Store, fit: str) -> dict[str, Outcome]:
    """By the test set's key."""
    outcomes = {}
    for entry in filter(None, map(store.get, store.names_in(_folder(fit)))):
        keys, offsets, predicted, scores, confidence, chosen, answered, parameters, seconds = entry
        for test, rows in enumerate(starmap(slice, pairwise(offsets.tolist()))):
            costs = parameters.item(), seconds.item(test)
            outcome = Outcome(predicted[rows], scores[rows], chosen.item(), answered[test], confidence[rows], *costs)
            outcomes[keys[test].decode()] = outcome
    return outcomes


def known_outcomes(store: Store, fit: str, tests: Collection[str]) -> dict[str, Outcome]:
    """As `read_outcomes`, for a fit that has answered on these test sets."""

    def read() -> dict[str, Outcome] | None:
        outcomes = read_outcomes(store, fit)
        return outcomes if all(test in outcomes for test in tests) else None

    return store.insist(f"{_folder(fit)}/*", read)


def add_outcomes(store: Store, fit: str, outcomes: Mapping[str, Outcome]) -> None:
    keys = np.array(list(outcomes), KEY)
    predicted, scores, chosen, answered, confidence, parameters, seconds = zip(*outcomes.values(), strict=True)
    offsets = np.cumsum([0, *map(len, predicted)])
    by_row = map(np.concatenate, (predicted, scores, confidence))
    others = (np.array(values) for values in (chosen[0], answered, parameters[0], seconds))
    store.put(f"{_folder(fit)}/{digest(keys)}", keys, offsets, *by_row, *others)


def _folder(fit: str) -> str:
    return f"fits/{fit[:2]}/{fit[2:]}"
