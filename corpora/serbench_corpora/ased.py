from collections.abc import Sequence
from pathlib import Path

from serbench import (
    About,
    Clip,
    Labels,
    NamedCorpus,
    with_usual_sex,
)


class Ased(NamedCorpus):
    """Amharic Speech Emotion Dataset: 65 speakers, five emotions. Most sentences belong to one emotion alone."""

    about = About(
        language="am",
        clips=2474,
        licence="none",
        url="https://github.com/wgwangang/ASED_V1",
    )
    pattern = r"(?P<emotion>[nfhsa])\d-(?P<text>\d+)-\d+-(?P<sex>0[12])-0*(?P<speaker>\d+)"  # a5-03-01-02-50
    codes = {"n": "neutral", "f": "fear", "h": "happiness", "s": "sadness", "a": "anger"}

    def amended(self, labels: Labels) -> Labels:
        speaker, sex = f"{labels.speaker:0>2}", "female" if labels.sex == "01" else "male"
        return labels.but(speaker=speaker, sex=sex, utterance=str(labels.utterance).lower())

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        """Five numbers occur under both sexes. Each is taken for one person, which can cause no leak."""
        return with_usual_sex(super().find_clips(files))
