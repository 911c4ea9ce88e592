import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from serbench import About, Clip, Corpus, InputError, Labels, Row, find_audio, is_missing, read_table
from serbench_corpora.words import age_of, sex_of

Column = Literal["file", "emotion", "speaker", "sex", "age", "start", "end"]
ROLES: tuple[Column, ...] = ("file", "emotion", "speaker", "sex", "age", "start", "end")
Columns = dict[Column, str | None]
TIME = re.compile(
    r"(?:(?:(?P<hours>\d+):)?(?P<minutes>\d+):)?(?P<seconds>(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?0?\d)?)\s*s?", re.I
)
TIME_HEADERS: dict[Column, str] = {"start": "start|begin|onset", "end": "end|stop"}
UNIT = r"[\W_]*(time)?[\W_]*(s|secs?|seconds|ms)?\W*"
MOST_PROBLEMS = 20


class Table(Corpus):
    """Your own recordings, from a CSV or TSV with file, emotion and speaker, and optionally sex, age, start and end."""

    about = About(how_to_get="Set `path` to a CSV or TSV file with the columns file, emotion and speaker.")

    columns: Columns = Field({}, description="Your names for them, as in {file: path, emotion: label}.")
    root: Path | None = Field(None, description="Where the table's relative paths start. Default: beside the table.")

    def population(self, labels: Labels) -> None:
        return None

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        tables = tables_in(self.path)
        if len(tables) != 1:
            raise InputError(f"{self.path} is a folder with {len(tables)} tables in it. Set `path` to one table.")
        return read_clips(tables[0], self.columns, self.root)


def tables_in(path: Path) -> list[Path]:
    """The path itself if it is a file, else the tables at the top of the folder."""
    return (
        sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in (".csv", ".tsv"))
        if path.is_dir()
        else [path]
    )


def read_clips(table: Path, columns: Columns, root: Path | None) -> list[Clip]:
    names = {
        role: name
        for role in ROLES
        if (name := columns.get(role, role)) and (role in columns or role not in columns.values())
    }
    required = [names.get(role, role) for role in ROLES if role in ("file", "emotion") or columns.get(role)]
    remedy = "If it has another name, give that in `columns`, as in {columns: {emotion: label}}."
    rows = read_table(table, required, list(names.values()), remedy)
    header = list(rows[0]) if rows else []
    if "sex" not in columns and "sex" not in header and "gender" in header:
        names["sex"] = "gender"
    _refuse_unread_times(table, header, names)
    finder, clips, problems = _Finder(root or table.parent), [], []
    for row in rows:
        try:
            clips.append(_clip(row, {role: row.pop(name, "") for role, name in names.items()}, finder))
        except InputError as error:
            problems.append(f"{row.where}: {error}")
    if problems:
        more = [f"{table}: and {len(problems) - MOST_PROBLEMS:,} more rows"] * (len(problems) > MOST_PROBLEMS)
        raise InputError(*problems[:MOST_PROBLEMS], *more)
    if clips and not finder.found:
        raise InputError(f"{rows[0].where}: there is no {clips[0].path}, nor any of the table's files. Set `root`.")
    return clips


def _refuse_unread_times(table: Path, header: list[str], names: dict[Column, str]) -> None:
    """Times under another name would be passed over, and the wrong audio scored."""
    for role, pattern in TIME_HEADERS.items():
        alike = [name for name in header if re.fullmatch(f"({pattern}){UNIT}", name) and name not in names.values()]
        if alike and role in names and names[role] not in header:
            raise InputError(
                f"{table} has '{alike[0]}' but no '{role}'. If that is the {role} in seconds, write"
                f" {{columns: {{{role}: '{alike[0]}'}}}}; if not, {{columns: {{{role}: null}}}}."
            )
    if names.get("start") in header and "end" in names and names["end"] not in header:
        raise InputError(
            f"{table} has a start but no end. Add one, or write {{columns: {{end: null}}}} to read to the end."
        )


def _clip(others: Row, values: dict[Column, str], finder: "_Finder") -> Clip:
    if not (written := values.get("file", "").strip("\"'").replace("\\", "/")):
        raise InputError("this row names no file. Fill it in, or remove the row.")
    start, end = _seconds(values.get("start", "")) or 0.0, _seconds(values.get("end", ""))
    if end is not None and end <= start:
        raise InputError(f"its end ({end:g} s) is not after its start ({start:g} s)")
    path, name = finder.find(written)
    labels = Labels(
        speaker=values.get("speaker"),
        emotion=values.get("emotion", ""),
        utterance=name + (f"@{start:.10g}-{'' if end is None else f'{end:.10g}'}" if start or end else ""),
        sex=sex_of(values.get("sex", "")),
        age=age_of(values.get("age", "")),
        extra=others,
        defect=f"has no emotion ({others.where})" if is_missing(values.get("emotion", "")) else None,
    )
    return Clip(path, labels, start, end)


def _seconds(text: str) -> float | None:
    """`1.5`, `1,5` or `0:01.5`."""
    if not text:
        return None
    if not (time := TIME.fullmatch(text)):
        raise InputError(f"'{text}' is no time. Write seconds (75.5) or minutes and seconds (1:15.5).")
    return 3600 * int(time["hours"] or 0) + 60 * int(time["minutes"] or 0) + float(time["seconds"].replace(",", "."))


class _Finder:
    """The file that a row means, even if it has been converted to another format or its name is cased differently."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.found = False
        self.find = lru_cache(1)(self._find)  # the rows of one long recording follow each other
        self._folders: dict[Path, dict[str, list[Path]]] = {}

    def _find(self, written: str) -> tuple[Path, str]:
        """The file, and its path from the root."""
        name = os.path.normpath(written).removeprefix(f"{self.root}{os.sep}")
        path = self.root / name
        if not os.path.isfile(path):  # noqa: PTH113
            alike = self._by_stem(path.parent)
            if len(matches := alike.get(_plain(path.name)) or alike.get(_plain(path.stem), [])) != 1:
                return path, name
            path = matches[0]
        self.found = True
        return path, name.replace(os.sep, "/")

    def _by_stem(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._folders:
            self._folders[folder] = {}
            for file in _audio_in(folder):
                self._folders[folder].setdefault(_plain(file.stem), []).append(file)
        return self._folders[folder]


def _audio_in(folder: Path) -> Iterator[Path]:
    return (file for path in folder.glob("*") if path.is_file() for file in find_audio(path))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
