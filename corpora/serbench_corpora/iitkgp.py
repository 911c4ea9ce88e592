import re
from collections.abc import Sequence
from pathlib import Path

from serbench import About, Clip, Corpus, InputError, Labels, canonical_emotion, is_known_emotion

# Telugu: Speaker (1)/Season (2)/Anger_all.wav, with all 15 sentences. Hindi: 1/session2/anger/1.2.anger-07.wav.
TELUGU = re.compile(
    r"speaker\W*(?P<speaker>\d+)[\W_]+se(?:as|ssi)on\W*(?P<session>\d+)[\W_]+(?P<word>[a-z]+)(?:_all)?$"
)
HINDI = re.compile(r"(?P<speaker>\d+)\.(?P<session>\d+)\.(?P<word>[a-z]+)-?(?P<text>\d+)")
MISSPELT = {"angerl": "anger", "compasion": "compassion", "compasssion": "compassion"}
TELUGU_WOMEN = {1, 2, 3, 5, 7}
SENTENCES = 15


class Iitkgp(Corpus):
    """IIT Kharagpur's simulated emotion corpora: SESC (Telugu) or SEHSC (Hindi). Ten speakers, eight emotions."""

    about = About(
        language="te or hi",
        clips=12000,
        licence="research, by request",
        url="https://cse.iitkgp.ac.in/~ksrao/res.html",
        citation="Koolagudi et al., IITKGP-SESC: speech database for emotion analysis, 2009; IITKGP-SEHSC, 2011",
        how_to_get="Request it at https://cse.iitkgp.ac.in/~ksrao/res.html and unpack it there.",
    )

    def population(self, labels: Labels) -> str:
        return "hindi" if "text" in labels.extra else "telugu"

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        telugu, hindi = (list(filter(None, map(read, files))) for read in (_telugu, _hindi))
        if telugu and hindi:
            raise InputError(f"{self.path} holds both the Telugu and the Hindi corpus. List each with its own `path`.")
        return telugu or hindi


def _telugu(path: Path) -> Clip | None:
    name = TELUGU.search(path.with_suffix("").as_posix().lower())
    if not name or not (emotion := _emotion(name["word"])):
        return None
    speaker, session = int(name["speaker"]), int(name["session"])
    sex = "female" if speaker in TELUGU_WOMEN else "male"
    labels = Labels(str(speaker), emotion, f"{speaker}_{session}_{emotion}", sex, extra={"session": str(session)})
    return Clip(path, labels, sentences=SENTENCES)


def _hindi(path: Path) -> Clip | None:
    name = HINDI.fullmatch(path.stem.lower())
    if not name or not (emotion := _emotion(name["word"]) or _emotion(path.parent.name.lower())):
        return None
    extra = {"session": name["session"], "text": name["text"]}
    return Clip(path, Labels(name["speaker"], emotion, path.stem.lower(), extra=extra))


def _emotion(word: str) -> str | None:
    word = MISSPELT.get(word, word)
    return canonical_emotion(word) if is_known_emotion(word) else None
