"""What can be scored with no ear for emotion: from a clip's duration and level, its sentence, or its speaker."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from serbench.tasks.columns import as_text
from serbench.tasks.task import Task
from serbench.tasks.values import Targets

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5
FEWEST_CLIPS = 2 * FOLDS
JITTER = 1e-6  # keeps a constant measure from making a singular matrix

Guess = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From the training clips' clues and targets, and the test clips' clues, to the test clips' targets."""


def shortcut_scores(task: Task, targets: Targets, clips: "pd.DataFrame") -> dict[str, float]:
    """By clue, the task's default score in five folds. They hold out speakers, unless the speaker is the clue."""
    if len(clips) < FEWEST_CLIPS:
        return {}
    truth, speakers = targets.values, _numbered(clips["speaker"])
    are_classes = truth.ndim == 1
    shuffled = np.random.default_rng(0).permutation(len(clips))
    # Each speaker's clips of a class are dealt evenly, since a class that a fold has more of is rarer in its training.
    by_clip = np.lexsort((shuffled, truth if are_classes else shuffled, speakers)).argsort() % FOLDS
    by_speaker = speakers % FOLDS if speakers.max() > 0 else by_clip

    def score(guess: Guess, clues: np.ndarray, fold: np.ndarray) -> float:
        guessed = np.zeros_like(truth)
        for is_tested in (fold == number for number in np.unique(fold)):
            guessed[is_tested] = guess(clues[~is_tested], truth[~is_tested], clues[is_tested])
        return task.default_metric.sign * task.merit(task.default_metric.name, targets, guessed)

    has_level = "rms_db" in clips  # which run folders of format 1 lack
    measures = np.column_stack([np.log(clips["seconds"]), *([clips["rms_db"]] if has_level else [])])
    name = "duration and level" if has_level else "duration"
    scores = {name: score(_discriminant if are_classes else _regression, measures, by_speaker)}
    by_group = _likeliest_class if are_classes else _group_mean
    if "text" in clips and task.name != "text" and (sentences := _numbered(clips["text"])).max() > 0:
        scores["sentence"] = score(by_group, sentences, by_speaker)
    if task.name != "speaker" and speakers.max() > 0:
        scores["speaker"] = score(by_group, speakers, by_clip)
    return scores


def _numbered(column: "pd.Series") -> np.ndarray:
    positions, values = column.factorize(use_na_sentinel=False)
    return np.unique([as_text(value) for value in values], return_inverse=True)[1][positions]


def _discriminant(measures: np.ndarray, classes: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Linear discriminant analysis, with every class equally likely."""
    present, position = np.unique(classes, return_inverse=True)
    means = _group_mean(position, measures, np.arange(len(present)))
    scatter = measures - means[position]
    weights = np.linalg.solve(scatter.T @ scatter / len(scatter) + JITTER * np.eye(measures.shape[1]), means.T)
    return present[(tested @ weights - (means.T * weights).sum(axis=0) / 2).argmax(axis=1)]


def _regression(measures: np.ndarray, values: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Least squares, kept within the range of the values."""
    centre, usual = measures.mean(axis=0), values.mean(axis=0)
    slopes = np.linalg.lstsq(measures - centre, values - usual, rcond=None)[0]
    return (usual + (tested - centre) @ slopes).clip(values.min(axis=0), values.max(axis=0))


def _likeliest_class(groups: np.ndarray, classes: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """The class that has the largest share of its clips in the group."""
    counts = np.zeros((max(groups.max(), tested.max()) + 1, classes.max() + 1))
    np.add.at(counts, (groups, classes), 1)
    return (counts / counts.sum(axis=0).clip(1)).argmax(axis=1)[tested]


def _group_mean(groups: np.ndarray, values: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """The mean of all, for a group that training lacks."""
    size = max(groups.max(), tested.max()) + 1
    sums = np.column_stack([np.bincount(groups, column, size) for column in values.T])
    counts = np.bincount(groups, minlength=size)[:, None]
    return np.where(counts > 0, sums / counts.clip(1), values.mean(axis=0))[tested]
