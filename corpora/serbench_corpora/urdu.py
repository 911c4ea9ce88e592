from serbench import (
    About,
    NamedCorpus,
)


class Urdu(NamedCorpus):
    """The URDU dataset: 29 speakers in talk shows, four emotions."""

    about = About(
        language="ur",
        clips=400,
        licence="research only",
        url="https://github.com/siddiquelatif/URDU-Dataset",
    )
    pattern = r"(?P<speaker>S(?P<sex>[FM])\d+)_F\d+_(?P<emotion>[AHNS])\d+[^/]*"  # SM1_F10_A010
    codes = {"a": "anger", "h": "happiness", "n": "neutral", "s": "sadness"}
