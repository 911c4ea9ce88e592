"""What a feature set takes and gives for a second of audio, found by trying it on a synthetic clip."""

import timeit
from functools import partial
from typing import NamedTuple

import numpy as np

from serbench.audio.samples import RATE
from serbench.components.features import FeatureSet
from serbench.components.parameters import network_parameters_of
from serbench.execution.probing import Answer, attempt
from serbench.execution.session import Session
from serbench.features.job import extract_clips
from serbench.features.probe import probe_clips
from serbench.planning.learners import Extractor

TRIES = 3


class Trial(NamedTuple):
    """For a second of audio: the `seconds` that it takes, and how many `frames` it gives. All are 0 if it fails.

    `parameters` are those of its network, if it has one.
    """

    seconds: float
    frames: float
    width: int
    parameters: int


def tried(session: Session, extractor: Extractor) -> Trial:
    entry = f"probes/cost-{extractor.key}"
    if not (stored := session.store.get(entry)):
        stored = session.identities.probed(extractor.identity, partial(_try, frames=extractor.frames)).answer
        if not stored or not stored[0].size:
            return Trial(0, 0, 0, 0)
        session.store.put(entry, *stored)
    seconds, frames, width, parameters = stored[0].tolist()
    return Trial(seconds, frames, int(width), int(parameters))


def width_of(session: Session, extractor: Extractor) -> int:
    """How many values a vector or a frame has."""
    return tried(session, extractor).width if extractor.columns is None else len(extractor.columns)


def _try(feature_set: FeatureSet, frames: bool) -> Answer:
    clip = probe_clips()["voiced"]
    length = len(clip) / RATE

    def measure() -> list[float]:
        (result,) = extract_clips(feature_set, [clip], [0], frames)  # which loads any model
        seconds = min(timeit.repeat(lambda: extract_clips(feature_set, [clip], [0], frames), repeat=TRIES, number=1))
        rows, width = np.atleast_2d(result).shape
        return [seconds / length, rows / length, width, network_parameters_of(feature_set)]

    return [attempt(measure)]
