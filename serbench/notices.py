"""What a run leaves out or wants the user to know. Nothing is left out silently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class LeftOut:
    """A file, an utterance or a whole corpus (`item` is then empty) that plays no part in the scores."""

    corpus: str
    item: str
    reason: str


@dataclass
class Notices:
    left_out: dict[LeftOut, None] = field(default_factory=dict)  # an ordered set
    notes: list[str] = field(default_factory=list)

    def leave_out(self, corpus: str, item: str, reason: str) -> None:
        self.left_out[LeftOut(corpus, item, reason)] = None

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def add(self, other: "Notices") -> None:
        self.left_out |= other.left_out
        for text in other.notes:
            self.note(text)

    def note_warnings(self, texts: Iterable[str]) -> None:
        """Warnings that differ only in their numbers make one note."""
        alike = defaultdict(list)
        for text in sorted(set(texts)):
            alike[re.sub(r"(?<!\w)[-+]?\d[\d.e+-]*", "", text)].append(text)
        for first, *others in alike.values():
            self.note(f"{first} (and {len(others):,} more with other numbers)" if others else first)

    def as_record(self) -> dict[str, Any]:
        return {"left_out": [asdict(entry) for entry in self.left_out], "notes": self.notes}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Notices":
        return cls(dict.fromkeys(LeftOut(**entry) for entry in record.get("left_out", ())), record["notes"])
