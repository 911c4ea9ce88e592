"""A corpus summarised and audited."""

from dataclasses import dataclass

import pandas as pd

from serbench.components.corpus import About
from serbench.corpus.dataset import Dataset, has_two_speakers
from serbench.notices import Notices
from serbench.tasks.categories import Categories
from serbench.tasks.labels import LabelChoice
from serbench.tasks.shortcuts import shortcut_scores
from serbench.tasks.values import Targets


@dataclass(frozen=True, eq=False)
class Inspection:
    """`clips` has a row per usable recording, out of the `found` utterances. `notices` has the rest, with reasons.

    `identical` has a row per group of copies of one recording.
    """

    name: str
    synthetic: bool
    members: dict[str, About]
    found: int
    clips: pd.DataFrame
    identical: pd.DataFrame
    notices: Notices

    @property
    def by_speaker(self) -> pd.DataFrame:
        """Clips of each emotion, by speaker and sex."""
        emotions = self.clips["emotion"].replace("", "(none)")
        return pd.crosstab([self.clips["speaker"], self.clips["sex"]], emotions)

    @property
    def doubtful_labels(self) -> list[str]:
        """Why a run would refuse its emotions, if it would."""
        return list(Categories().doubts(self.clips, LabelChoice()))

    @property
    def shortcuts(self) -> dict[str, float]:
        """The UAR that duration and level alone would reach, and the sentence, and the speaker; and `chance`."""
        clips = self.clips[self.clips["emotion"] != ""]
        positions, names = clips["emotion"].factorize(sort=True)
        scores = shortcut_scores(Categories(), Targets(tuple(names), positions), clips) if len(names) > 1 else {}
        return scores and scores | {"chance": 1 / len(names)}

    @property
    def lacking(self) -> dict[str, list[str]]:
        """For each speaker who lacks any, the emotions that others of the same corpus have."""
        labelled = self.clips[self.clips["emotion"] != ""]
        emotions = labelled.groupby("corpus")["emotion"].agg(set)
        by_speaker = labelled.groupby(["corpus", "speaker"])["emotion"].agg(set)
        gaps = {speaker: sorted(emotions[corpus] - spoken) for (corpus, speaker), spoken in by_speaker.items()}
        return {speaker: missing for speaker, missing in gaps.items() if missing and speaker}


def inspection(dataset: Dataset, notices: Notices) -> Inspection:
    clips = dataset.clips
    identical = [
        (dataset.qualified(group, "utterance").tolist(), len(set(group["emotion"]) - {""}) > 1, has_two_speakers(group))
        for group in dataset.identical
    ]
    return Inspection(
        name=dataset.name,
        synthetic=dataset.synthetic,
        members={member.name: member.about for member in dataset.members},
        found=sum(member.found for member in dataset.members),
        clips=clips.assign(**{key: dataset.qualified(clips, key) for key in ("utterance", "speaker")}).reset_index(
            drop=True
        ),
        identical=pd.DataFrame(identical, columns=["utterances", "conflicting_labels", "two_speakers"]),
        notices=notices,
    )
