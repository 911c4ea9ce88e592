"""`{grid: [...]}` or `{tune: [...]}` in place of an option's value: one entry per combination."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any

from serbench.components.options import Place
from serbench.errors import InputError

MOST_ENTRIES = 10_000


def expand(data: Any, word: str = "grid") -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each combination as (the data with values for its grids, {option name: value})."""
    grids = dict(_find(data, (), word))
    if math.prod(map(len, grids.values())) > MOST_ENTRIES:
        raise InputError(f"the grids here make over {MOST_ENTRIES:,} entries, which is the limit")
    names = _names(list(grids))
    for values in product(*grids.values()):
        yield _fill(data, (), dict(zip(grids, values, strict=True))), dict(zip(names, values, strict=True))


def _find(data: Any, place: Place, word: str) -> Iterator[tuple[Place, list[Any]]]:
    if isinstance(data, dict) and word in data and sum(isinstance(part, str) for part in place) >= 2:
        if len(data) > 1 or not isinstance(data[word], list) or not data[word]:
            raise InputError(f"a {word} should be a list of values and stand alone, as in C: {{{word}: [1, 10]}}")
        yield place, data[word]
    elif isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _find(item, (*place, key), word)


def _fill(data: Any, place: Place, values: dict[Place, Any]) -> Any:
    if place in values:
        return values[place]
    if isinstance(data, dict):
        return {key: _fill(item, (*place, key), values) for key, item in data.items()}
    if isinstance(data, list):
        return [_fill(item, (*place, index), values) for index, item in enumerate(data)]
    return data


def _names(places: list[Place]) -> list[str]:
    """Each grid goes by its option's name, or by its whole path where two would share one."""
    short = [next(part for part in reversed(place) if isinstance(part, str)) for place in places]
    uses = Counter(short)
    return [name if uses[name] == 1 else ".".join(map(str, place)) for name, place in zip(short, places, strict=True)]
