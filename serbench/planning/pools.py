"""The clips that an experiment's folds are drawn over."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from serbench.benchmark.model import Experiment
from serbench.corpus.manifest import Manifest
from serbench.emotions import is_known_emotion
from serbench.errors import InputError, count
from serbench.notices import Notices
from serbench.options import unknown


@dataclass(frozen=True, eq=False)
class Pool:
    """The chosen clips of one or more corpora. `origin` has each clip's position in `manifests` and row there."""

    manifests: Sequence[Manifest]
    clips: pd.DataFrame
    origin: tuple[np.ndarray, np.ndarray]

    @property
    def name(self) -> str:
        return "+".join(manifest.name for manifest in self.manifests)


def check_emotions(experiment: Experiment, manifests: Sequence[Manifest], notices: Notices, whole: bool) -> None:
    """Refuse an emotion that no corpus has. If a corpus is absent (not `whole`), it may be that one's."""
    before = {emotion.casefold(): emotion for manifest in manifests for emotion in manifest.clips["emotion"].unique()}
    after = {
        manifest.name: {e.casefold(): e for e in _relabelled(experiment, manifest).unique()} for manifest in manifests
    }
    anywhere = {folded: emotion for own in after.values() for folded, emotion in own.items()}
    faults = []
    for old in experiment.relabel:
        if old.casefold() not in before:
            message = f"{experiment.where['relabel']}: relabel: {unknown('emotion', old, sorted(before.values()))}"
            # One relabelling often serves corpora that differ, so a word of the vocabulary is no slip.
            if is_known_emotion(old) or not whole:
                notices.note(f"{experiment.name}: no clip is labelled '{old}', so none is relabelled.")
            else:
                faults.append(message)
    for emotion in experiment.emotions or ():
        if emotion.casefold() not in anywhere and whole:
            faults.append(f"{experiment.where['emotions']}: {unknown('emotion', emotion, sorted(anywhere.values()))}")
        elif lacking := [name for name, own in after.items() if emotion.casefold() not in own]:
            notices.note(f"{experiment.name}: there is no '{emotion}' in {', '.join(lacking)}.")
    if faults:
        raise InputError(*faults)


def make_pool(experiment: Experiment, manifests: Sequence[Manifest], notices: Notices) -> Pool:
    """The corpora's clips, relabelled, of the chosen emotions: by default, all that they share."""
    tables = [manifest.clips.assign(emotion=_relabelled(experiment, manifest)) for manifest in manifests]
    clips = pd.concat(tables, keys=range(len(tables)))
    folded = clips["emotion"].str.casefold()
    clips["emotion"] = clips["emotion"].groupby(folded).transform("first")
    if experiment.emotions is not None:
        chosen = {emotion.casefold() for emotion in experiment.emotions}
    else:
        chosen = set.intersection(*(set(table["emotion"].str.casefold()) for table in tables))
    kept = folded.isin(chosen)
    name = "+".join(manifest.name for manifest in manifests)
    if experiment.emotions is None and not kept.all():
        dropped = ", ".join(sorted(set(clips["emotion"][~kept])))
        notices.note(
            f"{experiment.name}: {count(int((~kept).sum()), 'clip')} of unshared emotions left out: {dropped}."
        )
    clips = clips[kept]
    if clips["emotion"].nunique() < 2:
        found = ", ".join(clips["emotion"].unique()) or "none"
        raise InputError(f"{name} needs at least two emotions to tell apart, and has {found}")
    origin = (clips.index.get_level_values(0).to_numpy(), clips.index.get_level_values(1).to_numpy())
    return Pool(manifests, clips.reset_index(drop=True), origin)


def _relabelled(experiment: Experiment, manifest: Manifest) -> pd.Series:
    new = {old.casefold(): emotion for old, emotion in experiment.relabel.items()}
    return manifest.clips["emotion"].map(lambda emotion: new.get(emotion.casefold(), emotion))
