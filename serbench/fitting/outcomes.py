"""Predictions in the cache: a folder per fit, with its answers on every test set that it has met.

Each time a fit runs it adds an entry of its own, so two runs that share a cache cannot overwrite each other's answers.
"""

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from serbench.execution.cache.digests import KEY, digest
from serbench.execution.cache.store import Store


class Outcome(NamedTuple):
    """Predictions as positions in the fit's names, and their scores (no columns unless they are kept).

    `chosen` is what a tuned classifier chose. `answered` is a mask over the names: those that got any score.
    """

    predicted: np.ndarray
    scores: np.ndarray
    chosen: str
    answered: np.ndarray


def read_outcomes(store: Store, fit: str) -> dict[str, Outcome]:
    """By the test set's key."""
    outcomes = {}
    for entry in filter(None, map(store.get, store.names_in(_folder(fit)))):
        keys, offsets, predicted, scores, chosen, answered = entry
        for key, (start, end), names in zip(keys.tolist(), pairwise(offsets.tolist()), answered, strict=True):
            outcomes[key.decode()] = Outcome(predicted[start:end], scores[start:end], chosen.item(), names)
    return outcomes


def known_outcomes(store: Store, fit: str, tests: Collection[str]) -> dict[str, Outcome]:
    """As `read_outcomes`, for a fit that has answered on these test sets."""

    def read() -> dict[str, Outcome] | None:
        outcomes = read_outcomes(store, fit)
        return outcomes if all(test in outcomes for test in tests) else None

    return store.insist(f"{_folder(fit)}/*", read)


def add_outcomes(store: Store, fit: str, outcomes: Mapping[str, Outcome]) -> None:
    keys = np.array(list(outcomes), KEY)
    predicted, scores, chosen, answered = zip(*outcomes.values(), strict=True)
    offsets = np.cumsum([0, *map(len, predicted)])
    arrays = keys, offsets, np.concatenate(predicted), np.concatenate(scores), np.array(chosen[0]), np.array(answered)
    store.put(f"{_folder(fit)}/{digest(keys)}", *arrays)


def _folder(fit: str) -> str:
    return f"fits/{fit[:2]}/{fit[2:]}"
