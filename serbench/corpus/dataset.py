"""What an entry of `corpora` comes to: one corpus's manifest, or those of the members of a union."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from serbench.corpus.manifest import Manifest
from serbench.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Each member keeps its own name, speakers and draws of noise, so it shares features with runs of its own.

    `recordings` has a number for each of the members' clips in turn, which the copies of one recording share.
    """

    name: str
    members: tuple[Manifest, ...]
    recordings: np.ndarray

    @property
    def synthetic(self) -> bool:
        return any(member.about.synthetic for member in self.members)

    @cached_property
    def everything(self) -> pd.DataFrame:
        """The members' clips, indexed by the member's position and the row there."""
        return pd.concat([member.clips for member in self.members], keys=range(len(self.members)))

    @cached_property
    def identical(self) -> list[pd.DataFrame]:
        """The groups of clips that are copies of one recording."""
        copied = pd.Series(self.recordings).duplicated(keep=False).to_numpy()
        return [group for _, group in self.everything[copied].groupby(self.recordings[copied], sort=False)]

    @cached_property
    def clips(self) -> pd.DataFrame:
        """Less one recording under two speakers: a label is wrong, and it would cross a speaker-independent fold."""
        speakers = self.everything.groupby(["corpus", "speaker"]).ngroup()
        return self.everything[speakers.groupby(self.recordings).transform("nunique") == 1]

    def unless_empty(self) -> "Dataset":
        if self.clips.empty and len(self.everything):
            first, second = self.qualified(self.identical[0], "utterance").iloc[:2]
            raise InputError(
                f"every recording of {self.name} is there under two speakers, as {first} and {second} are. Keep one"
                " copy of each."
            )
        if self.clips.empty:
            raise InputError(
                f"{self.name} has no usable recording. `serbench inspect` lists what is left out, and why."
            )
        return self

    def qualified(self, clips: pd.DataFrame, column: str) -> pd.Series:
        """Utterance or speaker ids that are unique in the whole dataset."""
        if len(self.members) == 1:
            return clips[column]
        return (clips["corpus"] + "/" + clips[column]).where(clips[column] != "", "")


def has_two_speakers(clips: pd.DataFrame) -> bool:
    return len(set(zip(clips["corpus"], clips["speaker"], strict=True))) > 1
