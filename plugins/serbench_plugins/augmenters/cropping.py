"""Taking a clip's worth of noise from a recording. A long recording is never decoded whole."""

from itertools import chain

import numpy as np
from cachetools import LRUCache, cached

import serbench
from serbench import RATE

SHORT_SECONDS = 10.5  # recordings up to this long are decoded whole and kept
KEPT_BYTES = 256_000_000
SOUNDING_SHARE = 0.1
PATIENCE = 8


def crop(recording: serbench.Recording, length: int, rng: np.random.Generator) -> np.ndarray:
    """`length` samples from a seeded offset, looped if the recording is shorter, with no constant offset.

    Recordings are often padded with digital silence. A stretch that is nearly all silence is passed over for the next.
    """
    size = round((recording.end - recording.start) * RATE)
    if size <= length:
        offsets = [int(rng.integers(max(size, 1)))]
    else:
        first, last = int(rng.integers(size - length + 1)), size - length
        offsets = list(chain(range(first, last, length), [last], range(0, first, length)))
    best, best_share = None, 0.0
    for tried, offset in enumerate(offsets, 1):
        try:
            noise = _stretch(recording, offset, length, size)
        except serbench.AudioError as error:
            raise serbench.AudioError(f"the noise {recording.path} {error}") from None
        share = np.count_nonzero(noise[1:] != noise[:-1]) / length
        if share > best_share and np.isfinite(noise).all():
            best, best_share = noise, share
        if best_share >= SOUNDING_SHARE or (best_share and tried >= PATIENCE):
            break
    if best is None:
        raise serbench.AudioError(f"{recording.path} has no stretch of finite sound")
    return best - best.mean()


def _stretch(recording: serbench.Recording, offset: int, length: int, size: int) -> np.ndarray:
    if size <= SHORT_SECONDS * RATE:
        samples = _whole(recording.path, recording.start, recording.end)
    elif size <= length:
        samples = serbench.read_audio(recording.path, recording.start, recording.end)
    else:
        start = recording.start + offset / RATE
        samples, offset = serbench.read_audio(recording.path, start, start + length / RATE), 0
    if offset + length <= len(samples):
        return samples[offset : offset + length]
    return np.resize(np.roll(samples, -offset), length)


_whole = cached(LRUCache(KEPT_BYTES, getsizeof=lambda samples: samples.nbytes))(serbench.read_audio)
