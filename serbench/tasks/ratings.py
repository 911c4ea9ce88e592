"""Regression on ratings, such as arousal and valence. Moments are pooled over folds, and divided by their count."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from serbench.errors import InputError
from serbench.tables.values import header_key
from serbench.tasks.columns import clip_name, column_named, numbers_of
from serbench.tasks.estimates import Estimate
from serbench.tasks.labels import LabelChoice
from serbench.tasks.metric import Metric
from serbench.tasks.stored import Coded, Predicted, StoredRows, columns_by_name
from serbench.tasks.task import Labelled, Ranges, Task, by_name
from serbench.tasks.values import Answers, BadPrediction, Prediction, Targets, Totals

if TYPE_CHECKING:
    import pandas as pd

FLAT = 1e-10  # a variance under this share of the mean square is rounding


class Moments(NamedTuple):
    """Of the true ratings x and the predicted ones y: sums over clips, or their means."""

    n: np.ndarray
    x: np.ndarray
    y: np.ndarray
    xx: np.ndarray
    yy: np.ndarray
    xy: np.ndarray
    distance: np.ndarray


def ccc(means: Moments) -> np.ndarray:
    """Lin's concordance correlation coefficient."""
    covariance = means.xy - means.x * means.y
    spread = (means.xx - means.x**2) + (means.yy - means.y**2) + (means.x - means.y) ** 2
    return np.divide(2 * covariance, spread, out=np.zeros_like(spread), where=spread > 0)


def pearson(means: Moments) -> np.ndarray:
    """0 if either side is constant."""
    covariance = means.xy - means.x * means.y
    true_variance = means.xx - means.x**2
    predicted_variance = means.yy - means.y**2
    varies = (true_variance > FLAT * means.xx) & (predicted_variance > FLAT * means.yy)
    deviations = np.sqrt(np.abs(true_variance * predicted_variance))
    return np.divide(covariance, deviations, out=np.zeros_like(covariance), where=varies)


def mae(means: Moments) -> np.ndarray:
    return means.distance


def _mean_over_ratings(
    of_rating: Callable[[Moments], np.ndarray], bounds: tuple[float, float]
) -> Callable[[Totals], Estimate]:
    def score(pooled: np.ndarray) -> np.ndarray:
        sums = Moments(*pooled.swapaxes(0, 1))
        means = Moments(*(moment / np.maximum(sums.n, 1) for moment in sums))
        return of_rating(means).mean(axis=1)

    return lambda totals: Estimate.jackknifed(totals.sums, score, totals.sums[:, 0, 0], bounds=bounds)


METRICS = by_name(
    Metric("ccc", "CCC", _mean_over_ratings(ccc, (-1, 1)), meaning="concordance correlation", has_chance=True),
    Metric("pearson", "Pearson's r", _mean_over_ratings(pearson, (-1, 1)), short="r", has_chance=True),
    Metric("mae", "MAE", _mean_over_ratings(mae, (0, math.inf)), lower_is_better=True, is_fraction=False),
)


@dataclass(frozen=True)
class Ratings(Task):
    """A clip needs every one of the `ratings`."""

    ratings: tuple[str, ...] = ()

    kind = "ratings"
    metrics = METRICS
    method = "CCC is Lin's concordance correlation coefficient. With several ratings, a score is the mean over them."
    noun = "rating"
    needs_every_name = True

    @property
    def written(self) -> dict[str, Any]:
        return {"ratings": list(self.ratings)}

    @property
    def targets(self) -> tuple[str, ...]:
        return self.ratings

    def described(self, names: int) -> str:
        return f"ratings of {self.name}"

    def columns_in(self, clips: "pd.DataFrame") -> list[str]:
        return [column_named(clips, rating) for rating in self.ratings]

    def label(
        self, clips: "pd.DataFrame", dataset: np.ndarray, choice: LabelChoice, ranges: Mapping[str, Ranges]
    ) -> Labelled:
        values = np.column_stack([_ratings(clips, rating, ranges) for rating in self.ratings])
        wanted = choice.kept(clips["emotion"])
        is_rated = ~np.isnan(values).any(axis=1)
        kept = wanted & is_rated
        if not kept.any():
            raise InputError(f"has no clip with every one of the ratings {self.name}")
        notes = self.scale_notes(len(ranges))
        return Labelled(self.for_training(Targets(self.ratings, values[kept])), kept, wanted & ~is_rated, notes)

    def scale_notes(self, corpora: int) -> list[str]:
        return ["ratings are on a scale from 0 to 1, from the range of each corpus."] if corpora > 1 else []

    def for_training(self, targets: Targets) -> Targets:
        for name, values in zip(targets.names, targets.values.T, strict=True):
            if values.min() == values.max():
                raise InputError(f"would train on one value of {name} only ({values[0]:g})")
        return targets

    def from_answers(self, names: Sequence[str], values: np.ndarray) -> Prediction:
        if np.isnan(values).any():
            row, rating = np.argwhere(np.isnan(values))[0]
            raise BadPrediction(f"gave no {names[rating]}", int(row))
        return Prediction.of_highest(np.array(names), values)

    def scales_from(self, ends: tuple[float, float] | None, ranges: Mapping[str, Ranges]) -> dict[str, list[float]]:
        if ends is None:
            if len(ranges) > 1:
                raise InputError(
                    "across corpora, ratings run from 0 to 1. Give the ends of its own scale, as in `range: [1, 7]`."
                )
            return {}
        scales = {}
        for rating in self.ratings:
            corpus, declared = next(iter(ranges.items()))
            low, high = (0, 1) if len(ranges) > 1 else _required_ends(corpus, declared, rating)
            gain = (high - low) / (ends[1] - ends[0])
            scales[rating] = [gain, low - gain * ends[0]]
        return scales

    def number_columns(self, names: Sequence[str], keep_scores: bool) -> dict[str, type]:
        return {"rating": np.float64, "predicted_rating": np.float64}

    def stored(self, truth: Targets, predicted: Predicted, target: Coded) -> Mapping[str, Coded | np.ndarray]:
        assert predicted.scores is not None
        rating = np.array([truth.names.index(name) for name in target.values])[target.positions]
        rows = np.arange(len(rating))
        return {"rating": truth.values[rows, rating], "predicted_rating": predicted.scores[rows, rating].astype(float)}

    def restored(self, rows: StoredRows) -> tuple[Targets, np.ndarray]:
        """A row is of one rating, which its cell names."""
        return Targets(("rating",), rows.numbers("rating")[:, None]), rows.numbers("predicted_rating")[:, None]

    def shown(self, names: Sequence[str], predicted: Predicted) -> dict[str, np.ndarray]:
        return columns_by_name("", names, predicted.scores)

    def totals(self, answers: Answers) -> Totals:
        """`sums[speaker, moment, rating]`."""
        centre = answers.truth.mean(axis=0)  # which changes no metric, and keeps the sums' digits
        x = answers.truth - centre
        y = answers.predicted - centre
        moments = Moments(np.ones_like(x), x, y, x * x, y * y, x * y, np.abs(x - y))
        sums = answers.sum_by_speaker(np.stack(moments, axis=1))
        return Totals(answers.names, answers.names, sums, int(answers.clip.max()) + 1, chance=0, confusion=None)

    def metric_within(self, column: str) -> Metric | None:
        """A correlation needs the whole range of the ratings."""
        return METRICS["mae"] if column == "emotion" or self.is_answer(column) else None

    def is_answer(self, column: str) -> bool:
        return header_key(column) in map(header_key, self.ratings)


def _ratings(clips: "pd.DataFrame", rating: str, ranges: Mapping[str, Ranges]) -> np.ndarray:
    """In the corpus's own units; or, for several corpora, from 0 to 1."""
    values = numbers_of(clips, rating)
    for corpus, declared in ranges.items():
        is_member = (clips["corpus"] == corpus).to_numpy()
        if ends := _ends(declared, rating):
            _refuse_beyond(clips, np.where(is_member, values, np.nan), rating, ends)
        if len(ranges) > 1:
            low, high = _required_ends(corpus, declared, rating)
            values[is_member] = (values[is_member] - low) / (high - low)
    return values


def _ends(declared: Ranges, rating: str) -> tuple[float, float] | None:
    return next((ends for name, ends in declared.items() if header_key(name) == header_key(rating)), None)


def _required_ends(corpus: str, declared: Ranges, rating: str) -> tuple[float, float]:
    if not (ends := _ends(declared, rating)):
        raise InputError(
            f"puts ratings on one scale, and {corpus} does not say what range its {rating} has. For a table, write"
            f" `ranges: {{{rating}: [1, 5]}}` with its own ends; a loader gives `ranges` in its About."
        )
    return ends


def _refuse_beyond(clips: "pd.DataFrame", values: np.ndarray, rating: str, ends: tuple[float, float]) -> None:
    beyond = (values < min(ends)) | (values > max(ends))
    if beyond.any():
        raise InputError(
            f"{clip_name(clips, beyond)} has {values[beyond][0]:g} for {rating}, outside its range of {ends[0]:g} to"
            f" {ends[1]:g}. Correct the value or the range, or leave it blank if it is not known."
        )
