import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from serbench import About, Corpus, InputError, Labels, canonical_emotion, find_files

# The talker is the session and the last sex letter; the first is that of whoever wore the markers.
TURN = re.compile(r"(?P<session>Ses\d\d)[FM]_(?P<style>impro|script)\w+_(?P<sex>[FM])\d{3}")
VERDICT = re.compile(r"\[[\d. -]+\]\s+(?P<turn>Ses\w+)\s+(?P<label>\w{3})\s+\[(?P<ratings>[\d., ]+)\]")
LISTENER = re.compile(r"C-E\d+:(?P<emotions>[^(]*)")  # C-F1 and C-M1 are the actors, rating themselves
RATINGS = ("valence", "activation", "dominance")
WORDS = {"oth": "other", "xxx": "", "neutral state": "neutral"}


class Verdict(NamedTuple):
    """A turn's label, its mean ratings, and its listeners' votes by emotion."""

    label: str
    ratings: dict[str, float]
    votes: Counter[str]


class Iemocap(Corpus):
    """Interactive Emotional Dyadic Motion Capture: ten actors in five sessions, as the raters labelled their turns."""

    about = About(
        language="en",
        clips=10039,
        licence="research, by request",
        url="https://sail.usc.edu/iemocap/",
        citation="Busso et al., IEMOCAP: interactive emotional dyadic motion capture database, 2008",
        how_to_get="Request it at https://sail.usc.edu/iemocap/ and unpack it there.",
        ranges=dict.fromkeys([*RATINGS, "arousal"], (1, 5)),
    )

    def describe(self, path: Path) -> Labels | None:
        if not (turn := TURN.fullmatch(path.stem)):
            return None
        label, ratings, votes = self._verdicts.get(path.stem, Verdict("", {}, Counter()))
        counts = {f"votes_{emotion}": number for emotion, number in votes.items()}
        return Labels(
            speaker=turn["session"] + turn["sex"],
            emotion=WORDS.get(label, label),
            sex="female" if turn["sex"] == "F" else "male",
            extra={"session": turn["session"], "style": turn["style"], **ratings, **counts},
            defect=None if label else "has no line in the EmoEvaluation files",
            no_emotion="has no label: its raters did not agree",
        )

    @cached_property
    def _verdicts(self) -> dict[str, Verdict]:
        verdicts: dict[str, Verdict] = {}
        for file in find_files(self.path, "Ses*.txt"):
            verdicts |= _read_verdicts(file)
        if not verdicts:
            raise InputError(
                f"{self.path} has no labels. Keep each session's dialog/EmoEvaluation/*.txt with the audio."
            )
        return verdicts


def _read_verdicts(file: Path) -> dict[str, Verdict]:
    """Transcripts and single raters' files have the same names, but no line of this form."""
    verdicts: dict[str, Verdict] = {}
    votes: Counter[str] = Counter()
    for line in file.read_text("latin-1").splitlines():
        if found := VERDICT.match(line):
            ratings = dict(zip(RATINGS, map(float, found["ratings"].split(",")), strict=False))
            ratings = {name: min(max(mean, 1), 5) for name, mean in ratings.items()}  # a few stray off the scale
            if "activation" in ratings:
                ratings["arousal"] = ratings["activation"]  # its name in other corpora
            votes = Counter()
            verdicts[found["turn"]] = Verdict(found["label"], ratings, votes)
        elif found := LISTENER.match(line):
            words = (word.strip().lower() for word in found["emotions"].split(";"))
            votes.update(canonical_emotion(WORDS.get(word, word)) for word in words if word)
    return verdicts
