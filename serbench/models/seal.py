"""What a saved model needs and does not hold: its plugins, and the files that they and its feature sets read.

The model records their state, and is refused once that has changed, since it would then be fed other features.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from serbench.components.base import Component, nested
from serbench.components.classifier import Classifier
from serbench.components.learning import Model
from serbench.components.system import System
from serbench.errors import InputError
from serbench.execution.cache.inputs import Inputs
from serbench.execution.ingredients import Ingredient, changed, code_of, files_of, gathered, have_changed, named_files
from serbench.execution.probing import Answer
from serbench.execution.session import Session
from serbench.features.probe import ask_feature_set
from serbench.fitting.probe import Shape, ask_model
from serbench.models.file import ModelFile
from serbench.planning.learners import Extractor, Learner
from serbench.tasks.values import TaskKind

TOLERANCE = 1e-3  # of a value's size; another processor rounds differently


def seal(session: Session, learner: Learner, shape: Shape | None, answer: Answer) -> dict[str, Any]:
    """For the model's description. `answer` is the fitted model's to the probe of this `shape`."""
    answers = {"model": answer}
    for position, extractor in enumerate(learner.extractors):
        is_new = extractor.identity not in {earlier.identity for earlier in learner.extractors[:position]}
        if is_new and not extractor.identity.is_built_in:
            again = session.identities.probed(extractor.identity, ask_feature_set)
            answers[str(position)] = if_repeated(extractor.identity.answer, again.answer)
    classifier = learner.identity
    ingredients = [*_of_features(session, learner.extractors), *code_of(classifier.contents.sources)]
    ingredients += named_files(classifier.inputs.saved(session.store))
    return {
        "ingredients": gathered(ingredients),
        "answers": {key: [array.tolist() for array in arrays] for key, arrays in answers.items()},
        "probe": shape,
        "plugin_classifiers": sorted(set(_plugin_classifiers(session, classifier.configured.component))),
    }


def if_repeated(answer: Answer, again: Answer) -> Answer:
    """An answer that differs each time says nothing about a change."""
    return answer if _agree(answer, again) else []


def refuse_if_changed(session: Session, file: ModelFile, extractors: Sequence[Extractor], model: Model) -> None:
    about = file.about
    if about["ingredients"] is None:
        if about["plugins"] or any(_of_features(session, extractors)):
            session.notices.note("the model's format does not record its plugins or files, so they were not checked.")
        return
    differing = [
        f"what {extractor.configured.spec.name} computes"
        for position, extractor in enumerate(extractors)
        if not _agree(about["answers"].get(str(position), []), extractor.identity.answer)
    ]
    if about["probe"] and not _agree(about["answers"]["model"], ask_model(model, _shape(*about["probe"]))):
        differing.append(f"what {about['classifier'] or about['system']} computes")
    now = gathered([*_of_features(session, extractors), *_of_classifiers(session, about["plugin_classifiers"])])
    if names := changed(about["ingredients"], now) or differing:
        raise InputError(
            f"{have_changed(names)} since {file.path} was trained, so its labels would be wrong. Restore what it was"
            " trained with, or run the benchmark and `serbench train` again."
        )


def _of_features(session: Session, extractors: Sequence[Extractor]) -> Iterator[Ingredient]:
    for extractor in extractors:
        yield from files_of(session.store, extractor.identity)


def _of_classifiers(session: Session, names: list[str]) -> Iterator[Ingredient]:
    """Their code, and what it has read in this process. What only fitting needs may be gone by now."""
    sources: set[Path] = set()
    classes = session.registry.classes[System] | session.registry.classes[Classifier]
    for cls in filter(None, map(classes.get, names)):
        code = session.keys.code.code_of(cls, True).outside
        sources.update(code)
        yield from code_of(code)
    yield from named_files(Inputs("", frozenset(sources)).read_here(session.store))


def _plugin_classifiers(session: Session, component: Component) -> Iterator[str]:
    """The names of those from outside serbench, at any depth."""
    for inner in nested(component):
        if session.keys.code.code_of(type(inner), True).outside:
            yield session.registry.name_of(inner)


def _shape(names: list[str], width: int, frame_width: int, task: TaskKind, audio: bool) -> Shape:
    return Shape(tuple(names), width, frame_width, task, audio)


def _agree(stored: Sequence[Any], answer: Answer) -> bool:
    """A stored answer that is empty agrees with any."""
    if stored and len(stored) != len(answer):
        return False
    for then, now in zip(map(np.asarray, stored), answer, strict=False):
        if not then.size and not now.size:
            continue
        sizes = np.abs(then[np.isfinite(then)])
        floor = TOLERANCE * np.median(sizes) if sizes.size else 0
        if then.shape != now.shape or not np.allclose(now, then, TOLERANCE, floor, equal_nan=True):
            return False
    return True
