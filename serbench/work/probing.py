"""Running a component on small, fixed, synthetic input. A change in its answer shows a change that no key can see."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from serbench.audio.samples import RATE, SHORTEST_SAMPLES
from serbench.cache.inputs import Inputs
from serbench.cache.store import Store
from serbench.cache.warned import catching_warnings
from serbench.components.augmenter import Augmenter, Draw
from serbench.components.base import defines
from serbench.components.classifier import Classifier, Features, Model, Training
from serbench.components.features import FeatureSet
from serbench.components.tuning import Tuned
from serbench.registry import Spec
from serbench.work.components import component, seed_globals
from serbench.work.extracting import extract_clips

SPEAKERS = 6
FEWEST_ROWS = 60

Answer = list[np.ndarray]
"""An array for each thing that was asked. It is empty where the component raised."""


def probe_clips() -> dict[str, np.ndarray]:
    """By what is hard about each."""
    time, rng = np.arange(2 * RATE) / RATE, np.random.default_rng(0)
    noise = 0.1 * rng.standard_normal(len(time))
    voice = 0.3 * ((140 * time + 20 * time**2) % 1 - 0.5) + noise / 30
    sounds = {
        "voiced": voice,
        "unvoiced": noise[:RATE],
        "short": voice[:SHORTEST_SAMPLES],
        "quiet": 1e-6 * voice[:RATE],
        "loud": 20 * voice[:RATE],
        "mostly silent": np.pad(voice[:2000], 6000),
    }
    return {name: samples.astype(np.float32) for name, samples in sounds.items()}


class Shape(NamedTuple):
    """What a classifier is fed: the emotions, and the values in a vector and in a frame (0 for no frames)."""

    emotions: tuple[str, ...]
    width: int
    frame_width: int

    def training(self) -> Training:
        """Positive values, in which each emotion leans a little towards a pattern of its own."""
        rng, rows = np.random.default_rng(0), np.arange(max(FEWEST_ROWS, SPEAKERS * len(self.emotions)))
        labels = rows % len(self.emotions)
        vectors = rng.random((len(self.emotions), self.width), "f4")[labels] + 4 * rng.random(
            (len(rows), self.width), "f4"
        )
        frames = [rng.random((20, self.frame_width), "f4") + np.float32(label / 10) for label in labels]
        features = Features(vectors, frames if self.frame_width else None)
        return Training(features, np.array(self.emotions)[labels], rows, rows * SPEAKERS // len(rows))

    def test(self) -> Features:
        """Mixtures of training rows, at several levels, since a model may be sure of itself at any one."""
        features = self.training().features
        levels = np.resize(np.array([1, 0.01, 0.1, 10], np.float32), (len(features.vectors), 1))
        return Features(levels * (features.vectors + features.vectors[::-1]) / 2, features.frames)


def ask_feature_set(feature_set: FeatureSet) -> Answer:
    """Its vector for each clip, and then its frames for the first, if it has frames."""
    clips = list(probe_clips().values())
    questions = [(clip, False) for clip in clips] + [(clips[0], True)] * defines(feature_set, "extract_frames")
    return [_attempt(partial(extract_clips, feature_set, [clip], [0], frames)) for clip, frames in questions]


def ask_augmenter(augmenter: Augmenter, snr_db: Sequence[float], choices: Sequence[Hashable]) -> Answer:
    """There is a level and a choice for each clip."""
    draws = [Draw(np.random.default_rng(0), level, choice) for level, choice in zip(snr_db, choices, strict=True)]
    clips = probe_clips().values()
    return [_attempt(partial(augmenter.apply, clip, draw)) for clip, draw in zip(clips, draws, strict=True)]


def ask_classifier(classifier: Classifier, shape: Shape) -> Answer:
    def fit_and_predict(candidate: Classifier) -> np.ndarray:
        return ask_model(candidate.fit(shape.training(), 0), shape)[0]

    candidates = classifier.candidates if isinstance(classifier, Tuned) else [classifier]
    return [_attempt(partial(fit_and_predict, candidate)) for candidate in candidates]


def ask_model(model: Model, shape: Shape) -> Answer:
    """A row per clip: its scores, and the position of the emotion that it predicts."""

    def predict() -> np.ndarray:
        prediction = model.predict(shape.test())
        predicted = np.searchsorted(shape.emotions, np.asarray(prediction.emotions).astype(str))
        return np.column_stack([prediction.scores, predicted])

    return [_attempt(predict)]


def _attempt(question: Callable[[], Any]) -> np.ndarray:
    """A component that fails here is left to fail on real input, where the message can name the recording."""
    seed_globals(0)
    try:
        with catching_warnings():
            return np.array(question(), np.float32)
    except (Exception, SystemExit):
        return np.zeros(0, np.float32)


@dataclass(frozen=True)
class ProbeTask:
    """Returns the answer to `ask(component)`, and the content of the files that the component has read."""

    store: Store
    spec: Spec[Any]
    inputs: Inputs
    ask: Callable[[Any], Answer]

    @property
    def weight(self) -> float:
        return 1

    def __call__(self) -> tuple[Answer, dict[Path, str]]:
        return self.ask(component(self.spec)), self.inputs.read_here(self.store)
