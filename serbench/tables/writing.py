"""Tables as files, in which users' text stays text."""

import csv
import io
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from serbench.errors import InputError, RunError

# A spreadsheet runs a cell that starts with one of these as a formula. An apostrophe in front disarms it.
_ACTIVE = ("=", "+", "-", "@", "\t", "\r")


def check_table_path(path: Path) -> None:
    if path.suffix.lower() not in (".parquet", ".csv"):
        raise InputError(f"--out should end in .parquet or .csv, and {path} does not")
    check_new_file(path)


def check_new_file(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists. Remove it, or name another file with --out.")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A scratch path to write to. The file appears under its name whole, or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
            yield (partial := Path(scratch, path.name))
            partial.replace(path)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror or error}") from None


def write_table(table: pd.DataFrame, path: Path) -> None:
    """An indexed table as Parquet or CSV."""
    with new_file(path) as partial:
        if path.suffix.lower() == ".csv":
            write_csv(table.reset_index(), partial)
        else:
            table.to_parquet(partial)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    table = table.copy()
    for position in np.flatnonzero([dtype.kind not in "biuf" for dtype in table.dtypes]):
        table.isetitem(position, table.iloc[:, position].map(_disarmed))
    table.rename(columns=_disarmed).to_csv(path, index=False, lineterminator="\n")


def csv_text(columns: Sequence[tuple[str, Sequence[Any]]]) -> str:
    """As `write_csv` would have these named columns. It is far quicker for a small table."""
    header, values = zip(*columns, strict=True)
    rows = (["" if pd.isna(cell) else _disarmed(cell) for cell in row] for row in (header, *zip(*values, strict=True)))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def read_csv(path: Path, text_columns: Collection[str]) -> pd.DataFrame:
    """The inverse of `write_csv`. In the text columns, `03` and `NA` are what they say."""
    blanks = {column: [""] for column in pd.read_csv(path, nrows=0) if column not in text_columns}
    table = pd.read_csv(path, dtype=dict.fromkeys(text_columns, str), keep_default_na=False, na_values=blanks)
    return table.assign(**{column: table[column].map(_restored) for column in text_columns if column in table})


def _disarmed(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.lstrip("'").startswith(_ACTIVE) else value


def _restored(text: str) -> str:
    return text.removeprefix("'") if text.lstrip("'").startswith(_ACTIVE) else text
