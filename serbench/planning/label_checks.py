"""Checking an experiment's target, `relabel` and `emotions` against the labels that its corpora have."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from serbench.benchmark.experiment import Experiment
from serbench.corpus.dataset import Dataset
from serbench.emotions import is_known_emotion
from serbench.errors import InputError, Problems, unknown


def check_targets(experiment: Experiment, datasets: Sequence[Dataset]) -> None:
    """Refuse a corpus that lacks the target altogether, or has two values of it for one clip."""
    problems = Problems()
    for member in (member for dataset in datasets for member in dataset.members if len(member.clips)):
        with problems.gathering(f"{experiment.where['target']}: {member.name}"):
            for column in experiment.target.columns_in(member.clips):
                if utterance := member.disputed.get(column):
                    raise InputError(
                        f"{utterance} is listed twice, with different values of {column}. Give each clip one row, with"
                        " the mean of its ratings or the counts of its votes."
                    )
    problems.refuse_if_any()


def check_labels(experiment: Experiment, datasets: Sequence[Dataset], all_present: bool) -> list[str]:
    """Returns notes. A label that no corpus has is refused, unless it may be that of a corpus which is absent."""
    labels = _Labels(experiment, datasets, all_present)
    faults = [*labels.relabel_faults(), *labels.emotion_faults(), *labels.doubts()]
    if faults:
        raise InputError(*faults)
    return [f"{experiment.name}: {note}" for note in (*labels.absences(), *labels.give_aways())]


class _Labels:
    """Labels are held by their folded case, with their spelling as the value."""

    def __init__(self, experiment: Experiment, datasets: Sequence[Dataset], all_present: bool) -> None:
        self.experiment = experiment
        self.datasets = datasets
        self.all_present = all_present
        self.before: dict[str, str] = {}
        self.after: dict[str, str] = {}
        self.after_by_corpus: dict[str, set[str]] = {}
        for member in (member for dataset in datasets for member in dataset.members if len(member.clips)):
            labels = experiment.target.labels_in(member.clips, experiment.label_choice)
            renamed = _folded(experiment.label_choice.renaming(labels).values())
            self.before |= _folded(labels)
            self.after |= renamed
            self.after_by_corpus[member.name] = set(renamed)

    def relabel_faults(self) -> Iterator[str]:
        for old in self.experiment.relabel:
            # One relabelling often serves corpora that differ, so a word of the vocabulary is no slip.
            if not is_known_emotion(old) and self._is_a_fault(old, self.before):
                message = unknown("emotion", old, sorted(self.before.values()))
                yield f"{self.experiment.where['relabel']}: relabel: {message}"

    def emotion_faults(self) -> Iterator[str]:
        for emotion in self.experiment.emotions or ():
            if self._is_a_fault(emotion, self.after):
                yield f"{self.experiment.where['emotions']}: {unknown('emotion', emotion, sorted(self.after.values()))}"

    def _is_a_fault(self, word: str, labels: dict[str, str]) -> bool:
        if word.casefold() in labels:
            return False
        looks_misspelt = not is_known_emotion(word) and bool(get_close_matches(word.casefold(), labels, cutoff=0.75))
        return self.all_present or looks_misspelt

    def doubts(self) -> Iterator[str]:
        for dataset in self.datasets:
            for doubt in self.experiment.target.doubts(dataset.clips, self.experiment.label_choice):
                yield f"{self.experiment.where['corpora']}: {dataset.name}: {doubt}"

    def absences(self) -> Iterator[str]:
        for old in self.experiment.relabel:
            if old.casefold() not in self.before:
                yield f"no clip is labelled '{old}', so none is relabelled."
        for emotion in self.experiment.emotions or ():
            if lacking := [name for name, labels in self.after_by_corpus.items() if emotion.casefold() not in labels]:
                yield f"there is no '{emotion}' in {', '.join(lacking)}."

    def give_aways(self) -> Iterator[str]:
        if self.experiment.emotions is not None or self.experiment.target.name not in ("emotion", "votes"):
            return
        for dataset in self.datasets:
            sets = [self.after_by_corpus[member.name] for member in dataset.members if len(member.clips)]
            if partial := ", ".join(self.after[label] for label in sorted(set.union(*sets) - set.intersection(*sets))):
                yield (
                    f"only some members of {dataset.name} have {partial}, so a classifier can tell these by their"
                    " corpus. List the shared ones in `emotions` to avoid that."
                )


def _folded(labels: Iterable[str]) -> dict[str, str]:
    return {label.casefold(): label for label in labels}
