"""YAML as plain data that remembers its lines.

Scalars follow YAML 1.2, not PyYAML's 1.1: `no` and `03` are text, and `1e-3` is a number. A key given twice is a fault.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from serbench.benchmark.document import Document
from serbench.components.options import Place
from serbench.errors import InputError, Problems

MOST_BYTES = 1_000_000

_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})")
_FLOAT = re.compile(r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


class YamlDocument(Document):
    def __init__(self, source: bytes | str, name: str, problems: Problems) -> None:
        super().__init__(name, problems)
        self._lines: dict[Place, int] = {}
        if len(source) > MOST_BYTES:
            raise InputError(f"{name} is over {MOST_BYTES:,} bytes, the limit for a benchmark file")
        try:
            self._check_nesting(source)
            root = yaml.compose(source, yaml.SafeLoader)
        except yaml.YAMLError as error:
            raise InputError(self._explain(error, source)) from None
        self.value = None if root is None else self._convert(root, ())

    def where(self, place: Place) -> str:
        while place and place not in self._lines:
            place = place[:-1]
        return f"{self.name}, line {self._lines.get(place, 1)}"

    def _check_nesting(self, source: bytes | str) -> None:
        depth = 0
        for event in yaml.parse(source, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            self._check_limits(depth)

    def _convert(self, node: yaml.Node, place: Place) -> Any:
        self._values += 1
        self._check_limits(len(place))
        self._lines.setdefault(place, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._convert(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            mapping = {}
            for key, (line, value) in self._entries(node, len(place)).items():
                self._lines[(*place, key)] = line
                mapping[key] = self._convert(value, (*place, key))
            return mapping
        assert isinstance(node, yaml.ScalarNode)
        return node.value if node.style else _scalar(node.value.strip())

    def _entries(self, node: yaml.MappingNode, depth: int) -> dict[str, tuple[int, yaml.Node]]:
        """A mapping's own entries, over any that `<<` merges in."""
        self._values += len(node.value)
        self._check_limits(depth)
        direct: dict[str, tuple[int, yaml.Node]] = {}
        merged: dict[str, tuple[int, yaml.Node]] = {}
        for key_node, value in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode):
                self.problems.add(f"{self.name}, line {line}: a key should be a name. Look for a doubled {{ or [.")
            elif (key := key_node.value.strip()) == "<<":
                for source in self._merge_sources(value):
                    merged = self._entries(source, depth + 1) | merged
            elif key in direct:
                self.problems.add(
                    f"{self.name}, line {line}: '{key}' is given twice (first on line {direct[key][0]}). Keep one."
                )
            else:
                direct[key] = (line, value)
        return merged | direct

    def _merge_sources(self, node: yaml.Node) -> Iterator[yaml.MappingNode]:
        for source in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if isinstance(source, yaml.MappingNode):
                yield source
            else:
                self.problems.add(f"{self.name}, line {source.start_mark.line + 1}: << can only merge a mapping")

    def _explain(self, error: yaml.YAMLError, source: bytes | str) -> str:
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            position = getattr(error, "position", 0)
            return f"{self.name} is not UTF-8 text (near byte {position}). Save it as plain text in UTF-8."
        message = f"{self.name}, line {error.problem_mark.line + 1}: broken YAML: {error.problem}"
        if error.context and error.context_mark and error.context_mark.line != error.problem_mark.line:
            message += f" ({error.context} from line {error.context_mark.line + 1})"
        if "\\t" in str(error.problem):
            return f"{message}. Use spaces, not tabs."
        if "\xa0".encode() in (source if isinstance(source, bytes) else source.encode()):
            return f"{message}. The file has no-break spaces, as text from a web page does. Retype them as spaces."
        if "escape" in str(error.problem) + str(error.context):
            return f"{message}. Write a path with / or in 'single quotes'."
        return f"{message}. Check the indentation, brackets and quotes."


def _scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text
