from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.pools import is_single, one_per_clip, side_of
from serbench_plugins.augmenters.reverberation import Tail, reverberate


class RoomFiles(serbench.Augmenter):
    """Measured impulse responses from a folder tree or one file. Each clip draws one."""

    example = {"path": "sounds"}

    path: Path = Field(description="The folder or file.")
    pool: Literal["shared", "split"] = Field("shared", description="split: training never hears the test rooms.")
    tail: Tail = "trim"

    def cache_identity(self) -> dict[str, Any]:
        return {"tail": self.tail}  # each clip's key holds the response that it drew

    def choose(self, batch: serbench.Batch) -> list[serbench.Recording]:
        pool = batch.recordings(self.path)
        if self.pool == "split" and is_single(pool):
            raise serbench.InputError(f"`pool: split` needs two responses or more, and {self.path} has one")
        return one_per_clip(side_of(pool, batch.role) if self.pool == "split" else pool, batch)

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        return reverberate(samples, _response(draw.choice.path), self.tail)


@lru_cache(64)
def _response(path: Path) -> np.ndarray:
    """At unit energy, since the level that a response was saved at says nothing about its room."""
    response = serbench.read_audio(path)
    return response / np.linalg.norm(response)
