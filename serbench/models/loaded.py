"""Labelling arrays with a saved model, in the caller's own process."""

from typing import Any

import numpy as np
import pandas as pd

from serbench.audio.arrays import from_array
from serbench.audio.samples import RATE, AudioError, as_clip, check_size, is_silent
from serbench.components.scaling import Scaler
from serbench.components.seeding import generators_kept
from serbench.components.training import Features
from serbench.errors import InputError, RunError, summary
from serbench.execution.cache.digests import digest, seed_from
from serbench.execution.probing import attempt
from serbench.features.augmenting import finite_array
from serbench.features.job import extract_clips
from serbench.features.probe import probe_clips
from serbench.models.opened import OpenedModel
from serbench.models.windows import Windows
from serbench.planning.learners import Extractor


class LoadedModel:
    """A saved model, held in memory with its encoder. `about` is its description, and `notes` any doubts about it."""

    def __init__(self, opened: OpenedModel, notes: list[str]) -> None:
        self._opened = opened
        self.about: dict[str, Any] = opened.file.about
        self.notes = notes
        with generators_kept():
            attempt(lambda: self._features([probe_clips()["voiced"]]).vectors)  # so that no call waits for a model

    def __repr__(self) -> str:
        return f"LoadedModel({self.about['system']}: {', '.join(self.about['emotions'])})"

    def predict(
        self, samples: Any, rate: float, *, window: float | None = None, hop: float | None = None
    ) -> pd.DataFrame:
        """The table that `serbench predict` writes, with an empty `file`. Silent windows have no row.

        `samples` are floats or integers at `rate`, with any channels along the shorter axis.
        """
        if not all(isinstance(seconds, int | float | None) for seconds in (window, hop)):
            raise InputError("window and hop should be numbers of seconds")
        windows = Windows.of(self.about, window, hop)
        try:
            whole = as_clip(from_array(samples, rate))
            spans = windows(len(whole) / RATE)
            cut = {(start, end): whole[round(start * RATE) : round(end * RATE)] for start, end in spans}
            clips = {span: clip for span, clip in cut.items() if not is_silent(clip)}
            check_size(max(map(len, cut.values())), RATE, 1)
        except AudioError as error:
            raise InputError(f"the array {error}") from None
        if not clips:
            raise InputError("every window of the array is silent")
        self._opened.check_enough(len(clips))
        places: dict[str, Any] = {"file": [""] * len(clips)}
        if len(spans) > 1 or windows.are_asked_for:
            places["start"], places["end"] = np.array(list(clips)).T
        with generators_kept():
            features = self._features(list(clips.values()))
            return self._opened.table(features, places, lambda row: f"the samples from {list(clips)[row][0]:g} s")

    def _features(self, clips: list[np.ndarray]) -> Features:
        feed = self._opened.feed
        parts = [np.array(_extracted(extractor, clips)) for extractor in feed.vectors]
        vectors = np.hstack([np.zeros((len(clips), 0), np.float32), *parts])
        frames = _extracted(feed.frames, clips) if feed.frames else None
        if self._opened.is_normalised:
            vectors = Scaler.fit(vectors)(vectors)
            frames = frames and list(map(Scaler.fit_frames(frames), frames))
        return Features(vectors, frames, [clip.copy() for clip in clips] if feed.audio else None)


def _extracted(extractor: Extractor, clips: list[np.ndarray]) -> list[np.ndarray]:
    name, seeds = extractor.configured.spec.name, [seed_from(digest(clip).encode()) for clip in clips]
    try:
        results = extract_clips(extractor.configured.component, clips, seeds, extractor.frames)
        return [finite_array(result, 2 if extractor.frames else 1, name) for result in results]
    except Exception as error:
        raise RunError(f"{name} raised {summary(error)}") from error
