"""Cutting a long recording into windows, since a model knows only clips as long as those it was trained on."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from serbench.errors import InputError

SHORTEST, LONGEST = 0.05, 400
MOST_WINDOWS = 200_000
ROUNDING = 1e-6


def default_windows(seconds: np.ndarray) -> dict[str, float]:
    """For a model's description, from the lengths of its training clips."""
    window = min(max(math.ceil(np.quantile(seconds, 0.9)), 2), LONGEST)
    return {"window": window, "windows_beyond": float(min(max(2 * np.quantile(seconds, 0.99), 10), LONGEST))}


@dataclass(frozen=True)
class Windows:
    """A recording that lasts `beyond` so many seconds is cut. They `are_asked_for` if the user gave a size."""

    window: float
    hop: float
    beyond: float
    are_asked_for: bool

    @classmethod
    def of(cls, about: dict[str, Any], window: float | None, hop: float | None) -> "Windows":
        if window == 0 and hop is None:
            return cls(math.inf, math.inf, math.inf, False)
        if window is not None and not SHORTEST <= window <= LONGEST:
            raise InputError(f"--window should be from {SHORTEST} to {LONGEST} seconds, or 0 for whole recordings")
        if hop is not None and not 0 < hop < math.inf:
            raise InputError(f"--hop should be a number of seconds above 0, not {hop:g}")
        size = float(window or about["window"])
        if window or hop:
            return cls(size, float(hop or size), size, True)
        return cls(size, size, about["windows_beyond"], False)

    def __call__(self, seconds: float) -> list[tuple[float, float]]:
        """Each window's start and end. What is left at the end joins the last one if it is under half a window."""
        if seconds <= max(self.beyond, self.window):
            return [(0.0, seconds)]
        whole = math.floor((seconds - self.window + ROUNDING) / self.hop) + 1
        if whole > MOST_WINDOWS:
            raise InputError(
                f"that makes {whole:,} windows of a recording, and the limit is {MOST_WINDOWS:,}. Raise --hop."
            )
        starts = [round(number * self.hop, 6) for number in range(whole + 1)]
        windows = [(start, round(start + self.window, 6)) for start in starts[:-1]]
        if seconds - windows[-1][1] < ROUNDING:
            return windows
        if seconds - starts[-1] >= self.window / 2:
            return [*windows, (starts[-1], seconds)]
        return windows if self.hop > self.window else [*windows[:-1], (windows[-1][0], seconds)]

    def note(self) -> str:
        """For when they were used unasked."""
        return (
            f"recordings of over {self.beyond:.0f} s are far longer than the model's training clips, so they are"
            f" labelled in windows of {self.window:g} s. `--window 0` labels them whole."
        )
