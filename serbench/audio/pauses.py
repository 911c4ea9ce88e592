"""Cutting a recording of several sentences at its pauses. Times are in seconds."""

from collections.abc import Sequence

import numpy as np

from serbench.audio.samples import RATE

FRAME = 320  # 20 ms
SHORTEST_PAUSE = 0.2
SHORTEST_SOUND = 0.1  # anything briefer, alone between pauses, is a click
MARGIN = 0.06


def sounding_stretches(samples: np.ndarray) -> list[tuple[float, float]]:
    """Where the level stands well above the recording's own noise floor, joined across gaps too short for a pause."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    levels = 10 * np.log10(frames.var(axis=1, dtype=np.float64) + 1e-30)
    floor, speech = np.percentile(levels, [3, 95])
    floor = max(floor, speech - 60)
    loud = levels > floor + 0.35 * (speech - floor) if speech - floor > 10 else np.ones(len(levels), bool)
    starts, ends = (np.flatnonzero(np.diff(loud, prepend=False, append=False)) * FRAME / RATE).reshape(-1, 2).T
    stretches = _joined(starts, ends, np.flatnonzero(starts[1:] - ends[:-1] >= SHORTEST_PAUSE))
    seconds = len(samples) / RATE
    return [
        (round(max(start - MARGIN, 0), 2), round(min(end + MARGIN, seconds), 2))
        for start, end in stretches
        if end - start >= SHORTEST_SOUND
    ]


def sentences(stretches: Sequence[tuple[float, float]], most: int) -> list[tuple[float, float]]:
    """Cut at the longest pauses. One far shorter than the typical cut lies inside a sentence, and is left alone."""
    if len(stretches) < 2:
        return [(start, end) for start, end in stretches]
    starts, ends = np.array(stretches).T
    pauses = starts[1:] - ends[:-1] + 2 * MARGIN
    longest = np.argsort(-pauses, kind="stable")[: most - 1]
    return _joined(starts, ends, np.sort(longest[pauses[longest] >= 0.4 * np.median(pauses[longest])]))


def _joined(starts: np.ndarray, ends: np.ndarray, cuts: np.ndarray) -> list[tuple[float, float]]:
    """Neighbouring stretches as one, except where a cut follows the first."""
    return list(zip(starts[np.r_[0, cuts + 1]].tolist(), ends[np.r_[cuts, -1]].tolist(), strict=True))
