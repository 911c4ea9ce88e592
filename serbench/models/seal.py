"""What a saved model needs and does not hold: its plugins, and the files that they and its feature sets read.

The model records their state, and is refused once that has changed, since it would then be fed other features.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from serbench.cache.inputs import Inputs
from serbench.components.base import Component, leaves
from serbench.components.classifier import Classifier, Model
from serbench.errors import InputError
from serbench.ingredients import Ingredient, changed, code_of, files_of, gathered, have_changed, named_files
from serbench.models.file import ModelFile
from serbench.planning.grid import Learner, View
from serbench.registry import Registry
from serbench.session import Session
from serbench.work.probing import Answer, Shape, ask_feature_set, ask_model

TOLERANCE = 1e-3  # of a value's size; another processor rounds differently


def seal(session: Session, registry: Registry, learner: Learner, shape: Shape | None, answer: Answer) -> dict[str, Any]:
    """For the model's description. `answer` is the fitted model's to the probe of this `shape`."""
    answers = {}
    for position, view in enumerate(learner.views):
        if not view.frames and not view.identity.is_built_in:
            again = session.identities.probed(view.identity, ask_feature_set)
            answers[str(position)] = if_repeated(view.identity.answer, again.answer)
    classifier = learner.identity
    ingredients = [*_of_features(session, learner.views), *code_of(classifier.contents.sources)]
    ingredients += named_files(classifier.inputs.saved(session.store))
    return {
        "ingredients": gathered(ingredients),
        "answers": {key: [array.tolist() for array in own] for key, own in (answers | {"model": answer}).items()},
        "probe": shape,
        "plugin_classifiers": sorted(set(_plugin_classifiers(session, registry, classifier.choice.component))),
    }


def if_repeated(answer: Answer, again: Answer) -> Answer:
    """An answer that differs each time says nothing about a change."""
    return answer if _agree(answer, again) else []


def refuse_if_changed(session: Session, registry: Registry, file: ModelFile, views: list[View], model: Model) -> None:
    about = file.about
    if about["ingredients"] is None:
        if about["plugins"] or any(_of_features(session, views)):
            session.notices.note("the model's format does not record its plugins or files, so they were not checked.")
        return
    differing = [
        f"what {view.features.spec.name} computes"
        for position, view in enumerate(views)
        if not _agree(about["answers"].get(str(position), []), view.identity.answer)
    ]
    if about["probe"] and not _agree(about["answers"]["model"], ask_model(model, Shape(*about["probe"]))):
        differing.append(f"what {about['classifier']} computes")
    now = gathered([*_of_features(session, views), *_of_classifiers(session, registry, about["plugin_classifiers"])])
    if names := changed(about["ingredients"], now) or differing:
        raise InputError(
            f"{have_changed(names)} since {file.path} was trained, so its labels would be wrong. Restore what it was"
            " trained with, or run the benchmark and `serbench train` again."
        )


def _of_features(session: Session, views: Sequence[View]) -> Iterator[Ingredient]:
    for view in views:
        yield from files_of(session.store, view.identity)


def _of_classifiers(session: Session, registry: Registry, names: list[str]) -> Iterator[Ingredient]:
    """Their code, and what it has read in this process. What only fitting needs may be gone by now."""
    sources: set[Path] = set()
    for cls in filter(None, map(registry.classes[Classifier].get, names)):
        code = session.keys.code.code_of(cls, True).outside
        sources.update(code)
        yield from code_of(code)
    yield from named_files(Inputs("", frozenset(sources)).read_here(session.store))


def _plugin_classifiers(session: Session, registry: Registry, component: Component) -> Iterator[str]:
    """The names of those from outside serbench, at any depth."""
    if session.keys.code.code_of(type(component), True).outside:
        yield registry.name_of(component)
    for value in leaves(dict(component)):
        if isinstance(value, Component):
            yield from _plugin_classifiers(session, registry, value)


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
