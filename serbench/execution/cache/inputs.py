"""The files that a plugin read while it made its results, kept beside them. They hold while those files do."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from serbench.components.plugins import built_in_folders
from serbench.components.reads import files_read
from serbench.execution.cache.digests import digest
from serbench.execution.cache.files import file_key
from serbench.execution.cache.store import Store
from serbench.stamps import file_stamp


@dataclass(frozen=True)
class Inputs:
    """For the results under `key`, made by code in `sources`, which imports the `libraries`.

    The files that options have `named` are in the key.
    """

    key: str
    sources: frozenset[Path] = frozenset()
    named: frozenset[Path] = frozenset()
    libraries: frozenset[str] = frozenset()

    def read_here(self, store: Store) -> dict[Path, str]:
        """The content of each file that the code has read in this process."""
        if not self.sources:
            return {}
        keyed = [*self.named, store.root, *built_in_folders()]
        return {
            path: _content(store, path) if stamp == file_stamp(path) else "changed while in use"
            for path, stamp in files_read(self.sources).items()
            if not any(map(path.is_relative_to, keyed))
        }

    def save(self, store: Store) -> None:
        """Call it before storing a result."""
        if files := self.read_here(store):
            rows = [[os.fsdecode(path), content, self._home] for path, content in sorted(files.items())]
            store.put(f"inputs/{self.key}/{digest(rows)}", np.array(rows))

    def saved(self, store: Store) -> dict[Path, str]:
        """The content of each file that the results were made from."""
        return {Path(path): content for path, content, _ in self._rows(store)}

    def as_they_are_now(self, store: Store) -> "Inputs":
        """With a key of its own for each state of the files."""
        inputs = self
        while self.sources:
            then = inputs._rows(store)
            now = {(path, _content(store, Path(path)), self._home) for path, _, _ in then}
            if now == then:
                break
            inputs = replace(inputs, key=digest(inputs.key, sorted(now)))
        return inputs

    @property
    def _home(self) -> str:
        """A copy of a plugin in another folder may read the files beside itself, and not the original's."""
        return digest(sorted(map(os.fsdecode, self.sources)))

    def _rows(self, store: Store) -> set[tuple[str, str, str]]:
        entries = map(store.get, store.names_in(f"inputs/{self.key}"))
        tables = [entry[0].tolist() if entry else [["", "damaged", ""]] for entry in entries]
        return {(path, content, home) for table in tables for path, content, home in table}


def _content(store: Store, path: Path) -> str:
    try:
        return file_key(store, path, sampled=False) if path.is_file() else "absent"
    except OSError:
        return "unreadable"
