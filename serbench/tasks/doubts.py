"""Labels that are unlikely to be meant as classes. Each would become one, and silently cap the score."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from serbench.emotions import is_known_emotion, spellings_of
from serbench.errors import count
from serbench.spelling import plain_spelling
from serbench.tables.values import is_number

MOST_NUMBERED_CLASSES = 20
MOST_SCATTERED_NUMBERS = 10
FEWEST_OF_A_NUMBERED_CLASS = 4
MOST_STRAY_LABELS = 20
RARE_SHARE = 1 / 3  # of the label that it resembles


@dataclass(frozen=True)
class Doubt:
    """What is wrong with some `labels`, and what to do about it."""

    labels: Collection[str]
    message: str


def doubtful_labels(clips: Mapping[str, int], column: str = "emotion") -> list[Doubt]:
    """`clips` counts the clips of each label in the column."""
    if doubt := _not_classes(clips, column):
        return [doubt]
    return list(_misspelt(clips))


def _not_classes(clips: Mapping[str, int], column: str) -> Doubt | None:
    numbers = {label: float(label.replace(",", ".")) for label in clips if is_number(label)}
    examples = ", ".join(sorted(numbers or clips)[:3])
    subject = "emotions" if column == "emotion" else f"values of {column}"
    if len(numbers) > len(clips) / 2 and _are_ratings(
        set(numbers.values()), column != "emotion" and _is_balanced(clips)
    ):
        rating = "<its column>" if column == "emotion" else column
        return Doubt(
            numbers,
            f"its {subject} are {len(numbers):,} different numbers ({examples}, ...), which look like ratings. Each"
            f" would be a class. Write `target: {{ratings: [{rating}]}}`; or if they are classes, list them in"
            " `emotions`.",
        )
    lone = [label for label, number in clips.items() if number == 1]
    if len(lone) > max(MOST_STRAY_LABELS, len(clips) / 2):
        return Doubt(
            lone,
            f"{len(lone):,} of its {subject} have one clip each ({examples}, ...). Name the right column, or list the"
            " classes in `emotions`.",
        )
    return None


def _is_balanced(clips: Mapping[str, int]) -> bool:
    """Numbered sentences are said about equally often. The ends of a rating scale are rare."""
    return 2 * min(clips.values()) >= max(clips.values()) >= FEWEST_OF_A_NUMBERED_CLASS


def _are_ratings(numbers: set[float], is_balanced: bool) -> bool:
    if not all(number.is_integer() for number in numbers):
        return True
    if is_balanced:
        return False
    has_gaps = max(numbers) - min(numbers) >= 2 * len(numbers)
    return len(numbers) > (MOST_SCATTERED_NUMBERS if has_gaps else MOST_NUMBERED_CLASSES)


def _misspelt(clips: Mapping[str, int]) -> Iterator[Doubt]:
    commonest_first = sorted(clips, key=lambda label: (not is_known_emotion(label), -clips[label], label))
    for position, label in enumerate(commonest_first):
        if is_known_emotion(label):
            continue
        meant = [other for other in commonest_first[:position] if _is_a_slip(label, other, clips)]
        if meant:
            nearest = max(meant, key=lambda other: _likeness(label, other))
            yield Doubt(
                [label],
                f"'{label}' ({count(clips[label], 'clip')}) looks like a misspelling of '{nearest}'. Correct it, or"
                f" write `relabel: {{'{label}': '{nearest}'}}`. To keep it as a class, list it in `emotions`; to drop"
                " its clips, list only the others.",
            )


def _is_a_slip(label: str, other: str, clips: Mapping[str, int]) -> bool:
    ours, theirs = plain_spelling(label), plain_spelling(other)
    if ours == theirs:
        return True
    if re.sub(r"[\d\s-]", "", ours) == re.sub(r"[\d\s-]", "", theirs):  # numbered classes
        return False
    if any(ours == prefix + word for prefix in ("un", "dis", "in", "non ", "not ") for word in spellings_of(theirs)):
        return False
    if clips[label] <= RARE_SHARE * clips[other]:
        return _likeness(label, other) >= 0.72
    return is_known_emotion(other) and _likeness(label, other) >= 0.85


def _likeness(label: str, other: str) -> float:
    """From 0 to 1, with the closest of the other's spellings. Swapped letters count as very alike."""
    ours = label.casefold()
    return max(
        0.9 if len(ours) > 2 and sorted(ours) == sorted(word) else SequenceMatcher(None, ours, word).ratio()
        for word in spellings_of(other.casefold())
    )
