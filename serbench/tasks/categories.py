"""Telling classes apart: the emotions, or those of any other column."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from serbench.emotions import canonical_emotion, is_known_emotion
from serbench.errors import InputError, count
from serbench.tables.values import header_key
from serbench.tasks import class_metrics
from serbench.tasks.columns import column_named, texts_of
from serbench.tasks.doubts import doubtful_labels
from serbench.tasks.labels import LabelChoice
from serbench.tasks.metric import Metric
from serbench.tasks.stored import CONFIDENCE, SCORE_PREFIX, Coded, Predicted, StoredRows, columns_by_name
from serbench.tasks.task import Labelled, Ranges, Task, checked_scores
from serbench.tasks.values import NO_CLASS, Answers, BadPrediction, Prediction, Targets, Totals

if TYPE_CHECKING:
    import pandas as pd

NO_EMOTIONS = (
    "If a table has its emotions under another name, give that in `columns`, as in {columns: {emotion: mood}}. To"
    " predict something else, set `target`."
)


@dataclass(frozen=True)
class Categories(Task):
    column: str = "emotion"

    kind = "categories"
    metrics = class_metrics.METRICS
    method = (
        "UAR is the unweighted average recall: the mean of the recalls of the classes that the test set holds. Many"
        " papers call it unweighted accuracy (UA), and plain accuracy weighted accuracy (WA). Precision and F1 are"
        " means over those classes too, and weighted F1 weighs each by its clips. Fold error is the mean of the folds'"
        " error rates."
    )
    noun = "class"
    scores_are_answers = False

    @property
    def written(self) -> str:
        return self.column

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def _is_emotion(self) -> bool:
        return self.column == "emotion"

    def described(self, names: int) -> str:
        if self._is_emotion:
            return count(names, "emotion")
        return f"{names:,} {'class' if names == 1 else 'classes'} of {self.column}"

    def columns_in(self, clips: "pd.DataFrame") -> list[str]:
        if self._is_emotion and (clips["emotion"] != "").any():
            return ["emotion"]
        return [column_named(clips, self.column, NO_EMOTIONS if self._is_emotion else "")]

    def _classes_of(self, clips: "pd.DataFrame") -> "pd.Series":
        if self._is_emotion:
            return clips["emotion"]
        classes = texts_of(clips, self.column)
        if self.column == "speaker":
            if clips["corpus"].nunique() > 1:  # an id belongs to its corpus
                return (clips["corpus"].astype(object) + "/" + classes).where(classes != "", "")
            return classes
        labels = set(classes.unique()) - {""}
        if sum(map(is_known_emotion, labels)) > len(labels) / 2:
            return classes.map({label: canonical_emotion(label) for label in (*labels, "")})
        return classes

    def _is_chosen_among(self, classes: "pd.Series", choice: LabelChoice) -> bool:
        """Whether `relabel` and `emotions` act on the target's classes. If not, they choose clips by their emotion."""
        return self._is_emotion or choice.names_any_of(classes.unique())

    def labels_in(self, clips: "pd.DataFrame", choice: LabelChoice) -> set[str]:
        classes = self._classes_of(clips)
        if self._is_chosen_among(classes, choice):
            return set(classes.unique()) - {""}
        return super().labels_in(clips, choice)

    def doubts(self, clips: "pd.DataFrame", choice: LabelChoice) -> Iterator[str]:
        """A label that the experiment names is meant."""
        classes = self._classes_of(clips)
        if self.column == "speaker" or (choice.emotions is not None and self._is_chosen_among(classes, choice)):
            return
        sizes = choice.renamed(classes[classes != ""]).value_counts().to_dict()
        for doubt in doubtful_labels(sizes, self.column):
            if not set(doubt.labels) <= set(choice.relabel.values()):
                yield doubt.message

    def label(
        self, clips: "pd.DataFrame", dataset: np.ndarray, choice: LabelChoice, ranges: Mapping[str, Ranges]
    ) -> Labelled:
        classes = self._classes_of(clips)
        is_known = (classes != "").to_numpy()
        if self._is_chosen_among(classes, choice):
            wanted = choice.kept(classes) | ~is_known
        else:
            wanted = choice.kept(clips["emotion"])
            choice = LabelChoice()
        classes = choice.renamed(classes)
        kept = wanted & is_known
        notes = []
        held = [set(classes[kept & (dataset == number)]) for number in np.unique(dataset[dataset >= 0])]
        in_use = set.intersection(*held) if choice.emotions is None else set.union(*held)
        unshared = kept & ~classes.isin(in_use).to_numpy()
        if unshared.any():
            dropped = ", ".join(sorted(set(classes[unshared])))
            notes.append(f"left out {count(int(unshared.sum()), 'clip')} of unshared {self._plural}: {dropped}.")
        kept = kept & ~unshared
        names, positions = np.unique(classes[kept].to_numpy(str), return_inverse=True)
        if len(names) < 2:
            raise InputError(f"needs at least two {self._plural} to tell apart, and has {', '.join(names) or 'none'}")
        return Labelled(Targets(tuple(names.tolist()), positions), kept, wanted & ~is_known, notes)

    @property
    def _plural(self) -> str:
        return "emotions" if self._is_emotion else f"classes of {self.column}"

    def classes(self, targets: Targets) -> np.ndarray:
        return np.array(targets.names)[targets.values]

    def for_training(self, targets: Targets) -> Targets:
        """Over the classes that are present."""
        is_present = np.bincount(targets.values) > 0
        names = tuple(targets.names[position] for position in np.flatnonzero(is_present))
        if len(names) < 2:
            raise InputError(f"would train on one {self.column} only ({names[0]})")
        return Targets(names, (np.cumsum(is_present) - 1)[targets.values])

    def untrained(self, tested: Targets, trained: Sequence[str]) -> set[str]:
        return {tested.names[position] for position in np.unique(tested.values)} - set(trained)

    def checked(self, prediction: Prediction, names: Sequence[str], clips: int) -> tuple[np.ndarray, np.ndarray]:
        labels = np.asarray(prediction.emotions).astype(str)
        if labels.shape != (clips,):
            raise BadPrediction(f"gave labels of shape {labels.shape}, where one per clip makes ({clips},)")
        scores = checked_scores(prediction, names, clips, self.noun)
        known = np.array(names)
        positions = np.searchsorted(known, labels).clip(max=len(known) - 1)
        is_known = known[positions] == labels
        if (strange := ~is_known & (labels != NO_CLASS)).any():
            row = int(strange.argmax())
            raise BadPrediction(f"predicted '{labels[row]}', which is no class of its training set,", row)
        return np.where(is_known, positions, -1).astype(np.int32), scores

    def from_answers(self, names: Sequence[str], values: np.ndarray) -> Prediction:
        scores = np.where(np.isnan(values), -np.inf, values)
        labels = np.where(np.isnan(values).all(axis=1), NO_CLASS, np.array(names)[scores.argmax(axis=1)])
        return Prediction(labels, scores)

    def number_columns(self, names: Sequence[str], keep_scores: bool) -> dict[str, type]:
        scores = [SCORE_PREFIX + name for name in names] if keep_scores else []
        return dict.fromkeys([CONFIDENCE, *scores], np.float32)

    def stored(self, truth: Targets, predicted: Predicted, target: Coded) -> Mapping[str, Coded | np.ndarray]:
        chosen = Coded((*truth.names, NO_CLASS), predicted.labels % (len(truth.names) + 1))
        labels = {"truth": Coded(truth.names, truth.values), "predicted": chosen}
        assert predicted.confidence is not None
        scores = columns_by_name(SCORE_PREFIX, truth.names, predicted.scores)
        return {**labels, CONFIDENCE: predicted.confidence, **scores}

    def restored(self, rows: StoredRows) -> tuple[Targets, np.ndarray]:
        columns = [rows.texts("truth"), rows.texts("predicted")]
        names = sorted({name for column in columns for name in column.values})
        position = {name: number for number, name in enumerate(names)}
        truth, predicted = (np.array([position[name] for name in values])[positions] for values, positions in columns)
        return Targets(tuple(names), truth), predicted

    def totals(self, answers: Answers) -> Totals:
        return class_metrics.class_totals(answers)

    def names_held(self, answers: Answers) -> np.ndarray:
        return np.bincount(answers.truth, minlength=len(answers.names)) > 0

    def clips_of(self, answers: Answers, names: np.ndarray) -> Answers:
        return answers.take(names[answers.truth])

    def metric_within(self, column: str) -> Metric | None:
        return class_metrics.RECALL if header_key(column) == header_key(self.column) else None

    def is_answer(self, column: str) -> bool:
        return False
