from serbench import (
    About,
    Labels,
    NamedCorpus,
)


class EmovDb(NamedCorpus):
    """The Emotional Voices Database: four English speakers, five styles."""

    about = About(
        language="en",
        clips=6887,
        licence="non-commercial",
        url="https://www.openslr.org/115/",
    )
    # jenie_Amused/amused_57-84_0057, or bea/Angry/...; the last number is the sentence of CMU Arctic
    pattern = (
        r"(?P<speaker>bea|jenie|josh|sam)[_/](?P<emotion>amused|angry|anger|disgust(?:ed)?|neutral|sleep(?:y|iness))"
        r"/(?:.*/)?[^/]*?(?P<text>\d*)"
    )
    utterance = "{speaker}/{emotion}/{stem}"

    def amended(self, labels: Labels) -> Labels:
        return labels.but(sex="female" if str(labels.speaker).lower() in ("bea", "jenie") else "male")
