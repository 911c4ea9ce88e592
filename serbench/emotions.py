"""One vocabulary of emotions, so that labels can be compared across corpora."""

import unicodedata
from functools import lru_cache

_SPELLINGS = {
    "amusement": "amused",
    "anger": "angry ang",
    "anxiety": "anxious",
    "apology": "apologetic",
    "assertiveness": "assertive",
    "boredom": "bored boring",
    "calm": "calmness",
    "compassion": "compassionate",
    "concern": "concerned",
    "contempt": "contemptuous",
    "disappointment": "disappointed",
    "disgust": "disgusted dis",
    "encouragement": "encouraging",
    "enthusiasm": "enthusiastic",
    "excitement": "excited exc",
    "fear": "fearful afraid scared fea",
    "frustration": "frustrated fru",
    "happiness": "happy hap joy joyful",
    "neutral": "neutrality neu",
    "pain": "",
    "pleasure": "",
    "sadness": "sad",
    "sarcasm": "sarcastic",
    "sleepiness": "sleepy",
    "surprise": "surprised sur",
    "worry": "worried",
}
_CANONICAL = {word: emotion for emotion, words in _SPELLINGS.items() for word in (emotion, *words.split())}


@lru_cache(1000)
def canonical_emotion(label: str) -> str:
    """`Angry` → `anger`. A label outside the vocabulary passes through, with its spaces tidied."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    return _CANONICAL.get(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)


def is_known_emotion(label: str) -> bool:
    return canonical_emotion(label) in _SPELLINGS


def spellings_of(label: str) -> list[str]:
    """A label, and the other words for it if it is in the vocabulary."""
    return [label, *_SPELLINGS.get(label, "").split()]
