import re
from pathlib import Path

from serbench import About, Corpus, Download, Labels

NAME = re.compile(r"(?P<speaker>\d\d)(?P<text>[ab]\d\d)(?P<emotion>[WLEAFTN])(?P<take>[a-z])", re.IGNORECASE)
# The letters are German: Angst is fear, and Freude is happiness.
EMOTIONS = {"W": "anger", "L": "boredom", "E": "disgust", "A": "fear", "F": "happiness", "T": "sadness", "N": "neutral"}
MEN = {"03": 31, "10": 32, "11": 26, "12": 30, "15": 25}
WOMEN = {"08": 34, "09": 21, "13": 32, "14": 35, "16": 31}


class EmoDb(Corpus):
    """Berlin Database of Emotional Speech: ten German actors, seven emotions."""

    about = About(
        language="de",
        clips=535,
        licence="CC BY 4.0",
        url="https://zenodo.org/records/7447302",
        citation="Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss, A database of German emotional speech,"
        " Interspeech 2005",
        how_to_get="Run `serbench fetch emodb`, or unpack emodb.zip from https://zenodo.org/records/7447302 there.",
        download=Download(
            "https://zenodo.org/records/7447302/files/emodb.zip?download=1",
            "md5:9d21362dbc5676ef3ab4745d83ced0db",
            39_981_818,
        ),
    )

    def describe(self, path: Path) -> Labels | None:
        if not (name := NAME.fullmatch(path.stem)):
            return None
        speaker, text, letter = name["speaker"], name["text"].lower(), name["emotion"].upper()
        return Labels(
            speaker=speaker,
            emotion=EMOTIONS[letter],
            utterance=f"{speaker}{text}{letter}{name['take'].lower()}",
            sex="male" if speaker in MEN else "female" if speaker in WOMEN else None,
            age=(MEN | WOMEN).get(speaker),
            extra={"text": text},
        )
