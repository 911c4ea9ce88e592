"""The file that a row of a table means."""

import os
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

from serbench import find_audio


class Finder:
    """It finds a file that has been converted to another format, or whose path differs in case or Unicode form."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.has_found_any = False
        self.find = lru_cache(1)(self._find)  # the rows of one long recording follow each other
        self._folder = cache(self._existing_folder)
        self._entries = cache(_entries)

    def _find(self, written: str) -> tuple[Path, str]:
        """The file, and its path from the root."""
        name = os.path.normpath(written).removeprefix(f"{self.root}{os.sep}")
        path = self.root / name
        if not os.path.isfile(path):  # noqa: PTH113
            if not (alike := self._alike(path)):
                return path, name
            path = alike
        self.has_found_any = True
        return path, name.replace(os.sep, "/")

    def _alike(self, path: Path) -> Path | None:
        by_name, by_stem = self._entries(self._folder(path.parent))
        for files in (by_name[_plain(path.name)], by_stem[_plain(path.name)], by_stem[_plain(path.stem)]):
            if sounding := [file for file in files if file.is_file() and find_audio(file)]:
                return sounding[0] if len(sounding) == 1 else None
        return None

    def _existing_folder(self, folder: Path) -> Path:
        if os.path.isdir(folder) or folder == folder.parent:  # noqa: PTH112
            return folder
        parent = self._folder(folder.parent)
        alike = self._entries(parent)[0][_plain(folder.name)]
        return alike[0] if len(alike) == 1 else parent / folder.name


def _entries(folder: Path) -> tuple[dict[str, list[Path]], dict[str, list[Path]]]:
    """What a folder holds, by name and by stem."""
    by_name, by_stem = defaultdict(list), defaultdict(list)
    for path in folder.glob("[!.]*") if os.path.isdir(folder) else ():  # noqa: PTH112
        by_name[_plain(path.name)].append(path)
        by_stem[_plain(path.stem)].append(path)
    return by_name, by_stem


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
