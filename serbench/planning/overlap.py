"""Corpora that are split together must not share recordings or speakers, which would then pass for unseen."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.errors import InputError, count
from serbench.planning.clips import LabelledClips
from serbench.spelling import plain_spelling


def refuse_overlap(clips: LabelledClips) -> None:
    """Corpora that share a recording share its speaker too, so leaving the recording out would not make it transfer."""
    if len(clips.manifests) == 1:
        return
    names = [dataset.name for dataset in clips.datasets]
    if shared := _shared(clips.dataset, pd.Series(clips.recording), clips.table["utterance"]):
        first, second, utterances = shared
        raise InputError(
            f"{names[first]} and {names[second]} share {count(len(utterances), 'recording')} (such as {utterances[0]}),"
            " so the same speakers would be on both sides. Remove one of the two, or what they share."
        )
    for reason, people in _people(clips):
        if shared := _shared(clips.manifest, people, clips.table["speaker"]):
            first, second, speakers = shared
            raise InputError(
                f"{clips.manifests[first].name} and {clips.manifests[second].name} share"
                f" {count(len(speakers), 'speaker')} (such as {speakers[0]}, {reason}), who would pass for unseen."
                " Remove one of the two, or list all their clips in one table, with one id for each person."
            )


def _people(clips: LabelledClips) -> Iterator[tuple[str, pd.Series]]:
    """Speaker ids belong to their corpus, with two exceptions. For each, a key by clip that stands for one person."""
    manifests, speakers = clips.manifests, clips.table["speaker"]
    ids = speakers.map(cache(plain_spelling)).where(speakers != "")
    places = list(zip(clips.manifest.tolist(), clips.row.tolist(), strict=True))
    populations = pd.Series([manifests[position].populations[row] for position, row in places], dtype="string")
    yield "from one loader at two paths", ids + " " + populations
    real_folder = cache(lambda folder: str(folder.resolve()))
    folders = [real_folder(Path(manifests[position].spans[row].file).parent) for position, row in places]
    yield "one id in one folder of audio", ids + " " + pd.Series(folders, dtype="string")


def _shared(corpus: np.ndarray, keys: pd.Series, shown: pd.Series) -> tuple[int, int, list[str]] | None:
    """The first two corpora that have a key in common, and what is `shown` for the clips that repeat one."""
    first = pd.Series(corpus).groupby(keys).transform("first").to_numpy(float)
    again = np.flatnonzero(first < corpus)
    if not again.size:
        return None
    return int(first[again[0]]), int(corpus[again[0]]), shown[again].unique().tolist()
