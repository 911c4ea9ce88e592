import io
from typing import Literal

import numpy as np
from pydantic import Field

import serbench

LINE_RATE = 8000
BAND_HZ = (300, 3400)
SUBTYPES = {"gsm": "GSM610", "mulaw": "ULAW", "alaw": "ALAW", "g721": "G721_32"}
LINE_PEAK = 0.5  # the codecs take 16-bit samples, so the clip goes through at this level and then gets its own back


class Telephone(serbench.Augmenter):
    """A telephone line: 300 to 3,400 Hz, through a real codec at 8 kHz."""

    codec: Literal["gsm", "mulaw", "alaw", "g721"] = Field("gsm", description="gsm (06.10), mulaw, alaw or g721.")

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        import soundfile
        import soxr
        from scipy import fft

        narrow = soxr.resample(samples, serbench.RATE, LINE_RATE)
        size = fft.next_fast_len(len(narrow) + LINE_RATE // 20, real=True)
        hz, (low, high) = fft.rfftfreq(size, 1 / LINE_RATE), BAND_HZ
        passed = np.interp(hz, [low - 100, low, high, high + 200], [0, 1, 1, 0]).astype(np.float32)
        narrow = fft.irfft(fft.rfft(narrow, size) * passed, size)[: len(narrow)]

        gain, line = LINE_PEAK / (float(np.abs(narrow).max()) or 1), io.BytesIO()
        soundfile.write(line, narrow * gain, LINE_RATE, SUBTYPES[self.codec], format="WAV")
        line.seek(0)
        wide = soxr.resample(soundfile.read(line, dtype="float32")[0] / gain, LINE_RATE, serbench.RATE)
        return np.pad(wide, (0, max(len(samples) - len(wide), 0)))[: len(samples)]
