"""Warnings in the cache, so that a result which is served again comes with what was said when it was made."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from serbench.errors import shorten
from serbench.execution.cache.digests import digest
from serbench.execution.cache.store import Store


class Warned:
    """The warnings of one job, each with the results that it is about."""

    def __init__(self, caught: list[warnings.WarningMessage]) -> None:
        self._caught = caught
        self._results: dict[str, set[str]] = defaultdict(set)

    def attribute(self, component: str, results: Iterable[str]) -> None:
        """The warnings since the last call come from this component, and are about the results of these keys."""
        if self._caught:
            keys = list(results)
            for warning in self._caught:
                self._results[f"{component}: {warning_text(warning)}"].update(keys)
            self._caught.clear()

    def save(self, store: Store, *subjects: str) -> None:
        """Call it before storing the results. `subjects` are the keys of feature sets or of a learner."""
        if rows := sorted((text, key) for text, keys in self._results.items() for key in keys):
            table = np.array([[cell.encode() for cell in row] for row in rows])
            for subject in subjects:
                store.put(f"warnings/{subject}/{digest(rows)}", table)
        self._results.clear()


@contextmanager
def catching_warnings() -> Iterator[Warned]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", append=True)  # those that Python hides by default stay hidden
        yield Warned(caught)


def saved_warnings(store: Store, subject: str, in_use: Callable[[], set[str]]) -> list[str]:
    """Those about any of the results `in_use`, which is called only if there are warnings."""
    entries = filter(None, map(store.get, store.names_in(f"warnings/{subject}")))
    rows = [(text.decode(), key.decode()) for (table,) in entries for text, key in table.tolist()]
    wanted = in_use() if rows else set()
    return sorted({text for text, key in rows if key in wanted})


def warning_text(warning: warnings.WarningMessage) -> str:
    message = " ".join(str(warning.message).split()).encode(errors="replace").decode()
    return shorten(f"{warning.category.__name__}: {message}", 300)
