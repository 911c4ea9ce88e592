"""Which clips are one recording, and so must stay on one side of every fold."""

import numpy as np
import pandas as pd

from serbench.corpus.recordings import joined_groups
from serbench.planning.pools import Pool


def source_recordings(pool: Pool) -> np.ndarray:
    """A number for each clip, shared by copies of a recording and by a speaker's overlapping stretches of one file."""
    audio = pd.factorize(pool.recording)[0]
    spans = pool.clips[pool.clips.duplicated(["corpus", "file"], keep=False)]
    if spans.empty:
        return audio
    spans = spans.assign(track=spans.groupby(["corpus", "file", "speaker"]).ngroup()).sort_values(["track", "start"])
    reached = spans["end"].fillna(np.inf).groupby(spans["track"]).cummax().groupby(spans["track"]).shift()
    overlapping = np.flatnonzero(spans["start"] < reached - 1e-6)
    links = np.column_stack([spans.index[overlapping - 1], spans.index[overlapping]])
    return pd.factorize(joined_groups(audio, links))[0]
