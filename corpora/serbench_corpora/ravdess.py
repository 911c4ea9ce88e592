import re
from pathlib import Path

from serbench import About, Corpus, Download, Labels

# 03-01 is audio-only speech. The other modalities are the same takes on video, and the other channel is song.
NAME = re.compile(r"03-01-0(?P<emotion>[1-8])-0(?P<intensity>[12])-(?P<text>0[12])-0[12]-(?P<actor>\d\d)")
EMOTIONS = ("neutral", "calm", "happiness", "sadness", "anger", "fear", "disgust", "surprise")


class Ravdess(Corpus):
    """The speech of the Ryerson Audio-Visual Database of Emotional Speech and Song: 24 actors, eight emotions."""

    about = About(
        language="en",
        clips=1440,
        licence="CC BY-NC-SA 4.0",
        url="https://zenodo.org/records/1188976",
        citation="Livingstone and Russo, PLoS ONE 13(5), 2018",
        how_to_get="Run `serbench fetch ravdess`, or unpack Audio_Speech_Actors_01-24.zip from"
        " https://zenodo.org/records/1188976 there.",
        download=Download(
            "https://zenodo.org/records/1188976/files/Audio_Speech_Actors_01-24.zip",
            "md5:bc696df654c87fed845eb13823edef8a",
            208_468_073,
        ),
    )

    def describe(self, path: Path) -> Labels | None:
        if not (name := NAME.fullmatch(path.stem)):
            return None
        return Labels(
            speaker=name["actor"],
            emotion=EMOTIONS[int(name["emotion"]) - 1],
            sex="male" if int(name["actor"]) % 2 else "female",
            extra={"text": name["text"], "intensity": "strong" if name["intensity"] == "2" else "normal"},
        )
