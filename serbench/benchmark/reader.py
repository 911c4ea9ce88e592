"""Taking typed values and components out of a document. A fault is recorded, and reading goes on."""

from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from serbench.benchmark.document import Document
from serbench.components.base import Component
from serbench.components.configured import Configured
from serbench.components.grids import expand
from serbench.components.options import ComponentError, Place, expectation, shown
from serbench.components.registry import Registry
from serbench.errors import InputError, unknown

T = TypeVar("T")
C = TypeVar("C", bound=Component)


class Value:
    """One value of a document, and its place there."""

    def __init__(self, document: Document, data: Any, place: Place = ()) -> None:
        self.document = document
        self.data = data
        self.place = place

    @property
    def where(self) -> str:
        return self.document.where(self.place)

    @property
    def key(self) -> str:
        return next((part for part in reversed(self.place) if isinstance(part, str)), "the file")

    def fault(self, message: str) -> None:
        self.document.fault(self.place, message)

    def mapping(self, keys: Collection[str] | None = None) -> dict[str, "Value"]:
        """The entries of a mapping, less those that are not among `keys`."""
        if self.data is None:
            return {}
        if not isinstance(self.data, dict):
            self.fault(f"{self.key} should hold `key: value` lines, not {shown(self.data)}")
            return {}
        entries = {key: Value(self.document, item, (*self.place, key)) for key, item in self.data.items()}
        if keys is None:
            return entries
        for key in entries:
            if key not in keys:
                entries[key].fault(unknown("key", key, keys))
        return {key: value for key, value in entries.items() if key in keys}

    def items(self, may_be_empty: bool = False) -> list["Value"]:
        """The items of a list. A lone value counts as a list of one."""
        if self.data is None or self.data == []:
            if not may_be_empty:
                self.fault(f"{self.key} has an empty list or item. Fill it in or remove it.")
            return []
        if not isinstance(self.data, list):
            return [self]
        return [Value(self.document, item, (*self.place, index)) for index, item in enumerate(self.data)]

    def typed(self, annotation: Any, default: T) -> T:
        """The value as `annotation`, or `default` after a fault."""
        try:
            parsed = TypeAdapter(annotation, config=ConfigDict(coerce_numbers_to_str=True)).validate_python(self.data)
        except ValidationError as error:
            self.fault(f"{self.key} should {expectation(error.errors()[0]['msg'])}, not {shown(self.data)}")
            return default
        if isinstance(self.data, bool) and not isinstance(parsed, bool):
            self.fault(f"{self.key} should not be {shown(self.data)}")
            return default
        return parsed

    def expanded(self) -> Iterator[tuple["Value", dict[str, Any]]]:
        """This value once for each combination of the grids in it, with the settings that tell them apart."""
        try:
            combinations = list(expand(self.data))
        except InputError as error:
            self.fault(str(error))
            return
        self.document.count_entries(len(combinations))
        for data, settings in combinations:
            yield Value(self.document, data, self.place), settings

    def component(self, registry: Registry, kind: type[C]) -> Configured[C] | None:
        """The component written here, or None after a fault."""
        try:
            return registry.configure(kind, self.data)
        except ComponentError as error:
            for fault in error.faults:
                self.document.fault((*self.place, *fault.place), fault.message)
            return None
