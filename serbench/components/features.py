"""A feature set: from samples to one vector, and optionally to a sequence of frames."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from serbench.components.base import Component


class FeatureSet(Component):
    """Subclass this and write `extract`. The other methods are opt-in.

    Samples are mono float32 at 16 kHz, at least 400 of them, and may exceed ±1 after augmentation. A worker keeps one
    instance, so a `functools.cached_property` loads a model once per worker.
    """

    has_wide_frames: ClassVar[bool] = False
    """Whether its frames have so many values, as an encoder's do, that they suit only a neural head."""

    def extract(self, samples: np.ndarray) -> np.ndarray:
        """One vector of finite numbers, of the same length for every clip."""
        raise NotImplementedError(f"{type(self).__name__} must define extract() or extract_batch()")

    def extract_batch(self, clips: Sequence[np.ndarray]) -> Sequence[np.ndarray]:
        """Opt in, in place of `extract`: a vector per clip. It must not depend on the other clips in the batch."""
        raise NotImplementedError

    def extract_frames(self, samples: np.ndarray) -> np.ndarray:
        """Opt in: a (frames, values) array, for classifiers that model frames."""
        raise NotImplementedError

    def selected_from(self) -> "tuple[FeatureSet, ArrayLike] | None":
        """Opt in: a feature set whose vector holds all of this one's values, and their positions in it.

        A run then extracts and caches that one, once for all that select from it.
        """
        return None

    def extract_frames_and_whole(self, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Opt in, where one pass gives both: its frames, and the vector of the feature set that it is selected from."""
        raise NotImplementedError

    def column_names(self) -> Sequence[str] | None:
        """Opt in: a name for each value of the vector."""
        return None
