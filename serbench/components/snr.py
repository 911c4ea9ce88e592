"""The option type for signal-to-noise ratios."""

import math
from dataclasses import dataclass
from typing import Any

from pydantic_core import core_schema

from serbench.errors import nearest

MOST_LEVELS = 1000
WIDEST_DB = 100  # beyond this, float32 rounds the weaker signal away


@dataclass(frozen=True)
class Level:
    """One copy's SNR: drawn per clip between `low` and `high` dB, which are equal for a fixed level."""

    low: float
    high: float
    copy: int = 0

    @property
    def fixed_db(self) -> float | None:
        return self.low if self.low == self.high else None


@dataclass(frozen=True)
class SnrDb:
    """A number, a list, an inclusive ladder `{min, max, step}`, or `{uniform: [low, high], copies: n}`.

    The engine makes one copy of each clip per level, and hands the augmenter that copy's value as `draw.snr_db`.
    """

    levels: tuple[Level, ...]
    written: Any

    @classmethod
    def of(cls, value: Any) -> "SnrDb":
        if isinstance(value, SnrDb):
            return value
        if isinstance(value, dict) and "uniform" in value:
            return cls(_uniform(value), value)
        if isinstance(value, dict):
            numbers = _ladder(value)
        else:
            numbers = [_decibels(item) for item in (value if isinstance(value, list | tuple) else [value])]
        if not numbers or len(set(numbers)) < len(numbers):
            raise ValueError("needs at least one level, and no level twice")
        return cls(tuple(Level(number, number) for number in numbers), value)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(cls.of)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        number = {"anyOf": [{"type": "number"}, {"type": "object", "required": ["grid"]}]}
        forms = [
            (dict.fromkeys(["min", "max", "step"], number), ["max", "step"]),
            ({"uniform": {"type": "array", "items": number}, "copies": number}, ["uniform"]),
        ]
        mappings = [
            {"type": "object", "properties": keys, "required": needed, "additionalProperties": False}
            for keys, needed in forms
        ]
        return {"anyOf": [{"type": "number"}, {"type": "array", "items": number}, *mappings]}


def _decibels(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"should be a number of decibels, a list of them or {{min, max, step}}, not {value!r}")
    if not abs(value) <= WIDEST_DB:
        raise ValueError(f"should be between -{WIDEST_DB} and {WIDEST_DB} dB, not {value}")
    return float(value)


def _only(value: dict[str, Any], *keys: str) -> None:
    for key in value:
        if key not in keys:
            raise ValueError(f"has an unknown key '{key}'. {nearest(key, keys)}")


def _ladder(value: dict[str, Any]) -> list[float]:
    _only(value, "min", "max", "step", "uniform")
    if "max" not in value or "step" not in value:
        raise ValueError("needs both max and step, as in {max: 40, step: 8}")
    step, high = _decibels(value["step"]), _decibels(value["max"])
    low = _decibels(value.get("min", step))
    if step <= 0 or low > high:
        raise ValueError("needs a step above 0, and a min (by default, one step) no higher than max")
    if (high - low) / step >= MOST_LEVELS:
        raise ValueError(f"has over {MOST_LEVELS} levels; take a larger step")
    return [round(low + rung * step, 9) for rung in range(math.floor((high - low) / step + 1e-9) + 1)]


def _uniform(value: dict[str, Any]) -> tuple[Level, ...]:
    _only(value, "uniform", "copies")
    bounds, copies = value["uniform"], value.get("copies", 1)
    if not isinstance(bounds, list | tuple) or len(bounds) != 2 or _decibels(bounds[0]) >= _decibels(bounds[1]):
        raise ValueError("needs uniform: [low, high], with low below high")
    if type(copies) is not int or not 1 <= copies <= MOST_LEVELS:
        raise ValueError(f"needs a whole number of copies from 1 to {MOST_LEVELS}")
    return tuple(Level(float(bounds[0]), float(bounds[1]), copy) for copy in range(copies))
