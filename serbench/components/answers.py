"""A system's answers, which are numbers by name for one clip, and how they become a task's predictions."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from serbench.components.classifier import Classifier
from serbench.components.features import FeatureSet
from serbench.components.learning import Model
from serbench.components.system import System
from serbench.components.training import Features, Training
from serbench.emotions import canonical_emotion
from serbench.errors import shorten
from serbench.tables.values import header_key
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import BadPrediction, Prediction

NAME_BYTES = 64

Answer = Mapping[str, float]


@dataclass(frozen=True)
class Interpreter:
    """For a task's `names`. `scales` has, by rating, the gain and the offset that put an answer on its scale."""

    task: str
    names: list[str]
    relabel: dict[str, str] = field(default_factory=dict)
    scales: dict[str, list[float]] = field(default_factory=dict)

    def position(self, key: str) -> int | None:
        """Of the name that a key of an answer stands for."""
        renaming = {_spelling(old): new for old, new in self.relabel.items()}
        wanted = _spelling(renaming.get(_spelling(key), key))
        return next((position for position, name in enumerate(self.names) if _spelling(name) == wanted), None)

    def prediction(self, answers: Sequence[Answer]) -> Prediction:
        position_of = cache(self.position)
        values = np.full((len(answers), len(self.names)), np.nan)
        for row, answer in enumerate(answers):
            for key, value in answer.items():
                if (position := position_of(key)) is not None:
                    values[row, position] = _merged(values[row, position], value)
        for name, (gain, offset) in self.scales.items():
            values[:, self.names.index(name)] = gain * values[:, self.names.index(name)] + offset
        return TASKS[self.task].from_answers(self.names, values)


def _spelling(name: str) -> str:
    return header_key(canonical_emotion(name))


def _merged(earlier: float, value: float) -> float:
    """For two keys that stand for one name. Probabilities add up, and of other scores the higher counts."""
    if np.isnan(earlier):
        return value
    return earlier + value if 0 <= earlier <= 1 and 0 <= value <= 1 else max(earlier, value)


def answer_of(predictor: Any, samples: np.ndarray) -> dict[str, float]:
    """Raises `BadPrediction` unless `predictor.predict` gives numbers by name."""
    with _without_gradients():
        given = predictor.predict(samples)
    try:
        answer = {str(key): float(value) for key, value in given.items()}
    except (AttributeError, TypeError, ValueError, RuntimeError):
        answer = {}
    if not answer:
        found = shorten(" ".join(repr(given).split()), 60)
        raise BadPrediction(f'returned {found}, where a number for each name is needed, as in {{"anger": 0.9}},')
    if not np.isfinite(list(answer.values())).all():
        raise BadPrediction("returned NaN or infinity")
    return answer


def _without_gradients() -> AbstractContextManager[Any]:
    return sys.modules["torch"].no_grad() if "torch" in sys.modules else nullcontext()


class Answering(FeatureSet):
    """An untrained system as a feature set, so that each clip's answer is computed once, and cached as features are.

    A frame holds one number of the answer, and then the bytes of its key.
    """

    system: System

    def uses_gpu(self) -> bool:
        return self.system.uses_gpu()

    def extract(self, samples: np.ndarray) -> np.ndarray:
        return self.extract_frames(samples).ravel()

    def extract_frames(self, samples: np.ndarray) -> np.ndarray:
        answer = answer_of(self.system, samples)
        keys = np.array([key.encode() for key in answer], f"S{NAME_BYTES}")
        return np.column_stack([list(answer.values()), keys.view(np.uint8).reshape(-1, NAME_BYTES)])


@dataclass(frozen=True)
class UntrainedModel:
    """It is fed the frames of `Answering`."""

    interpreter: Interpreter

    def predict(self, features: Features) -> Prediction:
        assert features.frames is not None
        return self.interpreter.prediction([_stored_answer(frames) for frames in features.frames])


def _stored_answer(frames: np.ndarray) -> Answer:
    keys = (row.tobytes().rstrip(b"\0").decode(errors="ignore") for row in frames[:, 1:].astype(np.uint8))
    return dict(zip(keys, frames[:, 0].tolist(), strict=True))


@dataclass(frozen=True)
class AudioModel:
    """`predictor` is what a system's `fit` has returned."""

    predictor: Any
    interpreter: Interpreter

    def predict(self, features: Features) -> Prediction:
        assert features.audio is not None
        answers = []
        for row, samples in enumerate(features.audio):
            try:
                answers.append(self._answer(samples))
            except BadPrediction as bad:
                raise BadPrediction(bad.reason, row) from None
        return self.interpreter.prediction(answers)

    def _answer(self, samples: np.ndarray) -> Answer:
        answer, names = answer_of(self.predictor, samples), self.interpreter.names
        if strangers := [key for key in answer if key not in names and self.interpreter.position(key) is None]:
            raise BadPrediction(f"answered '{strangers[0]}', which is none of training.names ({', '.join(names)}),")
        return answer


def fitted(learner: Classifier | System, training: Training, seed: int) -> Model:
    """Whatever the learner is fed, the model takes `Features`."""
    model = learner.fit(training, seed)
    if not hasattr(model, "predict"):
        raise BadPrediction(f"returned {type(model).__name__} from fit(), where an object with predict() is needed")
    if "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module):
        model.eval()
    if learner.must_be_fed == "audio":
        return AudioModel(model, Interpreter(training.task, training.names.tolist()))
    return model


def part_of(owner: Any, part: str) -> FeatureSet | None:
    """A system's `answers`, `vectors_from` or `frames_from`; or the `whole` that a feature set selects from."""
    if part == "whole":
        selection: tuple[FeatureSet, Any] | None = owner.selected_from()
        return selection and selection[0]
    if part == "answers":
        return Answering.model_construct(system=owner)
    found: FeatureSet | None = getattr(owner, part)()
    return found
