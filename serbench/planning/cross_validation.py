"""An experiment's folds over one corpus, or over several that are split together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from serbench.benchmark.experiment import Experiment
from serbench.components.configured import Configured
from serbench.components.split import Split
from serbench.errors import InputError
from serbench.notices import Notices
from serbench.planning.clips import LabelledClips
from serbench.planning.folds import draw_folds
from serbench.planning.overlap import refuse_overlap
from serbench.planning.subsets import CheckedFold, TestSubset


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`folds` has those of every seed and training share."""

    experiment: Experiment
    split: Configured[Split]
    clips: LabelledClips
    folds: list[CheckedFold]
    notices: Notices

    @cached_property
    def pairs(self) -> dict[tuple[str, str], list[tuple[CheckedFold, TestSubset]]]:
        """The folds of each training corpus and test corpus."""
        pairs = defaultdict(list)
        for fold in self.folds:
            for test in fold.tests:
                pairs[fold.train.name, test.name].append((fold, test))
        return pairs

    @property
    def untrained(self) -> Iterator[dict[str, Any]]:
        """For each pair of corpora, the classes that some fold tests and never trains on."""
        setting = {"experiment": self.experiment.name, "split": self.split.label}
        for (train_corpus, test_corpus), tests in self.pairs.items():
            folds = Counter(name for fold, test in tests for name in self._untrained_in(fold, test))
            if folds:
                corpora = {"train_corpus": train_corpus, "test_corpus": test_corpus}
                yield setting | corpora | {"folds": dict(sorted(folds.items()))}

    def _untrained_in(self, fold: CheckedFold, test: TestSubset) -> set[str]:
        return self.clips.task.untrained(self.clips.targets.take(test.rows), fold.train.names)

    @property
    def tests_nothing_trained(self) -> bool:
        tests = ((fold, test) for fold in self.folds for test in fold.tests)
        classes = self.clips.task.classes(self.clips.targets)
        return all(self._untrained_in(fold, test) == set(classes[test.rows]) for fold, test in tests)

    @property
    def cell_count(self) -> int:
        return len(self.pairs) * self.experiment.cells_per_corpus


def cross_validation(
    experiment: Experiment, split: Configured[Split], clips: LabelledClips, seeds: Sequence[int]
) -> CrossValidation:
    refuse_overlap(clips)
    validation = CrossValidation(experiment, split, clips, [], Notices())
    for seed in seeds:
        folds, notices = draw_folds(clips, split, seed, experiment.train_share)
        validation.folds.extend(folds)
        validation.notices.add(notices)
    if validation.tests_nothing_trained:
        raise InputError(
            f"no fold of {split.label} on {clips.name} trains on a {clips.task.name} that it tests, so every score"
            " would be 0. Use a split that shares speakers, such as holdout."
        )
    return validation
