from serbench import (
    About,
    NamedCorpus,
)


class Shemo(NamedCorpus):
    """Sharif Emotional Speech Database: 87 speakers in Persian radio plays, six emotions."""

    about = About(
        language="fa",
        clips=3000,
        licence="free for academic use",
        url="https://github.com/mansourehk/ShEMO",
    )
    pattern = r"(?P<speaker>(?P<sex>[FM])\d\d)(?P<emotion>[AFHNSW])\d+"  # M36S02
    codes = {"a": "anger", "f": "fear", "h": "happiness", "n": "neutral", "s": "sadness", "w": "surprise"}
