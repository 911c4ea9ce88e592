"""What each kind of component must do. A check raises `Breach`, or passes."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from serbench.authoring import samples
from serbench.components.augmenter import Augmenter, Batch, Draw
from serbench.components.base import Component, defines
from serbench.components.classifier import Classifier
from serbench.components.configured import Configured
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.split import Split
from serbench.components.training import Features
from serbench.corpus.datasets import Datasets
from serbench.corpus.manifest import COLUMNS
from serbench.corpus.sounds import sound_files
from serbench.errors import summary
from serbench.execution.session import Session
from serbench.features.augmenting import ComponentFailure, finite_array
from serbench.features.probe import probe_clips
from serbench.fitting.job import Failure, predictions
from serbench.planning.folds import draw_folds
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import TaskKind


class Breach(Exception):
    """The message says which promise is broken."""


def _require(promise: Any, breach: str) -> None:
    if not promise:
        raise Breach(breach)


def _on_clips(name: str, function: Callable[[np.ndarray], Any], dimensions: int) -> list[np.ndarray]:
    """Its results on the hard clips, if they are finite, repeatable in any order, and leave the input alone."""
    clips = probe_clips()
    results: dict[str, np.ndarray] = {}
    for kind, clip in [*clips.items(), *reversed(clips.items())]:
        try:
            result = finite_array(function(given := clip.copy()), dimensions, name)
        except ComponentFailure as failure:
            raise Breach(f"{failure} on the {kind} clip") from None
        except Exception as error:
            raise Breach(f"{name} raised {summary(error)} on the {kind} clip") from None
        _require(np.array_equal(given, clip), "it changes its input")
        _require(np.array_equal(results.setdefault(kind, result), result), f"it gives two results for the {kind} clip")
    return list(results.values())


def _feature_set(session: Session, configured: Configured[FeatureSet]) -> None:
    features, name = configured.component, configured.spec.name
    batched = defines(features, "extract_batch")
    vectors = _on_clips(name, (lambda clip: features.extract_batch([clip])[0]) if batched else features.extract, 1)
    _require(len(set(map(len, vectors))) == 1, "its vectors differ in length from clip to clip")
    if batched:
        together = np.array(features.extract_batch(list(probe_clips().values())), np.float32)
        _require(np.array_equal(together, vectors), "a clip's vector depends on the others in its batch")
    if (names := features.column_names()) is not None:
        _require(len(set(names)) == len(names) == len(vectors[0]), "its column names are not one for each value")
    if defines(features, "extract_frames"):
        widths = {frames.shape[1] for frames in _on_clips(name, features.extract_frames, 2)}
        _require(len(widths) == 1, "its frames differ in width from clip to clip")


def _augmenter(session: Session, configured: Configured[Augmenter]) -> None:
    augmenter, chosen = configured.component, None
    for role in ("train", "test") if defines(augmenter, "choose") else ():
        batches = (Batch(role, range(5), np.random.default_rng(0), partial(sound_files, session)) for _ in range(2))
        first, second = (list(augmenter.choose(batch)) for batch in batches)
        _require(len(first) == 5, "it does not choose once for each clip")
        _require(session.keys.of(first) == session.keys.of(second), "it chooses differently from the same seeds")
        chosen = first[0]
    _on_clips(configured.spec.name, lambda clip: augmenter.apply(clip, Draw(np.random.default_rng(0), 10, chosen)), 1)


def _classifier(session: Session, configured: Configured[Classifier]) -> None:
    tasks = [task.kind for task in TASKS.values() if configured.component.learns_task(task.kind)]
    _require(tasks, "it learns no task")
    for task, names in product(tasks, (2, 3)):
        first, second = (_fit_and_predict(configured, task, names) for _ in range(2))
        _require(all(map(np.array_equal, first, second)), "it predicts differently from the same seed")


def _fit_and_predict(configured: Configured[Classifier], task: TaskKind, names: int) -> tuple[np.ndarray, np.ndarray]:
    original = samples.training(task, names)
    if not configured.component.wants_frames():
        original = replace(original, features=Features(original.features.vectors))
    training = copy.deepcopy(original)
    predict = partial(predictions, configured.spec.name, configured.component.fit(training, 0))
    try:
        labels, scores = predict(training.features, task, original.names.tolist())
        _, scores_alone = predict(training.features.take(np.arange(1)), task, original.names.tolist())
    except Failure as failure:
        raise Breach(failure.reason) from None
    same_features = np.array_equal(training.features.vectors, original.features.vectors)
    same_targets = np.array_equal(training.emotions, original.emotions) and np.array_equal(
        training.targets, original.targets
    )
    _require(same_features and same_targets, "it changes its input")
    _require(np.allclose(scores_alone, scores[:1], atol=1e-3), "a clip's scores depend on the other test clips")
    return labels, scores


def _split(session: Session, configured: Configured[Split]) -> None:
    clips = samples.labelled_clips(3 if configured.component.across_corpora else 1)
    draw_folds(clips, configured, 0)
    tables = [clips.for_split() for _ in range(2)]
    first, second = (
        [np.asarray(side).tolist() for fold in configured.component.split(table, 0) for side in fold]
        for table in tables
    )
    _require(first == second, "it draws different folds from the same seed")
    _require(tables[0].equals(clips.for_split()), "it changes its input")


def _corpus(session: Session, configured: Configured[Corpus]) -> None:
    first, second = (Datasets(session).require(configured.component).unless_empty().clips for _ in range(2))
    session.problems.refuse_if_any()
    _require(first.equals(second), "it gives two different manifests of the same files")
    emotions = set(first["emotion"]) - {""}
    _require(emotions or len(first.columns) > len(COLUMNS), "it gives no clip an emotion, or a column of its own")
    _require(len(emotions) != 1, "it finds only one emotion")


CONTRACTS: dict[type[Component], Callable[[Session, Configured[Any]], None]] = {
    Corpus: _corpus,
    Augmenter: _augmenter,
    FeatureSet: _feature_set,
    Classifier: _classifier,
    Split: _split,
}
