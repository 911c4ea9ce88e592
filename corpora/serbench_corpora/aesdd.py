from serbench import (
    About,
    Labels,
    NamedCorpus,
)


class Aesdd(NamedCorpus):
    """Acted Emotional Speech Dynamic Database: six Greek actors, five emotions."""

    about = About(
        language="el",
        clips=604,
        licence="none stated; ask its makers",
        url="http://m3c.web.auth.gr/research/aesdd-speech-emotion-recognition/",
    )
    pattern = r"(?P<emotion>[adfhs])(?P<text>\d+) ?\(0*(?P<speaker>\d)\)[^/]*"  # a03 (3), and in five names (01)
    codes = {"a": "anger", "d": "disgust", "f": "fear", "h": "happiness", "s": "sadness"}

    def amended(self, labels: Labels) -> Labels:
        defect = "is unreadable, a known defect of the corpus" if labels.utterance == "s05 (3)" else None
        return labels.but(sex="male" if int(labels.speaker or 0) % 2 else "female", defect=defect)
