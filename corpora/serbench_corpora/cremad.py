import re
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import Field

from serbench import About, Corpus, InputError, Labels, Row, age_of, find_files, read_table, sex_of

NAME = re.compile(r"(?P<actor>\d{4})_(?P<text>[A-Z]{3})_(?P<emotion>ANG|DIS|FEA|HAP|NEU|SAD)_(?P<level>LO|MD|HI|XX?)")
EMOTIONS = {"A": "anger", "D": "disgust", "F": "fear", "H": "happiness", "N": "neutral", "S": "sadness"}
ROW_NUMBER = re.compile(r"[123]\d{5}")
DEFECTS = {"1076_MTI_SAD_XX": "is all silence, a known defect of the corpus"}
# The sex and age of actors 1001 to 1091, from the corpus's demographics, which repackaged copies lack.
ACTORS = (
    "M51 F21 F21 F42 M29 F58 F38 F46 F24 F27 M32 F23 F22 M24 M32 M61 M42 F25 M29 F61 F30 M22 M22 F59 F48 M33 "
    "M44 F57 F33 F42 M31 M30 M31 M74 M48 M49 F45 M21 M51 M42 M42 M37 F25 M40 M22 F22 F22 M38 F25 M62 M56 F33 "
    "F35 F36 F57 F52 M25 F36 M21 F28 F51 M56 F33 M53 M38 M25 M66 M34 M27 M25 M41 F33 F24 F31 F40 F25 M20 F21 "
    "F21 M21 M30 F20 M45 F46 M34 M33 M62 M23 F24 M50 F29 "
)


class CremaD(Corpus):
    """Crowd-sourced Emotional Multimodal Actors Dataset: 91 American actors, six emotions."""

    about = About(
        language="en",
        clips=7442,
        licence="ODbL 1.0",
        url="https://github.com/CheyneyComputerScience/CREMA-D",
        citation="Cao, Cooper, Keutmann, Gur, Nenkova and Verma, IEEE Transactions on Affective Computing, 2014",
        how_to_get="With git-lfs installed, clone https://gitlab.com/cs-cooper-lab/crema-d-mirror there. It is the"
        " makers' mirror of their GitHub repository, whose download quota runs out.",
        ranges={"rated_intensity": (0, 100)},
    )

    labels: Literal["acted", "voice"] = Field("acted", description="acted, or voice: the raters' vote by ear alone.")

    def describe(self, path: Path) -> Labels | None:
        if not (name := NAME.fullmatch(path.stem.upper())):
            return None
        utterance = _utterance(path.stem)
        sex, age = self._actors.get(name["actor"], ("", ""))
        letter = name["emotion"][0] if self.labels == "acted" else self._winners.get(utterance, "")
        return Labels(
            speaker=name["actor"],
            emotion=EMOTIONS.get(letter, ""),
            utterance=utterance,
            sex=sex_of(sex),
            age=age_of(age),
            extra={"text": name["text"], "intensity": utterance[-2:], **_ratings(self._by_ear.get(utterance))},
            defect=DEFECTS.get(utterance),
            no_emotion="has a tied voice vote" if letter else "has no voice vote",
        )

    @cached_property
    def _actors(self) -> dict[str, tuple[str, str]]:
        known = {str(1001 + number): (actor[0], actor[1:]) for number, actor in enumerate(ACTORS.split())}
        file = self._find("VideoDemographics.csv")
        rows = read_table(file, ["ActorID", "Sex", "Age"]) if file else []
        return known | {row["ActorID"]: (row["Sex"], row["Age"]) for row in rows}

    @cached_property
    def _winners(self) -> dict[str, str]:
        if not (file := self._find("summaryTable.csv")):
            raise InputError(f"voice labels need the corpus's processedResults/summaryTable.csv under {self.path}")
        rows = read_table(file, ["FileName", "VoiceVote"])
        return {_utterance(row["FileName"]): row["VoiceVote"].upper() for row in rows}

    @cached_property
    def _by_ear(self) -> dict[str, Row]:
        """The rows of the raters who only heard a clip.

        The table has a row each for the voice, the face and both. Only its unnamed first column says which.
        """
        if not (file := self._find("tabulatedVotes.csv")):
            return {}
        rows = read_table(file, ["fileName", "meanEmoResp", *EMOTIONS], first_column="row")
        return {_utterance(row["fileName"]): row for row in rows if _is_by_ear(row)}

    def _find(self, name: str) -> Path | None:
        root = self.path.parent if self.path.name in ("AudioWAV", "AudioMP3") else self.path
        return min(find_files(root, name), default=None)


def _is_by_ear(row: Row) -> bool:
    if not (number := ROW_NUMBER.fullmatch(row.get("row", ""))):
        raise InputError(
            f"{row.where}: its first column should number the row, as in 100001. Restore the corpus's file."
        )
    return number[0].startswith("1")


def _ratings(row: Row | None) -> dict[str, float]:
    """The votes, and the mean intensity."""
    if row is None:
        return {}
    try:
        votes = {f"votes_{emotion}": float(row[letter]) for letter, emotion in EMOTIONS.items()}
        return votes | {"rated_intensity": float(row["meanEmoResp"].replace(",", "."))}
    except ValueError:
        raise InputError(
            f"{row.where}: its votes and meanEmoResp should be numbers. Restore the corpus's file."
        ) from None


def _utterance(stem: str) -> str:
    """Older copies end one name in _X."""
    return re.sub("_X$", "_XX", stem.upper())
