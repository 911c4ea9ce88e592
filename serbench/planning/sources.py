"""Which clips are one recording, and so must stay on one side of every fold."""

import numpy as np
import pandas as pd

from serbench.corpus.copies.groups import joined_groups
from serbench.planning.clips import LabelledClips


def source_recordings(clips: LabelledClips) -> np.ndarray:
    """A number for each clip, shared by copies of a recording and by a speaker's overlapping stretches of one file."""
    audio = pd.factorize(clips.recording)[0]
    spans = clips.table[clips.table.duplicated(["corpus", "file"], keep=False)]
    if spans.empty:
        return audio
    spans = spans.assign(track=spans.groupby(["corpus", "file", "speaker"]).ngroup()).sort_values(["track", "start"])
    furthest_end = spans["end"].fillna(np.inf).groupby(spans["track"]).cummax()
    reached = furthest_end.groupby(spans["track"]).shift()
    overlapping = np.flatnonzero(spans["start"] < reached - 1e-6)
    links = np.column_stack([spans.index[overlapping - 1], spans.index[overlapping]])
    return pd.factorize(joined_groups(audio, links))[0]
