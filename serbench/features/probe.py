"""The probes of feature sets and augmenters: six synthetic clips."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from serbench.audio.samples import RATE, SHORTEST_SAMPLES
from serbench.components.augmenter import Augmenter, Draw
from serbench.components.base import defines
from serbench.components.configured import Configured
from serbench.components.features import FeatureSet
from serbench.errors import InputError, blaming
from serbench.execution.cache.digests import digest
from serbench.execution.probing import Answer, attempt
from serbench.execution.session import Session
from serbench.features.job import extract_clips
from serbench.planning.learners import Extractor


def probe_clips() -> dict[str, np.ndarray]:
    """By what is hard about each."""
    time, rng = np.arange(2 * RATE) / RATE, np.random.default_rng(0)
    noise = 0.1 * rng.standard_normal(len(time))
    voice = 0.3 * ((140 * time + 20 * time**2) % 1 - 0.5) + noise / 30
    sounds = {
        "voiced": voice,
        "unvoiced": noise[:RATE],
        "short": voice[:SHORTEST_SAMPLES],
        "quiet": 1e-6 * voice[:RATE],
        "loud": 20 * voice[:RATE],
        "mostly silent": np.pad(voice[:2000], 6000),
    }
    return {name: samples.astype(np.float32) for name, samples in sounds.items()}


def ask_feature_set(feature_set: FeatureSet) -> Answer:
    """Its vector for each clip, and then its frames for the first, if it has frames."""
    clips = list(probe_clips().values())
    answer = [attempt(partial(extract_clips, feature_set, [clip], [0], frames=False)) for clip in clips]
    if defines(feature_set, "extract_frames"):
        answer.append(attempt(partial(extract_clips, feature_set, clips[:1], [0], frames=True)))
    return answer


def ask_augmenter(augmenter: Augmenter, snr_db: Sequence[float], choices: Sequence[Hashable]) -> Answer:
    """There is a level and a choice for each clip."""
    draws = [Draw(np.random.default_rng(0), level, choice) for level, choice in zip(snr_db, choices, strict=True)]
    clips = probe_clips().values()
    return [attempt(partial(augmenter.apply, clip, draw)) for clip, draw in zip(clips, draws, strict=True)]


def extractor_of(session: Session, features: Configured[FeatureSet], frames: bool = False) -> Extractor:
    extractor = Extractor.of(session.identities.of(features, ask_feature_set), frames)
    if not (wider := session.identities.part(features, "whole")):
        return extractor
    whole = Extractor.of(session.identities.of(wider, ask_feature_set))
    if frames:
        return replace(extractor, whole=whole) if defines(features.component, "extract_frames_and_whole") else extractor
    with blaming(features.spec.name):
        columns = selected_columns(features.component)
    return Extractor(digest(extractor.key, whole.key, columns), extractor.identity, frames, whole, columns)


def selected_columns(feature_set: FeatureSet) -> np.ndarray:
    _, positions = feature_set.selected_from() or (None, ())
    columns = np.asarray(positions)
    if columns.ndim != 1 or columns.dtype.kind not in "iu" or not columns.size or columns.min() < 0:
        raise InputError("selected_from() should give a feature set and a list of positions in its vector")
    return columns
