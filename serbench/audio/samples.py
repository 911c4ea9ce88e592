"""From a file's channels to the samples of a clip."""

from typing import NamedTuple

import numpy as np

RATE = 16_000
SHORTEST_SAMPLES = 400  # one 25 ms frame
LONGEST_SECONDS = 600
MOST_VALUES = 120_000_000  # ten minutes of stereo at 96 kHz
LOUDEST = 32  # times full scale. Added noise can take floats some way past it
ALL_SILENCE = "is all silence"
TOO_LONG = "the limit for a clip"
NOT_FINITE = "holds samples that are not finite (NaN or infinity)"


class AudioError(ValueError):
    """A recording that cannot be used. The message completes a sentence that starts with the file's name."""


class Decoded(NamedTuple):
    """Audio as its file has it: (samples, channels) float32."""

    channels: np.ndarray
    rate: int

    def only(self, channel: int | None) -> "Decoded":
        """One channel, counted from 0; or all of them."""
        if channel is None:
            return self
        if not 0 <= channel < (count := self.channels.shape[1]):
            raise AudioError(f"has no channel {channel}: it has {count}, and they count from 0")
        return Decoded(np.ascontiguousarray(self.channels[:, channel : channel + 1]), self.rate)

    def mono(self) -> np.ndarray:
        """As the contract has it."""
        samples = self.channels[:, 0] if self.channels.shape[1] == 1 else _mixed(self.channels)
        if self.rate == RATE:
            return samples
        if is_silent(samples):  # resampling would put a ripple on the edges of a constant signal
            return np.zeros(round(len(samples) * RATE / self.rate), np.float32)
        import soxr

        return soxr.resample(samples, self.rate, RATE)


def _mixed(channels: np.ndarray) -> np.ndarray:
    """Their mean, less surround sound's idle channels, and with inverted ones turned back if they would cancel."""
    if not len(channels) or not np.isfinite(products := _covariances(channels)).all():
        return channels.mean(axis=1)
    energies = products.diagonal()
    weights = np.ones(len(energies), np.float32)
    if products.sum() < energies.sum() / 2:  # unrelated channels would add up to the whole
        weights[products[energies.argmax()] < 0] = -1
    if len(energies) > 2 and energies.any():
        weights[energies < 1e-6 * energies.max()] = 0
    return np.einsum("nc,c->n", channels, weights) / np.float32(np.count_nonzero(weights))


def _covariances(channels: np.ndarray) -> np.ndarray:
    some = channels[:: max(len(channels) // 4000, 1)].T.astype(np.float64, order="C")
    with np.errstate(invalid="ignore"):
        some -= some.mean(axis=1, keepdims=True)
        return some @ some.T


def at_full_scale(floats: np.ndarray) -> np.ndarray:
    """Programs often save 16-bit values as floats without dividing them."""
    peak = float(np.abs(floats).max(initial=0))
    if 2 <= peak <= 2**15 and np.array_equal(floats, floats.round()):
        return floats / np.float32(2**15)
    if LOUDEST < peak < np.inf:
        raise AudioError(
            f"holds floats up to {peak:,.0f}, where full scale is 1; divide them by their integer scale, such as 32,768"
        )
    return floats


def check_size(samples: int, rate: int, channels: int) -> None:
    if samples > LONGEST_SECONDS * rate:
        raise AudioError(f"lasts over {LONGEST_SECONDS} s, {TOO_LONG}; cut it into utterances")
    if samples * channels > MOST_VALUES:
        raise AudioError(f"has over {MOST_VALUES:,} samples in its channels, {TOO_LONG}; cut it or mix it down")


def as_clip(samples: np.ndarray) -> np.ndarray:
    """The samples, if they make an utterance: finite, not silent, and at least one frame long."""
    if not len(samples):
        raise AudioError("is empty: it holds no samples")
    if not np.isfinite(samples).all():
        raise AudioError(NOT_FINITE)
    if len(samples) < SHORTEST_SAMPLES:
        raise AudioError(f"is too short: {1000 * len(samples) / RATE:.1f} ms, and one frame takes 25 ms")
    if is_silent(samples):
        raise AudioError(ALL_SILENCE)
    return samples


def is_silent(samples: np.ndarray) -> bool:
    """Whether the signal never changes. A constant offset makes no sound."""
    return not len(samples) or bool(samples.min() == samples.max())
