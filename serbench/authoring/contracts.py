"""What each kind of component must do. A check raises `Breach`, or passes."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from serbench.authoring import samples
from serbench.components.answers import Answering, fitted, part_of
from serbench.components.augmenter import Augmenter, Batch, Draw
from serbench.components.base import Component, defines
from serbench.components.classifier import Classifier
from serbench.components.configured import Configured
from serbench.components.corpus import Corpus
from serbench.components.features import FeatureSet
from serbench.components.seeding import prepare_torch, seeded
from serbench.components.split import Fold, Split
from serbench.components.system import Pair, System
from serbench.components.training import Features, Training
from serbench.corpus.datasets import Datasets
from serbench.corpus.manifest import COLUMNS
from serbench.corpus.sounds import sound_files
from serbench.errors import summary
from serbench.execution.session import Session
from serbench.features.augmenting import ComponentFailure, finite_array
from serbench.features.job import extract_clips
from serbench.features.probe import probe_clips, selected_columns
from serbench.fitting.job import Failure, predictions
from serbench.fitting.probe import Shape
from serbench.planning.folds import draw_folds
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import BadPrediction, TaskKind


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
        except BadPrediction as bad:
            raise Breach(f"{name} {bad.reason} on the {kind} clip") from None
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
    if whole := part_of(features, "whole"):
        clips = list(probe_clips().values())
        wider = np.array(extract_clips(whole, clips, [0] * len(clips), frames=False), np.float32)
        selected = wider.take(selected_columns(features), axis=1, mode="clip")
        _require(np.array_equal(selected, vectors), "its vectors are not the values that selected_from() names")
        if defines(features, "extract_frames_and_whole"):
            frames, vector = features.extract_frames_and_whole(clips[0].copy())
            is_same = np.array_equal(frames, features.extract_frames(clips[0].copy()))
            is_same &= np.array_equal(np.asarray(vector, np.float32), wider[0])
            _require(is_same, "extract_frames_and_whole() differs from the two that it stands for")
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


def _learner(session: Session, configured: Configured[Any]) -> None:
    tasks = [task.kind for task in TASKS.values() if configured.component.learns_task(task.kind)]
    _require(tasks, "it learns no task")
    for task, names in product(tasks, (2, 3)):
        training = _training_for(configured.component, task, names)
        first, second = (_fit_and_predict(configured, training) for _ in range(2))
        _require(all(map(np.array_equal, first, second)), "it predicts differently from the same seed")


def _training_for(learner: Classifier | System, task: TaskKind, names: int) -> Training:
    if isinstance(learner, Classifier):
        training = samples.training(task, names)
        return training if learner.wants_frames() else replace(training, features=Features(training.features.vectors))
    training = Shape(samples.EMOTIONS[:names], 0, 0, task, audio=True).training()
    if learner.must_be_fed == "audio":
        return training
    clips, seeds = training.audio, range(len(training.audio))
    vectors, frames = learner.vectors_from(), learner.frames_from()
    features = Features(
        np.array(extract_clips(vectors, clips, seeds, False), np.float32) if vectors else training.features.vectors,
        extract_clips(frames, clips, seeds, True) if frames else None,
    )
    return replace(training, features=features)


def _fit_and_predict(configured: Configured[Any], original: Training) -> tuple[np.ndarray, np.ndarray]:
    training, names = copy.deepcopy(original), original.names.tolist()
    try:
        with seeded(0):
            predict = partial(predictions, configured.spec.name, fitted(configured.component, training, 0))
            labels, scores = predict(training.features, training.task, names)
            _, scores_alone = predict(training.features.take(np.arange(1)), training.task, names)
    except (Failure, BadPrediction) as failure:
        raise Breach(failure.reason) from None
    same_features = np.array_equal(training.features.vectors, original.features.vectors)
    same_targets = np.array_equal(training.emotions, original.emotions) and np.array_equal(
        training.targets, original.targets
    )
    _require(same_features and same_targets, "it changes its input")
    _require(np.allclose(scores_alone, scores[:1], atol=1e-3), "a clip's scores depend on the other test clips")
    return labels, scores


def _system(session: Session, configured: Configured[System]) -> None:
    system = configured.component
    if isinstance(system, Pair):
        for features in system.features:
            _feature_set(session, replace(configured, component=features))  # type: ignore[arg-type]
        _learner(session, replace(configured, component=system.classifier))  # type: ignore[arg-type]
    elif defines(system, "fit"):
        prepare_torch(session.keys.contents(system).libraries)
        _learner(session, configured)
    elif defines(system, "look_up"):
        clips = samples.labelled_clips(1).table
        first, second = (list(system.look_up(clips.copy())) for _ in range(2))
        _require(first == second, "it looks up two different sets of answers")
        _require(all(0 <= imported.row < len(clips) for imported in first), "it answers for a row that is no clip")
    else:
        _on_clips(configured.spec.name, Answering.model_construct(system=system).extract_frames, 2)


def _split(session: Session, configured: Configured[Split]) -> None:
    clips = samples.labelled_clips(3 if configured.component.across_corpora else 1)
    draw_folds(clips, configured, 0)
    tables = [clips.for_split().assign(recording=clips.recording) for _ in range(3)]
    first, second = (
        [np.asarray(rows).tolist() for fold in configured.component.split(table, 0) for rows in _sets(fold)]
        for table in tables[:2]
    )
    _require(first == second, "it draws different folds from the same seed")
    _require(tables[0].equals(tables[2]), "it changes its input")


def _sets(fold: Fold) -> list[Any]:
    return [rows for side in fold for rows in (side.values() if isinstance(side, Mapping) else [side])]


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
    Classifier: _learner,
    System: _system,
    Split: _split,
}
