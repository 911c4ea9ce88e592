import re
from functools import cached_property
from pathlib import Path
from statistics import fmean

from serbench import (
    About,
    Corpus,
    InputError,
    Labels,
    find_files,
    read_text,
    sex_of,
)
from serbench_corpora.msp import CODES, NO_AGREEMENT, votes

# The label file has UTD- and .avi, where the audio has MSP- and .wav.
NAME = re.compile(
    r"(?:MSP|UTD)-IMPROV-(?P<id>S(?P<text>\d\d)(?P<intended>[AHSN])-(?P<speaker>(?P<sex>[FM])(?P<session>\d\d))"
    r"-(?P<scenario>[PRST])-\w+)",
    re.IGNORECASE,
)
RATINGS = {"A": "arousal", "V": "valence", "D": "dominance", "N": "naturalness"}
MEAN = re.compile(r"([AVDN]):\s*(\d+\.?\d*)")  # it may be NaN


class MspImprov(Corpus):
    """MSP-IMPROV: twelve actors in six sessions, as raters labelled them, with ratings and votes."""

    about = About(
        language="en",
        clips=8438,
        licence="research, by request",
        url="https://ecs.utdallas.edu/research/researchlabs/msp-lab/MSP-Improv.html",
        how_to_get="Request it from the MSP laboratory, and unpack it there with its Evalution.txt.",
        ranges=dict.fromkeys(RATINGS.values(), (1, 5)),
    )

    def describe(self, path: Path) -> Labels | None:
        if not (name := NAME.fullmatch(path.stem)):
            return None
        verdict = self._verdicts.get(name["id"].upper(), Labels(None, "", defect="has no entry in Evalution.txt"))
        said = {"session": name["session"], "text": name["text"], "scenario": name["scenario"]}
        return verdict.but(
            speaker=name["speaker"], sex=sex_of(name["sex"]), intended=CODES[name["intended"].upper()], **said
        )

    @cached_property
    def _verdicts(self) -> dict[str, Labels]:
        if not (files := find_files(self.path, "Evalu*tion.txt")):
            raise InputError(f"{self.path} has no Evalution.txt, which holds its labels. Keep it with the audio.")
        blocks: dict[str, list[list[str]]] = {}
        block: list[list[str]] = []
        for line in read_text(files[0], "latin-1").splitlines():
            fields = [field.strip() for field in line.split(";")]
            if name := NAME.search(fields[0]):
                block = blocks[name["id"].upper()] = []
            if len(fields) > 1:
                block.append(fields)
        return _with_arousal_upright({name: _verdict(*block) for name, block in blocks.items() if block})


def _verdict(summary: list[str], *raters: list[str]) -> Labels:
    means = (MEAN.fullmatch(field) for field in summary[2:])
    ratings = {RATINGS[mean[1]]: float(mean[2]) for mean in means if mean}
    labels = Labels(None, CODES.get(summary[1], summary[1]), no_emotion=NO_AGREEMENT)
    return labels.but(**ratings, **votes(rater[1] for rater in raters))


def _with_arousal_upright(verdicts: dict[str, Labels]) -> dict[str, Labels]:
    """The file may run from high arousal to low. Anger is the more aroused, so it shows which way."""
    rated = {name: labels for name, labels in verdicts.items() if "arousal" in labels.extra}
    angry, neutral = (
        [each.extra["arousal"] for each in rated.values() if each.emotion == emotion]
        for emotion in ("anger", "neutral")
    )
    if not angry or not neutral or fmean(angry) >= fmean(neutral):
        return verdicts
    return verdicts | {name: labels.but(arousal=6 - labels.extra["arousal"]) for name, labels in rated.items()}
