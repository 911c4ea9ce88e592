"""Costly fits in the cache. They are kept as saved models are, so a shared cache can run no code."""

from typing import Any

import numpy as np

from serbench.components.configured import Spec
from serbench.components.learning import Learning, Model
from serbench.components.seeding import seed_globals
from serbench.components.training import Features
from serbench.errors import InputError, summary
from serbench.execution.cache.store import Store
from serbench.execution.instances import worker_registry
from serbench.fitting.archive import model_bytes, model_from

COSTLY_SECONDS = 10
CHECKED_ROWS = 3


def is_costly(learner: Learning, seconds: float) -> bool:
    return learner.must_be_fed != "vectors" or seconds > COSTLY_SECONDS


def is_kept(store: Store, fit: str) -> bool:
    return store.has(_entry(fit))


def kept_model(store: Store, spec: Spec[Any], fit: str) -> Model | None:
    if not (stored := store.get(_entry(fit))):
        return None
    try:
        return model_from(stored[0].tobytes(), worker_registry(spec.environment))
    except InputError:
        return None


def keep_model(store: Store, spec: Spec[Any], fit: str, model: Model, features: Features) -> str | None:
    """Why it cannot be kept, if it cannot. A copy must give the same scores for some of these `features`."""
    some = features.take(np.arange(min(CHECKED_ROWS, len(features.vectors))))
    try:
        expected = _scores(model, some)
    except Exception:
        return None  # its test sets will show the fault, and name the recording
    try:
        content = model_bytes(model)
        if not np.array_equal(_scores(model_from(content, worker_registry(spec.environment)), some), expected):
            return "a copy gives other scores"
    except Exception as error:
        return str(error) if isinstance(error, InputError) else summary(error)
    store.put(_entry(fit), np.frombuffer(content, np.uint8))
    return None


def _scores(model: Model, features: Features) -> np.ndarray:
    seed_globals(0)
    return np.asarray(model.predict(features).scores)


def _entry(fit: str) -> str:
    return f"models/{fit[:2]}/{fit[2:]}"
