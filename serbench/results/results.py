"""A run folder, opened."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from serbench.errors import InputError
from serbench.notices import Notices
from serbench.results.boards import Board, boards
from serbench.results.columns import FORMAT_VERSION, MANIFEST, PREDICTIONS, RECORD, SCORES, TEXT_COLUMNS
from serbench.results.tables import read_csv
from serbench.results.tallies import Tally, read_tallies


class Results:
    """A run's results as pandas tables. Opening one needs no audio, cache or plugin."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).absolute()
        try:
            self.record: dict[str, Any] = json.loads((self.folder / RECORD).read_bytes())
            newer = self.record["format_version"] > FORMAT_VERSION
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{folder} is not a finished run folder: it has no readable {RECORD}") from None
        if newer:
            raise InputError(f"{folder} was written by a newer serbench. Upgrade to open it.")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """scores.csv: a row per cell."""
        return read_csv(self.folder / SCORES, TEXT_COLUMNS).astype({"n": "Int64", "snr_db": float})

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """predictions.parquet: a row per prediction. `cell` is the row of `scores`."""
        return pd.read_parquet(self.folder / PREDICTIONS)

    @cached_property
    def manifest(self) -> pd.DataFrame:
        """manifest.parquet: a row per usable clip of each corpus, with its labels before any relabelling."""
        return pd.read_parquet(self.folder / MANIFEST)

    @cached_property
    def tallies(self) -> dict[int, Tally]:
        """Confusion counts by speaker, for each row of `scores` that ran."""
        return read_tallies(self.folder / PREDICTIONS)

    @cached_property
    def boards(self) -> list[Board]:
        """A leaderboard per experiment, split and pair of corpora, with its matrices and tests."""
        return list(
            boards(self.scores, self.tallies, self.record["benchmark"]["experiments"], self.folder / PREDICTIONS)
        )

    @property
    def notices(self) -> Notices:
        return Notices.from_record(self.record)

    @property
    def ok(self) -> bool:
        """Whether every cell ran."""
        return bool((self.scores["status"] == "ok").all())

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"
