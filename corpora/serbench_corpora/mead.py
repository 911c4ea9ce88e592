from serbench import (
    About,
    NamedCorpus,
)


class Mead(NamedCorpus):
    """The sound of the Multi-view Emotional Audio-visual Dataset: 48 actors, eight emotions at three levels."""

    about = About(
        language="en",
        clips=31729,
        licence="see the terms with the data",
        url="https://github.com/uniBruce/Mead",
    )
    pattern = (  # W019/audio/neutral/level_1/020
        r"(?P<speaker>(?P<sex>[MW])\d{3})(?:-\d)?/(?:audio/)?(?P<emotion>[a-z]+)/level_(?P<intensity>\d)/[^/]+"
    )
    utterance = "{speaker}/{emotion}/{intensity}/{stem}"
