"""Three imagined studios, which differ as real corpora do: in microphone, room, level and hiss."""

from dataclasses import dataclass

import numpy as np

from serbench import RATE


@dataclass(frozen=True)
class Studio:
    low_hz: float
    high_hz: float
    reverberation_s: float
    gain_db: float
    hiss_db: float

    def record(self, speech: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        seconds = np.arange(round(self.reverberation_s * RATE)) / RATE
        room = 0.03 * rng.standard_normal(len(seconds)) * 1000 ** (-seconds / self.reverberation_s)
        room[0] = 1
        size = 4096 * -(-(len(speech) + len(room)) // 4096)
        hz = 1j * np.fft.rfftfreq(size, 1 / RATE)
        microphone = hz / (self.low_hz + hz) / (1 + hz / self.high_hz)
        heard = np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(room, size) * microphone)[: len(speech)]
        samples = heard * 10 ** (self.gain_db / 20) + rng.standard_normal(len(speech)) * 10 ** (self.hiss_db / 20)
        return samples / max(np.abs(samples).max() / 0.99, 1)


STUDIOS = {
    "a": Studio(low_hz=40, high_hz=7500, reverberation_s=0.05, gain_db=0, hiss_db=-72),
    "b": Studio(low_hz=120, high_hz=4000, reverberation_s=0.25, gain_db=-3, hiss_db=-66),
    "c": Studio(low_hz=250, high_hz=6000, reverberation_s=0.12, gain_db=2, hiss_db=-62),
}
