"""Which clips are one recording, and so must stay on one side of every fold."""

import numpy as np
import pandas as pd

from serbench.planning.pools import Pool


def source_recordings(pool: Pool) -> np.ndarray:
    """A number for each clip, shared by identical audio and by a speaker's overlapping stretches of one file."""
    audio = pd.factorize(pool.clips["audio"])[0]
    spans = pool.clips[pool.clips.duplicated(["corpus", "file"], keep=False)]
    if spans.empty:
        return audio
    from scipy.sparse import coo_array, csgraph

    spans = spans.assign(track=spans.groupby(["corpus", "file", "speaker"]).ngroup()).sort_values(["track", "start"])
    reached = spans["end"].fillna(np.inf).groupby(spans["track"]).cummax().groupby(spans["track"]).shift()
    overlapping = np.flatnonzero(spans["start"] < reached - 1e-6)
    links = audio[spans.index[overlapping - 1]], audio[spans.index[overlapping]]
    graph = coo_array((np.ones(len(overlapping)), links), shape=(audio.max() + 1,) * 2)
    return pd.factorize(csgraph.connected_components(graph, directed=False)[1][audio])[0]
