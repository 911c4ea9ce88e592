"""A benchmark as plain data, whose faults can be told by their place."""

from typing import Any

from serbench.components.options import Place
from serbench.errors import InputError, Problems

MOST_DEPTH = 30
MOST_VALUES = 100_000
MOST_MADE = 30_000


class Document:
    """`value` is the data. `where` turns a place in it into words."""

    value: Any

    def __init__(self, name: str, problems: Problems) -> None:
        self.name = name
        self.problems = problems
        self._values = 0
        self._entries_made = 0

    def where(self, place: Place) -> str:
        raise NotImplementedError

    def fault(self, place: Place, message: str) -> None:
        self.problems.add(f"{self.where(place)}: {message}")

    def count_entries(self, number: int) -> None:
        """Grids, ladders and stacks multiply, so what they make is counted over the whole file as it is made."""
        self._entries_made += number
        if self._entries_made > MOST_MADE:
            raise InputError(
                f"{self.name} expands into over {MOST_MADE:,} components, levels and stacks, which is the limit"
            )

    def _check_limits(self, depth: int) -> None:
        if depth > MOST_DEPTH:
            raise InputError(f"{self.name} nests deeper than {MOST_DEPTH} levels, or has an alias inside itself")
        if self._values > MOST_VALUES:
            raise InputError(f"{self.name} holds over {MOST_VALUES:,} values once its aliases are expanded")
