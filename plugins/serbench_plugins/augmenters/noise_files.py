from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.augmenters.cropping import crop
from serbench_plugins.augmenters.mixing import mix
from serbench_plugins.augmenters.pools import TEST_SHARE, is_single, one_per_clip, side_of

MUSAN = serbench.About(
    licence="CC BY 4.0",
    url="https://www.openslr.org/17",
    citation="Snyder, Chen and Povey, MUSAN: A Music, Speech, and Noise Corpus, 2015",
    download=serbench.Download(
        "https://www.openslr.org/resources/17/musan.tar.gz", "md5:0c472d4fc0c5141eca47ad1ffeb2a7df", 11_086_114_085
    ),
)


class NoiseFiles(serbench.Augmenter):
    """Real noise from a folder tree, such as MUSAN or a part of it, or from one recording."""

    example = {"path": "sounds"}
    sources = {"musan": MUSAN}

    path: Path = Field(description="The folder or file.")
    snr_db: serbench.SnrDb = Field(serbench.SnrDb.of(20), description="A number, a list or {min, max, step}.")
    pool: Literal["split", "paper"] = Field(
        "split", description="split: training never hears test noise. paper: one pool, without replacement."
    )

    def check(self) -> None:
        if "musan" in self.path.parts[-3:] and not self.path.exists():
            raise serbench.InputError(f"{self.path} does not exist. Run `serbench fetch musan`, or name other noise.")
        super().check()

    def cache_identity(self) -> dict[str, Any]:
        return {}  # each clip's key holds the recording that it drew, which is all that the options decide

    def choose(self, batch: serbench.Batch) -> list[serbench.Recording]:
        pool = batch.recordings(self.path)
        if self.pool == "paper":
            rounds = -(-len(batch.seeds) // len(pool))  # a pool that runs out is shuffled and dealt again
            dealt = np.concatenate([batch.rng.permutation(len(pool)) for _ in range(rounds)])
            return [pool[position] for position in dealt[: len(batch.seeds)]]
        return one_per_clip([_part_of(pool[0], batch.role)] if is_single(pool) else side_of(pool, batch.role), batch)

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        return mix(samples, crop(draw.choice, len(samples), draw.rng), draw.snr_db)


def _part_of(recording: serbench.Recording, role: str) -> serbench.Recording:
    """A lone recording is divided in time, and its end is for testing."""
    cut = round(recording.end * (1 - TEST_SHARE), 2)
    part = replace(recording, start=cut, held_out=True) if role == "test" else replace(recording, end=cut)
    if serbench.first_sound(part.path, part.start, part.end) is None:
        raise serbench.InputError(
            f"{part.path} is the only recording, and its {role} part ({part.start:g} to {part.end:g} s) is silent."
            " Add recordings, trim its silence, or set `pool: paper`."
        )
    return part
