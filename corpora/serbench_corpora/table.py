import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from serbench import (
    TABLE_SUFFIXES,
    About,
    Clip,
    Corpus,
    InputError,
    Labels,
    Range,
    Row,
    age_of,
    is_missing,
    read_table,
    read_time,
    sex_of,
    with_decimal_points,
)
from serbench_corpora.channels import CHANNEL, channel_of
from serbench_corpora.finding import Finder

Column = Literal["file", "emotion", "speaker", "sex", "age", "start", "end", "channel"]
Columns = dict[Column, str | None]
Encoding = Annotated[str | None, Field(description="Such as cp949. Default: UTF-8, UTF-16 or Windows-1252.")]

HUGGING_FACE: dict[Column, str] = {"file": "file_name", "emotion": "label"}
UNIT = r"[\W_]*(time)?[\W_]*(s|secs?|seconds|ms)?\W*"
TIME_HEADERS: dict[Column, str] = {"start": f"(start|begin|onset|offset){UNIT}", "end": f"(end|stop){UNIT}"}
MOST_PROBLEMS = 20


class Table(Corpus):
    """Your own recordings, from a CSV, Excel, JSON Lines or Parquet table with file, emotion and speaker."""

    about = About(how_to_get="Set `path` to a table with the columns file, emotion and speaker.")

    columns: Columns = Field({}, description="Your names for its columns, as in {file: path, speaker: actor}.")
    root: Path | None = Field(None, description="Where the table's relative paths start. Default: beside the table.")
    encoding: Encoding = None
    sheet: str | None = Field(None, description="Of a workbook that has several such tables.")
    ranges: dict[str, Range] = Field({}, description="The ends of each rating's scale, as in {arousal: [1, 7]}.")

    def rating_ranges(self) -> Mapping[str, tuple[float, float]]:
        return self.ranges

    def population(self, labels: Labels) -> None:
        return None

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        tables = tables_in(self.path)
        if len(tables) != 1:
            raise InputError(f"{self.path} is a folder with {len(tables)} tables in it. Set `path` to one table.")
        return self.read_clips(tables[0])

    def read_clips(self, table: Path) -> list[Clip]:
        rows, names = self._rows(table)
        finder, clips, problems = Finder(self.root or table.parent), [], []
        for row in rows:
            try:
                clips.append(_clip(row, {role: row.pop(name, "") for role, name in names.items()}, finder))
            except InputError as error:
                problems.append(f"{row.where}: {error}")
        if len(problems) > MOST_PROBLEMS:
            problems[MOST_PROBLEMS:] = [f"{table}: and {len(problems) - MOST_PROBLEMS:,} more rows"]
        if problems:
            raise InputError(*problems)
        if clips and not finder.has_found_any:
            raise InputError(
                f"{rows[0].where}: there is no {clips[0].path}, nor any of the table's files. Set `root`, and save any"
                " sound that the table itself holds as files."
            )
        return clips

    def _rows(self, table: Path) -> tuple[list[Row], dict[Column, str]]:
        """The rows, and the name of the column that has each role."""
        given = self.columns
        names = {role: role for role in get_args(Column) if role not in given and role not in given.values()}
        names |= {role: name for role, name in given.items() if name}
        try:
            rows = self._read(table, names, ["file"] if "emotion" in given else ["file", "emotion"])
        except InputError:  # the emotion helps to find the header, but only some targets need it
            rows = self._read(table, names, ["file"])
        header = list(rows[0]) if rows else []
        if "sex" not in given and "sex" not in header and "gender" in header:
            names["sex"] = "gender"
        if "channel" not in given and not any(CHANNEL.fullmatch(row.get("channel", "")) for row in rows):
            names.pop("channel", None)  # words such as `phone` and `studio`
        _refuse_unread_times(table, header, names)
        for column in set(header) - set(names.values()):
            for row, value in zip(rows, with_decimal_points([row[column] for row in rows]), strict=True):
                row[column] = value
        return rows, names

    def _read(self, table: Path, names: dict[Column, str], roles: list[Column]) -> list[Row]:
        required: list[str | tuple[str, ...]] = [name for name in self.columns.values() if name]
        for role in roles:
            if not self.columns.get(role):
                alias = HUGGING_FACE[role]
                required.append(role if alias in self.columns.values() else (role, alias))
        remedy = "If it has another name, give that in `columns`, as in {columns: {file: path}}."
        return read_table(table, required, list(names.values()), remedy, encoding=self.encoding, sheet=self.sheet)


def tables_in(path: Path) -> list[Path]:
    """The path itself if it is a file. Else the tables at the top of the folder: its text ones, if it has any."""
    if not path.is_dir():
        return [path]
    tables = sorted(file for file in path.glob("[!.~]*") if file.suffix.lower() in TABLE_SUFFIXES)
    return [file for file in tables if file.suffix.lower() in (".csv", ".tsv")] or tables


def _refuse_unread_times(table: Path, header: list[str], names: dict[Column, str]) -> None:
    """Times under another name would be passed over, and the wrong audio scored."""
    for role, pattern in TIME_HEADERS.items():
        alike = [name for name in header if re.fullmatch(pattern, name) and name not in names.values()]
        if alike and role in names and names[role] not in header:
            raise InputError(
                f"{table} has '{alike[0]}' but no '{role}'. If that is the {role} in seconds, write"
                f" {{columns: {{{role}: '{alike[0]}'}}}}; if not, {{columns: {{{role}: null}}}}."
            )
    if names.get("start") in header and "end" in names and names["end"] not in header:
        raise InputError(
            f"{table} has a start but no end. Add one, or write {{columns: {{end: null}}}} to read to the end."
        )


def _clip(others: Row, values: dict[Column, str], finder: Finder) -> Clip:
    if not (written := values.get("file", "").strip("\"'").replace("\\", "/")):
        raise InputError("this row names no file. Fill it in, or remove the row.")
    start, end = read_time(values.get("start", "")) or 0.0, read_time(values.get("end", ""))
    if end is not None and values.get("start") and is_missing(values["start"]):
        raise InputError(f"its start is '{values['start']}'. Give it, or leave it blank to read from the beginning.")
    if end is not None and end <= start:
        raise InputError(f"its end ({end:g} s) is not after its start ({start:g} s)")
    path, utterance = finder.find(written)
    if start or end:
        utterance += f"@{start:.10g}-" + (f"{end:.10g}" if end else "")
    if (channel := channel_of(values.get("channel", ""))) is not None:
        utterance += f"#{channel}"
        others["channel"] = str(channel)
    labels = Labels(
        speaker=values.get("speaker"),
        emotion=values.get("emotion", ""),
        utterance=utterance,
        sex=sex_of(values.get("sex", "")),
        age=age_of(values.get("age", "")),
        extra=others,
        no_emotion=f"has no emotion ({others.where})",
    )
    return Clip(path, labels, start, end, channel=channel)
