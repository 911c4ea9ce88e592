from collections.abc import Iterator
from typing import TYPE_CHECKING

import serbench
from serbench_plugins.splits.speakers import speaker_numbers

if TYPE_CHECKING:
    import pandas as pd


class LeaveOneSpeakerOut(serbench.Split):
    """One fold per speaker."""

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterator[serbench.Fold]:
        speaker, speakers = speaker_numbers(clips, at_least=2)
        for held_out in range(speakers):
            test = speaker == held_out
            yield ~test, test
