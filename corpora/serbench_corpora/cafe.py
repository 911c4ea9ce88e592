from serbench import (
    About,
    Labels,
    NamedCorpus,
)

FRENCH_CODES = {
    "c": "anger",
    "d": "disgust",
    "j": "happiness",
    "n": "neutral",
    "p": "fear",
    "s": "surprise",
    "t": "sadness",
}


class Cafe(NamedCorpus):
    """Canadian French Emotional speech: twelve actors, seven emotions at two intensities."""

    about = About(
        language="fr",
        clips=936,
        licence="reported as CC BY-NC-SA 4.0",
        url="https://zenodo.org/record/1478765",
    )
    pattern = r"(?P<speaker>\d\d)-(?P<emotion>[CDJNPST])-(?:(?P<intensity>[12])-)?(?P<text>\d)"  # 12-P-2-5, 12-N-5
    codes = FRENCH_CODES

    def amended(self, labels: Labels) -> Labels:
        intensity = {"1": "weak", "2": "strong"}.get(labels.extra.get("intensity", ""))
        return labels.but(sex="male" if int(labels.speaker or 0) % 2 else "female", intensity=intensity)
