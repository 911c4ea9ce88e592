import re
from functools import cached_property
from pathlib import Path

from serbench import About, Corpus, InputError, Labels, find_files

# The talker is the session and the last sex letter; the first is that of whoever wore the markers.
TURN = re.compile(r"(?P<session>Ses\d\d)[FM]_(?P<style>impro|script)\w+_(?P<sex>[FM])\d{3}")
VERDICT = re.compile(rb"^\[[\d. -]+\]\s+(?P<turn>Ses\w+)\s+(?P<label>\w{3})\s+\[(?P<ratings>[\d., ]+)\]", re.MULTILINE)
RATINGS = ("valence", "activation", "dominance")
DEFECTS = {"xxx": "has no label: its raters did not agree", "": "has no line in the EmoEvaluation files"}


class Iemocap(Corpus):
    """Interactive Emotional Dyadic Motion Capture: ten actors in five sessions, as the raters labelled their turns."""

    about = About(
        language="en",
        clips=10039,
        licence="research, by request",
        url="https://sail.usc.edu/iemocap/",
        citation="Busso et al., IEMOCAP: interactive emotional dyadic motion capture database, 2008",
        how_to_get="Request it at https://sail.usc.edu/iemocap/ and unpack it there.",
    )

    def describe(self, path: Path) -> Labels | None:
        if not (turn := TURN.fullmatch(path.stem)):
            return None
        label, ratings = self._verdicts.get(path.stem, ("", []))
        return Labels(
            speaker=turn["session"] + turn["sex"],
            emotion="other" if label == "oth" else label,
            sex="female" if turn["sex"] == "F" else "male",
            extra={"session": turn["session"], "style": turn["style"], **dict(zip(RATINGS, ratings, strict=False))},
            defect=DEFECTS.get(label),
        )

    @cached_property
    def _verdicts(self) -> dict[str, tuple[str, list[float]]]:
        """Transcripts and single raters' files have the same names, but no line of this form."""
        verdicts = {
            line["turn"].decode(): (line["label"].decode(), [float(rating) for rating in line["ratings"].split(b",")])
            for file in find_files(self.path, "Ses*.txt")
            for line in VERDICT.finditer(file.read_bytes())
        }
        if not verdicts:
            raise InputError(
                f"{self.path} has no labels. Keep each session's dialog/EmoEvaluation/*.txt with the audio."
            )
        return verdicts
