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
MOST_STRAY_LABELS = 20
RARE_SHARE = 1 / 3  # of the label that it resembles


@dataclass(frozen=True)
class Doubt:
    """What is wrong with some `labels`, and what to do about it."""

    labels: Collection[str]
    message: str


def doubtful_labels(clips: Mapping[str, int]) -> list[Doubt]:
    """`clips` counts the clips of each label."""
    if doubt := _not_classes(clips):
        return [doubt]
    return list(_misspelt(clips))


def _not_classes(clips: Mapping[str, int]) -> Doubt | None:
    numbers = {label: float(label.replace(",", ".")) for label in clips if is_number(label)}
    examples = ", ".join(sorted(numbers or clips)[:3])
    if len(numbers) > len(clips) / 2 and _are_ratings(set(numbers.values())):
        return Doubt(
            numbers,
            f"its emotions are {len(numbers):,} different numbers ({examples}, ...), which look like ratings."
            " Each would be a class. Cut them into a few categories; or if they are classes, list them in `emotions`.",
        )
    lone = [label for label, number in clips.items() if number == 1]
    if len(lone) > max(MOST_STRAY_LABELS, len(clips) / 2):
        return Doubt(
            lone,
            f"{len(lone):,} of its emotions have one clip each ({examples}, ...). Name the right column in `columns`,"
            " or list the classes in `emotions`.",
        )
    return None


def _are_ratings(numbers: set[float]) -> bool:
    if not all(number.is_integer() for number in numbers) or len(numbers) > MOST_NUMBERED_CLASSES:
        return True
    has_gaps = max(numbers) - min(numbers) >= 2 * len(numbers)
    return has_gaps and len(numbers) > MOST_SCATTERED_NUMBERS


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
