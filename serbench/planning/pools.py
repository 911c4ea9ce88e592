"""The clips that an experiment's folds are drawn over."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from serbench.benchmark.model import Experiment
from serbench.corpus.datasets import Dataset
from serbench.corpus.labels import doubtful_labels
from serbench.corpus.manifest import Manifest
from serbench.corpus.recordings import recording_numbers
from serbench.emotions import is_known_emotion
from serbench.errors import InputError, count
from serbench.notices import Notices
from serbench.options import unknown
from serbench.session import Session

FEWEST_TO_NORMALISE = 3  # two clips would always become -1 and 1

Rejected = dict[str, set[str]]
"""By experiment, the digests of the clips that one of its feature sets cannot take."""


@dataclass(frozen=True, eq=False)
class Pool:
    """The chosen clips of one or more datasets.

    The arrays give each clip's position in `datasets`, its position in `manifests`, its row in that manifest, and a
    number that the copies of its recording share.
    """

    datasets: Sequence[Dataset]
    clips: pd.DataFrame
    dataset: np.ndarray
    manifest: np.ndarray
    row: np.ndarray
    recording: np.ndarray
    normalize: str

    @cached_property
    def groups(self) -> dict[Manifest, np.ndarray]:
        """Under `normalize`: for each row of each manifest, the number of its speaker or corpus, or -1 if unused."""
        groups = {}
        for position, manifest in enumerate(self.manifests if self.normalize != "none" else ()):
            own = self.manifest == position
            groups[manifest] = np.full(len(manifest.clips), -1)
            groups[manifest][self.row[own]] = pd.factorize(self.clips[self.normalize][own])[0]
        return groups

    @cached_property
    def emotions(self) -> tuple[str, ...]:
        return tuple(sorted(self.clips["emotion"].unique()))

    @property
    def name(self) -> str:
        return "+".join(dataset.name for dataset in self.datasets)

    @property
    def manifests(self) -> list[Manifest]:
        return [member for dataset in self.datasets for member in dataset.members]

    def for_split(self) -> pd.DataFrame:
        """As a split sees them: `corpus` as the benchmark lists it, and no speaker id in two members of a union."""
        speakers = [own.qualified(self.clips[self.dataset == at], "speaker") for at, own in enumerate(self.datasets)]
        names = np.array([dataset.name for dataset in self.datasets], object)
        return self.clips.assign(member=self.clips["corpus"], corpus=names[self.dataset], speaker=pd.concat(speakers))


def check_emotions(experiment: Experiment, datasets: Sequence[Dataset], notices: Notices, whole: bool) -> None:
    """Refuse an emotion that no corpus has. If a corpus is absent (not `whole`), it may be that one's."""
    labels = {member.name: pd.Series(member.clips["emotion"].unique()) for own in datasets for member in own.members}
    before = {emotion.casefold(): emotion for own in labels.values() for emotion in own}
    after = {name: {e.casefold(): e for e in _relabelled(experiment, own)} for name, own in labels.items()}
    anywhere = {folded: emotion for own in after.values() for folded, emotion in own.items()}
    faults = []
    for old in experiment.relabel:
        if old.casefold() in before:
            continue
        # One relabelling often serves corpora that differ, so a word of the vocabulary is no slip.
        if is_known_emotion(old) or not (whole or _is_a_slip(old, before)):
            notices.note(f"{experiment.name}: no clip is labelled '{old}', so none is relabelled.")
        else:
            faults.append(f"{experiment.where['relabel']}: relabel: {unknown('emotion', old, sorted(before.values()))}")
    for emotion in experiment.emotions or ():
        if emotion.casefold() not in anywhere and (whole or _is_a_slip(emotion, anywhere)):
            faults.append(f"{experiment.where['emotions']}: {unknown('emotion', emotion, sorted(anywhere.values()))}")
        elif lacking := [name for name, own in after.items() if emotion.casefold() not in own]:
            notices.note(f"{experiment.name}: there is no '{emotion}' in {', '.join(lacking)}.")
    for dataset in datasets if experiment.emotions is None else ():
        sets = [set(after[member.name]) for member in dataset.members]
        if partial := ", ".join(anywhere[folded] for folded in sorted(set.union(*sets) - set.intersection(*sets))):
            notices.note(
                f"{experiment.name}: only some members of {dataset.name} have {partial}, so a classifier can tell"
                " these by their corpus. List the shared ones in `emotions` to avoid that."
            )
    if experiment.emotions is None:
        faults += _label_faults(experiment, datasets)
    if faults:
        raise InputError(*faults)


def _label_faults(experiment: Experiment, datasets: Sequence[Dataset]) -> Iterator[str]:
    """A label that the experiment names is meant."""
    for dataset in datasets:
        clips = _relabelled(experiment, dataset.clips["emotion"]).value_counts().to_dict()
        for doubt in doubtful_labels(clips):
            if not set(doubt.labels) <= set(experiment.relabel.values()):
                yield f"{experiment.where['corpora']}: {dataset.name}: {doubt.message}"


def _is_a_slip(word: str, labels: Iterable[str]) -> bool:
    return not is_known_emotion(word) and bool(get_close_matches(word.casefold(), labels, cutoff=0.75))


def make_pool(experiment: Experiment, datasets: Sequence[Dataset], session: Session, rejected: Rejected) -> Pool:
    """The datasets' clips, relabelled, of the chosen emotions: by default, all that they share."""
    clips = pd.concat([dataset.clips for dataset in datasets], keys=range(len(datasets)))
    clips = clips[~clips["audio"].isin(rejected.get(experiment.name, ()))]
    dataset, member, row = (clips.index.get_level_values(level).to_numpy() for level in range(3))
    clips = clips.reset_index(drop=True)
    emotions = _relabelled(experiment, clips["emotion"])
    folded = emotions.str.casefold()
    clips["emotion"] = emotions.groupby(folded).transform("first")
    if experiment.emotions is not None:
        chosen = {emotion.casefold() for emotion in experiment.emotions}
    else:
        chosen = set.intersection(*(set(folded[dataset == at].unique()) for at in range(len(datasets))))
    kept = folded.isin(chosen).to_numpy()
    if experiment.emotions is None and not kept.all():
        dropped = ", ".join(sorted(set(clips["emotion"][~kept])))
        session.notices.note(
            f"{experiment.name}: left out {count(int((~kept).sum()), 'clip')} of unshared emotions: {dropped}."
        )
    manifest = np.cumsum([0, *(len(own.members) for own in datasets)])[dataset] + member
    manifests = [member for own in datasets for member in own.members]
    recordings = recording_numbers(session, manifests) if len(datasets) > 1 else datasets[0].recordings
    recording = recordings[np.cumsum([0, *(len(own.clips) for own in manifests)])[manifest] + row]
    arrays = (array[kept] for array in (dataset, manifest, row, recording))
    pool = Pool(datasets, clips[kept].reset_index(drop=True), *arrays, normalize=experiment.normalize)  # type: ignore[misc]
    if len(found := pool.clips["emotion"].unique()) < 2:
        raise InputError(f"{pool.name} needs at least two emotions to tell apart, and has {', '.join(found) or 'none'}")
    if empty := [own.name for at, own in enumerate(datasets) if at not in pool.dataset]:
        raise InputError(f"{empty[0]} has no clip of the chosen emotions")
    if pool.normalize == "speaker":
        sizes = pool.clips.groupby(["corpus", "speaker"]).size()
        if few := [key for key, size in sizes.items() if size < FEWEST_TO_NORMALISE or not key[1]]:
            who = (
                f"speaker {few[0][1]} of {few[0][0]} has fewer"
                if few[0][1]
                else f"{few[0][0]} has clips with no speaker"
            )
            raise InputError(f"`normalize: speaker` needs {FEWEST_TO_NORMALISE} clips of each speaker, and {who}")
    return pool


def _relabelled(experiment: Experiment, emotions: pd.Series) -> pd.Series:
    new = {old.casefold(): emotion for old, emotion in experiment.relabel.items()}
    return emotions.map({emotion: new.get(emotion.casefold(), emotion) for emotion in emotions.unique()})
