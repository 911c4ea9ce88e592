"""Tables of typed records: JSON Lines and Parquet."""

import json
from collections.abc import Iterable, Iterator
from datetime import time, timedelta
from pathlib import Path
from typing import Any

from serbench.errors import InputError, summary
from serbench.tables.delimited import Line


def as_text(value: Any) -> str:
    """A typed value as a person would have written it in a CSV file."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN and NaT differ from themselves
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second, microseconds=value.microsecond)
    if isinstance(value, timedelta):
        return as_text(value.total_seconds())
    if isinstance(value, dict) and "path" in value:  # Hugging Face's audio
        return as_text(value["path"])
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return "" if isinstance(value, bytes) else str(value)


def json_lines(text: str, path: Path) -> Iterator[Line]:
    """One object on each line, or a list of them. An object need not have every key."""
    if text.lstrip().startswith("["):
        records = [(f"item {number}", item) for number, item in enumerate(_parsed(text, path, 0), 1)]
    else:
        lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
        records = [(f"line {number + 1}", _parsed(line, path, number)) for number, line in lines if line.strip()]
    for where, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{path}, {where}: expected an object, as in {{"file": "a.wav", "emotion": "anger"}}')
    header = list(dict.fromkeys(key for _, record in records for key in record))
    yield Line("line 1", header)
    for where, record in records:
        yield Line(where, [as_text(record.get(key)) for key in header])


def _parsed(text: str, path: Path, lines_before: int) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        where = f"{path}, line {lines_before + error.lineno}"
        raise InputError(f"{where}: broken JSON ({error.msg}). Each line should be one whole object.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}, line {lines_before + 1}: broken JSON ({summary(error)})") from None


def parquet_lines(content: bytes, path: Path) -> Iterator[Line]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.read_table(pa.BufferReader(content))
        described = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
        features = described.get("info", {}).get("features", {})
        header = [name for name in table.column_names if not name.startswith("__index_level_")]
        columns = [list(_named_classes(_values(table[name]), features.get(name))) for name in header]
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not a readable Parquet file ({summary(error)})") from None
    yield Line("its header", header)
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        yield Line(f"row {number}", list(map(as_text, cells)))


def _values(column: Any) -> list[Any]:
    """A float32 goes by its shortest decimal form, so that 0.1 stays 0.1."""
    return list((column.cast("string").cast("double") if column.type == "float" else column).to_pylist())


def _named_classes(values: list[Any], feature: Any) -> Iterable[Any]:
    """Hugging Face stores a class as its position among the names, or as -1 for none."""
    if not isinstance(feature, dict) or feature.get("_type") != "ClassLabel":
        return values
    return map(dict(enumerate(feature["names"])).get, values)
