import re
from pathlib import Path

from serbench import About, Corpus, Labels

NAME = re.compile(r"(?P<speaker>oaf?|yaf)_(?P<word>[a-z]+)_(?P<emotion>angry|disgust|fear|happy|neutral|ps|sad)")
AGES = {"OAF": 64, "YAF": 26}


class Tess(Corpus):
    """Toronto Emotional Speech Set: two women, 200 words, seven emotions."""

    about = About(
        language="en",
        clips=2800,
        licence="non-commercial; see the terms with the data",
        url="https://doi.org/10.5683/SP2/E8H2MF",
        citation="Pichora-Fuller and Dupuis, Toronto emotional speech set (TESS), doi:10.5683/SP2/E8H2MF",
        how_to_get="Download it from https://doi.org/10.5683/SP2/E8H2MF and unpack it there.",
    )

    def describe(self, path: Path) -> Labels | None:
        if not (name := NAME.fullmatch(path.stem.lower())):
            return None
        speaker = "YAF" if name["speaker"] == "yaf" else "OAF"  # one name starts OA_
        return Labels(
            speaker=speaker,
            emotion="surprise" if name["emotion"] == "ps" else name["emotion"],  # pleasant surprise
            utterance=f"{speaker}_{name['word']}_{name['emotion']}",
            sex="female",
            age=AGES[speaker],
            extra={"text": name["word"]},
        )
