import re
from pathlib import Path

from serbench import About, Corpus, Labels

# DC/sa01.wav, or repackaged as DC_sa01.wav
NAME = re.compile(
    r"(?:.*[/_ -])?(?P<speaker>DC|JE|JK|KL)(?:[_ -]|/(?:.*/)?)(?P<emotion>sa|su|[adfhn])(?P<take>\d\d)", re.I
)
EMOTIONS = {
    "a": "anger",
    "d": "disgust",
    "f": "fear",
    "h": "happiness",
    "n": "neutral",
    "sa": "sadness",
    "su": "surprise",
}


class Savee(Corpus):
    """Surrey Audio-Visual Expressed Emotion: four British men, seven emotions."""

    about = About(
        language="en",
        clips=480,
        licence="research, by registration",
        url="http://kahlan.eps.surrey.ac.uk/savee/",
        citation="Jackson and Haq, Surrey Audio-Visual Expressed Emotion (SAVEE) database, University of Surrey",
        how_to_get="Register at http://kahlan.eps.surrey.ac.uk/savee/ and unpack its AudioData there.",
    )

    def describe(self, path: Path) -> Labels | None:
        if not (name := NAME.fullmatch(path.with_suffix("").as_posix())):
            return None
        speaker, code = name["speaker"].upper(), name["emotion"].lower()
        return Labels(speaker, EMOTIONS[code], f"{speaker}_{code}{name['take']}", sex="male")
