"""The codes and words of the MSP laboratory's label files."""

from collections import Counter
from collections.abc import Iterable

from serbench import canonical_emotion

CODES = {
    "A": "anger", "C": "contempt", "D": "disgust", "F": "fear", "H": "happiness", "N": "neutral", "O": "other",
    "S": "sadness", "U": "surprise", "X": "",
}  # fmt: skip
NO_AGREEMENT = "has no label: its raters did not agree"


def votes(words: Iterable[str]) -> dict[str, int]:
    """From each rater's first choice. `Other-` is followed by free text."""
    emotions = ("other" if word.strip().lower().startswith("other") else canonical_emotion(word) for word in words)
    return {f"votes_{emotion}": number for emotion, number in Counter(emotions).items() if emotion}
