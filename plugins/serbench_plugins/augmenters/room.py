from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

import serbench
from serbench_plugins import papers
from serbench_plugins.augmenters.reverberation import Tail, reverberate

SOUND_SPEED = 343  # m/s
Metres = Annotated[float, Field(ge=0, le=200)]
Point = Annotated[tuple[Metres, ...], Field(min_length=3, max_length=3)]


class Room(serbench.Augmenter):
    """A box-shaped room by McGovern's image method. The default is the room of Zhu-Zhou et al. (2022)."""

    citation = papers.ROBUSTNESS

    size: Point = Field((20, 19, 21), description="The three sides, in metres.")
    source: Point = Field((5, 2, 1), description="The talker's position, from a corner.")
    microphone: Point = Field((19, 18, 1.6), description="The microphone's position.")
    reflection: float = Field(0.3, gt=-1, lt=1, description="The share of the amplitude that a wall reflects.")
    order: int = Field(12, ge=0, le=60, description="The most reflections along each axis.")
    tail: Tail = "trim"

    @model_validator(mode="after")
    def _inside(self) -> Self:
        for name, point in (("source", self.source), ("microphone", self.microphone)):
            if not all(0 < place < side for place, side in zip(point, self.size, strict=True)):
                raise ValueError(f"has its {name} at {list(point)}, which is not inside a room of {list(self.size)}")
        if self.source == self.microphone:
            raise ValueError("has its source and its microphone in the same place")
        return self

    @cached_property
    def response(self) -> np.ndarray:
        """The impulse response at 16 kHz, with its leading delay, scaled to a peak of 1."""
        image = np.arange(-self.order, self.order + 1)
        x, y, z = np.ix_(
            *(
                np.where(image % 2, (image + 1) * side - source, image * side + source) - microphone
                for side, source, microphone in zip(self.size, self.source, self.microphone, strict=True)
            )
        )
        distance = np.sqrt(x**2 + y**2 + z**2)
        amplitude = self.reflection ** sum(np.ix_(*[np.abs(image)] * 3)) / distance
        delay = np.floor(serbench.RATE * distance / SOUND_SPEED + 0.5).astype(int)
        response = np.bincount(delay.ravel(), amplitude.ravel())
        return (response / np.abs(response).max()).astype(np.float32)

    def apply(self, samples: np.ndarray, draw: serbench.Draw) -> np.ndarray:
        return reverberate(samples, self.response, self.tail)
