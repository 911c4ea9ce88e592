"""Learning the shares of listeners who chose each emotion, so that ties and minorities count."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from serbench.emotions import canonical_emotion
from serbench.errors import InputError
from serbench.tasks.class_metrics import f1
from serbench.tasks.columns import clip_name, numbers_of
from serbench.tasks.estimates import Estimate
from serbench.tasks.labels import LabelChoice
from serbench.tasks.metric import Metric
from serbench.tasks.stored import SCORE_PREFIX, Coded, Predicted, StoredRows, columns_by_name
from serbench.tasks.task import Labelled, Ranges, Task, by_name
from serbench.tasks.values import Answers, BadPrediction, Prediction, Targets, Totals

if TYPE_CHECKING:
    import pandas as pd

VOTES_COLUMN = re.compile(r"votes[\s_.:-]+(?!(?:total|sum|count|all|n)$)(?P<emotion>.+)", re.IGNORECASE)
VOTES_PREFIX = "votes_"
SUM_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class VoteTotals(Totals):
    """`sums` are as for categories, counting the clips in which an emotion is present. The others are by speaker."""

    divergence: np.ndarray
    predictions: np.ndarray


def is_present(shares: np.ndarray) -> np.ndarray:
    """EMO-SUPERB's rule (Wu and others, 2024): an emotion is present if it has more than an even share."""
    return shares > 1 / shares.shape[1]


def js_divergence(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Jensen and Shannon's, in bits, for each row of shares."""
    first, second = first.astype(float), second.astype(float)
    middle = (first + second) / 2

    def from_middle(shares: np.ndarray) -> np.ndarray:
        ratios = np.divide(shares, middle, out=np.ones_like(middle), where=shares > 0)
        return (shares * np.log2(ratios)).sum(axis=1)

    return (from_middle(first) + from_middle(second)) / 2


def _soft_f1(totals: VoteTotals) -> Estimate:
    """The mean is over every emotion, as in EMO-SUPERB."""

    def mean(pooled: np.ndarray) -> np.ndarray:
        return f1(*pooled.swapaxes(0, 1)).mean(axis=1)

    return Estimate.jackknifed(totals.sums, mean, totals.predictions, totals.clips)


def _mean_divergence(totals: VoteTotals) -> Estimate:
    sums = np.column_stack([totals.divergence, totals.predictions])
    return Estimate.jackknifed(sums, lambda pooled: pooled[:, 0] / np.maximum(pooled[:, 1], 1), totals.predictions)


METRICS = by_name(
    Metric("soft_f1", "soft F1", _soft_f1, has_chance=True),
    Metric("js_divergence", "JS divergence", _mean_divergence, short="JS", lower_is_better=True, is_fraction=False),
)


@dataclass(frozen=True)
class Votes(Task):
    """From the counts in a manifest's columns `votes_<emotion>`."""

    kind = "votes"
    metrics = METRICS
    method = (
        "Soft F1 is EMO-SUPERB's macro F1, in which an emotion is present if it has more than an even share of the"
        " votes. The Jensen-Shannon divergence between true and predicted shares is in bits."
    )
    noun = "emotion"

    @property
    def written(self) -> str:
        return "votes"

    @property
    def targets(self) -> tuple[str, ...]:
        return ("votes",)

    def described(self, names: int) -> str:
        return f"votes for {names:,} emotions"

    def columns_in(self, clips: "pd.DataFrame") -> list[str]:
        if not (columns := list(_emotions_by_column(clips))):
            raise InputError(
                "no clip has votes. They are counts of listeners, in columns such as votes_anger and votes_neutral."
            )
        return columns

    def labels_in(self, clips: "pd.DataFrame", choice: LabelChoice) -> set[str]:
        return set(_emotions_by_column(clips).values())

    def doubts(self, clips: "pd.DataFrame", choice: LabelChoice) -> Iterator[str]:
        columns = defaultdict(list)
        for column, emotion in _emotions_by_column(clips).items():
            columns[clips.loc[clips[column].notna(), "corpus"].iloc[0], emotion].append(column)
        for (_, emotion), alike in columns.items():
            if len(alike) > 1:
                yield f"{' and '.join(alike)} both count the votes for {emotion}. Keep one."

    def label(
        self, clips: "pd.DataFrame", dataset: np.ndarray, choice: LabelChoice, ranges: Mapping[str, Ranges]
    ) -> Labelled:
        counts = {emotion: votes for emotion, votes in _counts(clips, choice).items() if votes.any()}
        notes = []
        tested = set(np.unique(dataset[dataset >= 0]))
        if choice.emotions is None:
            chosen = [emotion for emotion, votes in counts.items() if tested <= set(np.unique(dataset[votes > 0]))]
            if unshared := sorted(counts.keys() - chosen):
                notes.append(f"left out the votes for unshared emotions: {', '.join(unshared)}.")
        else:
            chosen = [emotion for emotion in counts if choice.keeps(emotion)]
        if len(chosen) < 2:
            raise InputError(f"needs votes for at least two emotions, and has {', '.join(chosen) or 'none'}")
        names = tuple(sorted(chosen))
        votes = np.column_stack([counts[emotion] for emotion in names])
        kept = votes.sum(axis=1) > 0
        shares = votes[kept] / votes[kept].sum(axis=1, keepdims=True)
        return Labelled(Targets(names, shares), kept, ~kept, notes)

    def checked(self, prediction: Prediction, names: Sequence[str], clips: int) -> tuple[np.ndarray, np.ndarray]:
        labels, shares = super().checked(prediction, names, clips)
        unsound = (shares < 0).any(axis=1) | (np.abs(shares.sum(axis=1) - 1) > SUM_TOLERANCE)
        if unsound.any():
            raise BadPrediction("gave scores that are not shares of 1, as votes need,", int(unsound.argmax()))
        return labels, shares

    def from_answers(self, names: Sequence[str], values: np.ndarray) -> Prediction:
        """Scores become shares of those for the names. A clip with none gets even shares, so nothing is present."""
        if (negative := (values < 0).any(axis=1)).any():
            raise BadPrediction("gave a negative score, where votes need probabilities,", int(negative.argmax()))
        scores = np.nan_to_num(values)
        scores[scores.sum(axis=1) == 0] = 1
        shares = (scores / scores.sum(axis=1, keepdims=True)).astype(np.float32)
        return Prediction.of_highest(np.array(names), shares)

    def answered(self, scores: np.ndarray) -> np.ndarray:
        return scores.max(axis=0) > 0

    def number_columns(self, names: Sequence[str], keep_scores: bool) -> dict[str, type]:
        true_shares: dict[str, type] = {VOTES_PREFIX + name: np.float64 for name in names}
        return true_shares | {SCORE_PREFIX + name: np.float32 for name in names}

    def stored(self, truth: Targets, predicted: Predicted, target: Coded) -> Mapping[str, Coded | np.ndarray]:
        return {
            "predicted": Coded(truth.names, predicted.labels),
            **columns_by_name(VOTES_PREFIX, truth.names, truth.values),
            **columns_by_name(SCORE_PREFIX, truth.names, predicted.scores),
        }

    def restored(self, rows: StoredRows) -> tuple[Targets, np.ndarray]:
        names = rows.names_after(VOTES_PREFIX)
        truth = np.column_stack([rows.numbers(VOTES_PREFIX + name) for name in names])
        predicted = np.column_stack([rows.numbers(SCORE_PREFIX + name) for name in names])
        return Targets(names, truth), predicted

    def totals(self, answers: Answers) -> VoteTotals:
        true, predicted = is_present(answers.truth), is_present(answers.predicted)
        return VoteTotals(
            names=answers.names,
            tested=answers.names,
            sums=answers.sum_by_speaker(np.stack([true & predicted, true, predicted], axis=1)),
            clips=int(answers.clip.max()) + 1,
            chance=float(true.mean()),  # the F1 of naming each emotion at random, as often as it is present
            confusion=answers.truth.T @ answers.predicted,
            divergence=np.bincount(answers.speaker, js_divergence(answers.truth, answers.predicted)),
            predictions=np.bincount(answers.speaker),
        )

    def names_held(self, answers: Answers) -> np.ndarray:
        return is_present(answers.truth).sum(axis=0) > 0

    def totals_over(self, answers: Answers, names: np.ndarray) -> Totals:
        totals = self.totals(answers)
        return replace(totals, sums=totals.sums[:, :, names])

    def metric_within(self, column: str) -> Metric | None:
        return METRICS["js_divergence"] if column == "emotion" or self.is_answer(column) else None

    def is_answer(self, column: str) -> bool:
        return bool(VOTES_COLUMN.fullmatch(column))


def _emotions_by_column(clips: "pd.DataFrame") -> dict[str, str]:
    matches = (VOTES_COLUMN.fullmatch(str(column)) for column in clips)
    return {
        match[0]: canonical_emotion(match["emotion"]) for match in matches if match and clips[match[0]].notna().any()
    }


def _counts(clips: "pd.DataFrame", choice: LabelChoice) -> dict[str, np.ndarray]:
    """By emotion, once relabelled. A blank is no vote."""
    emotions = _emotions_by_column(clips)
    renaming = choice.renaming(emotions.values())
    counts = {emotion: np.zeros(len(clips)) for emotion in renaming.values()}
    for column, emotion in emotions.items():
        votes = np.nan_to_num(numbers_of(clips[["corpus", "utterance", column]], column))
        if (votes < 0).any():
            raise InputError(f"{clip_name(clips, votes < 0)} has a negative count in {column}. Correct it.")
        counts[renaming[emotion]] += votes
    return counts
