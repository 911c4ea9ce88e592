"""A run folder, opened."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from serbench.errors import InputError, summary
from serbench.notices import Notices
from serbench.results.boards import Board, boards
from serbench.results.columns import FORMAT_VERSION, MANIFEST, PREDICTIONS, RECORD, SCORE_COLUMNS, SCORES, TEXT_COLUMNS
from serbench.results.metrics import METRICS
from serbench.results.migration import migrated_record, migrated_scores
from serbench.results.series import Series, series
from serbench.results.tables import read_csv
from serbench.results.tallies import Tally, read_tallies


class Results:
    """A run's results as pandas tables. Opening one needs no audio, cache or plugin."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).absolute()
        try:
            self.record: dict[str, Any] = json.loads((self.folder / RECORD).read_bytes())
            newer = self.record["format_version"] > FORMAT_VERSION
            self.record = migrated_record(self.record)
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{folder} is not a finished run folder: it has no readable {RECORD}") from None
        if newer:
            raise InputError(f"{folder} was written by a newer serbench. Upgrade to open it.")

    @cached_property
    def scores(self) -> pd.DataFrame:
        """scores.csv: a row per cell."""
        with self._reading(SCORES) as path:
            scores = migrated_scores(read_csv(path, TEXT_COLUMNS), self.record["format_version"])
            return scores[list(SCORE_COLUMNS)].astype({"n": "Int64", "snr_db": float})

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """predictions.parquet: a row per prediction. `cell` is the row of `scores`."""
        with self._reading(PREDICTIONS) as path:
            return pd.read_parquet(path)

    @cached_property
    def manifest(self) -> pd.DataFrame:
        """manifest.parquet: a row per usable clip of each corpus, with its labels before any relabelling."""
        with self._reading(MANIFEST) as path:
            return pd.read_parquet(path)

    @cached_property
    def tallies(self) -> dict[int, Tally]:
        """Confusion counts by speaker, for each row of `scores` that ran."""
        with self._reading(PREDICTIONS) as path:
            tallies = read_tallies(path)
        # A spreadsheet that has sorted or rounded scores.csv would give cells one another's counts.
        ran = self.scores.dropna(subset="score")
        if sorted(tallies) != list(ran.index) or any(
            metric not in METRICS or abs(tallies[cell].estimate(METRICS[metric]).value - score) > 1e-6
            for cell, metric, score in ran[["metric", "score"]].itertuples()
        ):
            raise InputError(
                f"{self.folder / SCORES} does not match {PREDICTIONS}. Restore it, or run the benchmark again."
            )
        return tallies

    @cached_property
    def boards(self) -> list[Board]:
        """A leaderboard per experiment, split and pair of corpora, with its matrices and tests."""
        return list(boards(self.scores, self))

    @cached_property
    def series(self) -> list[Series]:
        """The boards grouped by experiment and split, with their ranks and matrices across corpora."""
        return list(series(self.boards))

    @property
    def notices(self) -> Notices:
        return Notices.from_record(self.record)

    @property
    def ok(self) -> bool:
        """Whether every cell ran."""
        return bool((self.scores["status"] == "ok").all())

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.folder / name
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"{self.folder / name} is missing or damaged ({summary(error)})") from None

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"
