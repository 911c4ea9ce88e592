from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

import serbench
from serbench import Scaler
from serbench_plugins.classifiers.mixtures import fit_mixture, moments, posteriors

ROWS_PER_COMPONENT = 600  # an emotion's frames are sampled down to this, which bounds time and memory
FEWEST_ROWS = 10_000
OBSERVATIONS_PER_COMPONENT = 40
PRIOR_OBSERVATIONS = 10  # or the root of the width, as the errors of more variances add up
FARTHEST = 6  # deviations; without a limit, one wild value among a thousand would decide the clip


@dataclass(frozen=True)
class GmmModel:
    """Scores are log-likelihoods: a clip's mean over its frames, or that of its vector."""

    emotions: np.ndarray
    scaler: Scaler
    mixtures: list[np.ndarray]
    uses_frames: bool

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        if self.uses_frames and features.frames is not None:
            scores = np.array([self._likelihoods(frames).mean(axis=0) for frames in features.frames])
        else:
            scores = self._likelihoods(features.vectors)
        return serbench.Prediction.of_highest(self.emotions, scores)

    def _likelihoods(self, rows: np.ndarray) -> np.ndarray:
        columns = moments(self.scaler(rows).clip(-FARTHEST, FARTHEST))
        return np.column_stack([posteriors(mixture @ columns)[1] for mixture in self.mixtures])


class Gmm(serbench.Classifier):
    """A diagonal Gaussian mixture per emotion: over frames if the feature set has them, else over its vectors."""

    components: int = Field(16, ge=1, le=1024, description="At most; and one per 40 frames, or per 40 recordings.")

    def wants_frames(self) -> bool:
        return True

    def wants_frames_of(self, features: serbench.FeatureSet) -> bool:
        return not features.has_wide_frames

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        return serbench.Cost(1e-4 * rows + 2e-4 * emotions * self.components**2, 1e8 + 4 * rows * width)

    def fit(self, training: serbench.Training, seed: int) -> GmmModel:
        rng = np.random.default_rng(seed)
        emotions, labels = np.unique(training.emotions, return_inverse=True)
        frames = training.features.frames
        clips = training.features.vectors[:, None] if frames is None else frames
        samples = _sampled(clips, labels, max(ROWS_PER_COMPONENT * self.components, FEWEST_ROWS), rng)
        scaler = Scaler.of(training) if frames is None else Scaler.fit(np.concatenate(samples))
        mixtures = []
        for label, rows in enumerate(samples):
            # Noisy copies of one vector are one observation of the speech, however many there are.
            recordings = len(np.unique(training.recordings[labels == label]))
            observations = min(recordings, len(rows)) if frames is None else len(rows)
            components = min(self.components, max(observations // OBSERVATIONS_PER_COMPONENT, 1))
            prior_rows = max(PRIOR_OBSERVATIONS, np.sqrt(rows.shape[1])) * len(rows) / observations
            mixtures.append(fit_mixture(scaler(rows).clip(-FARTHEST, FARTHEST), components, prior_rows, rng))
        return GmmModel(emotions, scaler, mixtures, frames is not None)


def _sampled(
    clips: Sequence[np.ndarray] | np.ndarray, labels: np.ndarray, most: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Up to `most` rows for each label, shared evenly among its clips, in one pass over them."""
    quotas = np.zeros(len(labels), int)
    for label, size in enumerate(np.bincount(labels)):
        quotas[labels == label] = most // size + (rng.permutation(size) < most % size)
    samples: list[list[np.ndarray]] = [[] for _ in range(labels.max() + 1)]
    for clip in np.flatnonzero(quotas).tolist():
        rows, quota = clips[clip], quotas[clip]
        if len(rows) > quota:
            rows = rows[((rng.random() + np.arange(quota)) * len(rows) / quota).astype(int)]
        samples[labels[clip]].append(rows)
    return [np.concatenate(rows) for rows in samples]
