"""Dividing a pool of recordings between training and test."""

from collections.abc import Sequence
from dataclasses import replace

import serbench

TEST_SHARE = 1 / 3


def side_of(pool: Sequence[serbench.Recording], role: str) -> list[serbench.Recording]:
    """The recordings for `role`, from a pool of two or more.

    A recording's own content decides its side, so the division is the same for a folder and for a part of it, at every
    level and for every corpus. Only a small pool that would come out lopsided is evened up.
    """
    contents = sorted({recording.content for recording in pool})
    low = sum(int(content[:8], 16) < TEST_SHARE * 16**8 for content in contents)
    tested = set(contents[: min(max(low, len(contents) // 5, 1), len(contents) // 2)])
    if role == "test":
        return [replace(recording, held_out=True) for recording in pool if recording.content in tested]
    return [recording for recording in pool if recording.content not in tested]


def is_single(pool: Sequence[serbench.Recording]) -> bool:
    return len({recording.content for recording in pool}) == 1


def one_per_clip(pool: Sequence[serbench.Recording], batch: serbench.Batch) -> list[serbench.Recording]:
    """Each clip draws for itself, so adding a clip to the corpus changes no other's draw."""
    return [pool[seed % len(pool)] for seed in batch.seeds]
