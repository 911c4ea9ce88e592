"""Source-filter synthesis: glottal pulses and breath, through the formants of a vowel per syllable."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from serbench import RATE

SYLLABLES = 6
SIZE = 8192  # samples per FFT: the longest syllable, and room for its formants to ring
HZ = np.fft.rfftfreq(SIZE, 1 / RATE)
DELAY = np.exp(-2j * np.pi * HZ / RATE)
LIPS = 1j * HZ / (60 + 1j * HZ)
VOWELS = np.array([[730, 1090, 2440], [530, 1840, 2480], [270, 2290, 3010], [570, 840, 2410], [300, 870, 2240]])
UPPER_FORMANTS = (3500, 4500)
BANDWIDTHS = np.array([80, 100, 140, 220, 300])


class Style(NamedTuple):
    """How an emotion departs from a voice's neutral speech."""

    pitch: float  # semitones
    melody: float  # log of the factor on pitch movement
    energy: float  # dB
    rate: float  # log of the factor on syllables a second
    effort: float  # log of the factor on the glottal spectrum's corner: a pressed voice is brighter
    breath: float  # dB
    jitter: float  # log of the factor on the irregularity of the pulses

    def varied(self, rng: np.random.Generator, amount: float) -> "Style":
        return Style(*(np.array(self) + amount * np.array(SPREAD) * rng.standard_normal(len(self))))


SPREAD = Style(0.9, 0.2, 1.5, 0.06, 0.16, 2, 0.2)
STYLES = {
    "anger": Style(4, 0.5, 8, 0.12, 1.1, -2, 0.6),
    "fear": Style(7, -0.3, 1, 0.3, 0.2, 8, 1.2),
    "happiness": Style(6, 0.8, 5, 0.05, 0.55, -3, 0),
    "neutral": Style(0, 0, 0, 0, 0, 0, 0),
    "sadness": Style(-2, -0.6, -5, -0.3, -0.5, 6, 0.3),
}


@dataclass(frozen=True)
class Voice:
    pitch_hz: float
    formant_scale: float

    @classmethod
    def draw(cls, rng: np.random.Generator, female: bool) -> "Voice":
        pitch_hz, formant_scale = (205, 1.14) if female else (115, 1.0)
        return cls(pitch_hz * rng.lognormal(0, 0.08), formant_scale * rng.lognormal(0, 0.025))


def speak(voice: Voice, style: Style, rng: np.random.Generator) -> np.ndarray:
    """An utterance of about 1.5 s, with a pause at each end."""
    lengths = (0.19 * RATE * np.exp(-style.rate) * rng.uniform(0.8, 1.25, SYLLABLES)).astype(int).clip(max=SIZE - 1000)
    starts = RATE // 10 + np.cumsum([0, *lengths])
    semitones = style.pitch + np.exp(style.melody) * (
        np.linspace(1.5, -1.5, SYLLABLES + 1) + rng.normal(0, 1.5, SYLLABLES + 1)
    )
    pitch_hz = voice.pitch_hz * 2 ** (semitones / 12)
    vowels = rng.permutation(np.arange(SYLLABLES) % len(VOWELS))
    speech = np.zeros(starts[-1] + SIZE)
    for index, length in enumerate(lengths):
        syllable = _syllable(length, pitch_hz[index : index + 2], _tract(vowels[index], voice), style, rng)
        speech[starts[index] : starts[index] + SIZE] += syllable * 10 ** ((style.energy + rng.normal(0, 1.5)) / 20)
    return 0.025 * speech[: starts[-1] + RATE // 10]


def _syllable(
    length: int, pitch_hz: np.ndarray, tract: np.ndarray, style: Style, rng: np.random.Generator
) -> np.ndarray:
    """SIZE samples whose first `length` have unit power."""
    tremor = np.interp(np.arange(length), np.arange(0, length, 80), rng.standard_normal(-(-length // 80)))
    cycles = (
        np.cumsum(np.linspace(pitch_hz[0], pitch_hz[1], length) * (1 + 0.012 * np.exp(style.jitter) * tremor)) / RATE
    )
    pulses = np.diff(np.floor(cycles), prepend=-1) * np.sqrt(RATE / pitch_hz.mean())
    envelope = np.sin(np.linspace(0, np.pi, length)) ** 0.8
    breath = rng.standard_normal(length) * 10 ** ((style.breath - 32) / 20)
    glottis = 1 / (1 + 1j * HZ / (350 * np.exp(style.effort)))
    source = np.fft.rfft(pulses * envelope, SIZE) * glottis + np.fft.rfft(breath * envelope, SIZE)
    sound = np.fft.irfft(source * tract)
    return sound / np.sqrt(np.mean(sound[:length] ** 2))


def _tract(vowel: int, voice: Voice) -> np.ndarray:
    """The frequency response of a cascade of two-pole resonators, and of lips that radiate nothing at 0 Hz."""
    formants = np.array([*VOWELS[vowel], *UPPER_FORMANTS]) * voice.formant_scale
    poles = np.exp((-np.pi * BANDWIDTHS + 2j * np.pi * formants) / RATE)[:, None]
    return LIPS / np.prod((1 - poles * DELAY) * (1 - poles.conj() * DELAY), axis=0)
