from functools import cached_property
from importlib.util import find_spec
from typing import Any, Literal

import numpy as np
from pydantic import Field

import serbench

SetName = Literal[
    "ComParE_2016", "GeMAPS", "GeMAPSv01a", "GeMAPSv01b", "eGeMAPS", "eGeMAPSv01a", "eGeMAPSv01b", "eGeMAPSv02",
    "emobase", "IS09", "IS10", "IS11", "IS12", "IS13",
]  # fmt: skip
LOUDEST = np.float32(32767 / 32768)
SHORTEST_SAMPLES = 1600  # below about 70 ms openSMILE returns NaN


class OpenSmile(serbench.FeatureSet):
    """The functionals of any openSMILE set. Needs the `opensmile` extra, whose licence bars use in products."""

    citation = (
        "Eyben, Wöllmer and Schuller, openSMILE: the Munich versatile and fast open-source audio feature extractor,"
        " ACM Multimedia 2010"
    )

    set: SetName = Field("eGeMAPSv02", description="Such as eGeMAPSv02, IS10, ComParE_2016 or emobase.")

    def check(self) -> None:
        if find_spec("opensmile") is None:
            raise serbench.InputError("it needs an extra. In the serbench checkout, run: pip install '.[opensmile]'")

    @cached_property
    def _smile(self) -> Any:
        import opensmile

        return opensmile.Smile(opensmile.FeatureSet[self.set], opensmile.FeatureLevel.Functionals)

    def extract(self, samples: np.ndarray) -> np.ndarray:
        # openSMILE casts to 16 bits and wraps around, so a clip that does not fit is turned down until it does.
        if (excess := max(samples.max() / LOUDEST, -samples.min())) > 1:
            samples = np.minimum(samples / excess, LOUDEST)
        samples = np.pad(samples, (0, max(SHORTEST_SAMPLES - len(samples), 0)))
        return self._smile(samples, serbench.RATE).ravel()

    def column_names(self) -> list[str]:
        return list(self._smile.feature_names)
