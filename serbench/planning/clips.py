"""The clips that an experiment's folds are drawn over, with their targets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from serbench.benchmark.experiment import Experiment
from serbench.corpus.dataset import Dataset
from serbench.corpus.manifest import Manifest
from serbench.errors import InputError
from serbench.notices import Notices
from serbench.tasks.task import Task
from serbench.tasks.values import Targets

FEWEST_TO_NORMALISE = 3  # two clips would always become -1 and 1


@dataclass(frozen=True, eq=False)
class LabelledClips:
    """The chosen clips of one or more datasets, a row of `table` each.

    The arrays give each clip's position in `datasets`, its position in `manifests`, its row in that manifest, and a
    number that the copies of its recording share. The last `extra` datasets only join the training. `notices` has what
    was left out.
    """

    datasets: Sequence[Dataset]
    table: pd.DataFrame
    task: Task
    targets: Targets
    dataset: np.ndarray
    manifest: np.ndarray
    row: np.ndarray
    recording: np.ndarray
    normalize: str = "none"
    notices: Notices = field(default_factory=Notices)
    extra: int = 0

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def normalising_groups(self) -> dict[Manifest, np.ndarray]:
        """Under `normalize`: for each row of each manifest, the number of its speaker or corpus, or -1 if unused."""
        if self.normalize == "none":
            return {}
        groups = {}
        for manifest, is_member in self.is_of.items():
            groups[manifest] = np.full(len(manifest.clips), -1)
            groups[manifest][self.row[is_member]] = pd.factorize(self.table[self.normalize][is_member])[0]
        return groups

    @property
    def name(self) -> str:
        return name_of(self.datasets[: len(self.datasets) - self.extra])

    @cached_property
    def is_extra(self) -> np.ndarray:
        return self.dataset >= len(self.datasets) - self.extra

    @cached_property
    def manifests(self) -> list[Manifest]:
        return members_of(self.datasets)

    @cached_property
    def is_of(self) -> dict[Manifest, np.ndarray]:
        """For each manifest, a mask of its clips."""
        return {manifest: self.manifest == position for position, manifest in enumerate(self.manifests)}

    def for_split(self) -> pd.DataFrame:
        """As a split sees them: `corpus` as the benchmark lists it, and no speaker id in two members of a union."""
        speakers = [
            dataset.qualified(self.table[self.dataset == position], "speaker")
            for position, dataset in enumerate(self.datasets)
        ]
        names = np.array([dataset.name for dataset in self.datasets], object)
        languages = pd.Series(np.array([manifest.about.language for manifest in self.manifests])[self.manifest])
        if "language" in self.table:
            languages = self.table["language"].fillna(languages)
        return self.table.assign(
            language=languages,
            member=self.table["corpus"],
            corpus=names[self.dataset],
            speaker=pd.concat(speakers),
            target_class=self.task.classes(self.targets),
        )


def name_of(datasets: Sequence[Dataset]) -> str:
    return "+".join(dataset.name for dataset in datasets)


def members_of(datasets: Sequence[Dataset]) -> list[Manifest]:
    return [member for dataset in datasets for member in dataset.members]


def label_clips(
    experiment: Experiment, datasets: Sequence[Dataset], extra: int, recordings: np.ndarray, rejected: Collection[str]
) -> LabelledClips:
    """`recordings` has a number for each clip of the datasets' members in turn. `rejected` are digests of audio."""
    table = pd.concat([dataset.clips for dataset in datasets], keys=range(len(datasets)))
    table = table[~table["audio"].isin(rejected)]
    dataset, member, row = (table.index.get_level_values(level).to_numpy() for level in range(3))
    table = table.reset_index(drop=True)
    manifests = members_of(datasets)
    manifest = _starts([len(each.members) for each in datasets])[dataset] + member
    recording = recordings[_starts([len(each.clips) for each in manifests])[manifest] + row]

    task, choice = experiment.target, experiment.label_choice
    try:
        numbers = np.where(dataset < len(datasets) - extra, dataset, -1)
        labelled = task.label(table, numbers, choice, {each.name: each.about.ranges for each in manifests})
    except InputError as error:
        raise InputError(f"{name_of(datasets)}: {error}") from None
    notices = Notices(notes=[f"{experiment.name}: {note}" for note in labelled.notes])
    for position, utterance in zip(manifest[labelled.lacking], table["utterance"][labelled.lacking], strict=True):
        notices.leave_out(manifests[position].name, utterance, _why_lacking(task, manifests[position], utterance))

    kept = labelled.kept
    table = table.assign(emotion=choice.renamed(table["emotion"]))[kept].reset_index(drop=True)
    positions = (dataset[kept], manifest[kept], row[kept], recording[kept])
    clips = LabelledClips(datasets, table, task, labelled.targets, *positions, experiment.normalize, notices, extra)
    _check_sizes(clips)
    return clips


def _starts(sizes: list[int]) -> np.ndarray:
    return np.cumsum([0, *sizes])


def _why_lacking(task: Task, manifest: Manifest, utterance: str) -> str:
    if task.name == "emotion":
        return manifest.no_emotion[utterance]
    return f"has no {' or no '.join(task.targets)}"


def _check_sizes(clips: LabelledClips) -> None:
    for position, dataset in enumerate(clips.datasets):
        if position not in clips.dataset:
            raise InputError(f"{dataset.name} has no clip of the chosen emotions")
    if clips.normalize != "speaker":
        return
    need = f"`normalize: speaker` needs {FEWEST_TO_NORMALISE} clips of each speaker"
    for (corpus, speaker), size in clips.table.groupby(["corpus", "speaker"]).size().items():
        if not speaker:
            raise InputError(f"{need}, and {corpus} has clips with no speaker")
        if size < FEWEST_TO_NORMALISE:
            raise InputError(f"{need}, and speaker {speaker} of {corpus} has fewer")
