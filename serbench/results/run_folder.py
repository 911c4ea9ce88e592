"""The files of a run folder, as tables."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from serbench.errors import InputError, summary
from serbench.notices import Notices
from serbench.results.columns import FORMAT_VERSION, MANIFEST, PREDICTIONS, RECORD, SCORE_COLUMNS, SCORES, TEXT_COLUMNS
from serbench.results.migration import migrated_predictions, migrated_record, migrated_scores
from serbench.results.totals import CellTotals, read_totals
from serbench.tables.writing import read_csv
from serbench.tasks.kinds import METRICS


class RunFolder:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise InputError(f"a run is given by its folder's path, not by a {type(folder).__name__}")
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
            return scores[list(SCORE_COLUMNS)].astype({"n": "Int64", "snr_db": float, "train_share": float})

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """predictions.parquet: a row per prediction. `cell` is the row of `scores`."""
        with self._reading(PREDICTIONS) as path:
            return migrated_predictions(pd.read_parquet(path), self.record)

    @cached_property
    def manifest(self) -> pd.DataFrame:
        """manifest.parquet: a row per usable clip of each corpus, with its labels before any relabelling."""
        with self._reading(MANIFEST) as path:
            return pd.read_parquet(path)

    @cached_property
    def totals(self) -> dict[int, CellTotals]:
        """Sums by speaker, for each row of `scores` that ran."""
        mismatch = f"{self.folder / SCORES} does not match {PREDICTIONS}. Restore it, or run the benchmark again."
        scores = self.scores
        with self._reading(PREDICTIONS) as path:
            try:
                totals = read_totals(path, scores)
            except (IndexError, KeyError):
                raise InputError(mismatch) from None
        # A spreadsheet that has sorted or rounded scores.csv would give cells one another's sums.
        ran = scores.dropna(subset="score")
        if sorted(totals) != list(ran.index):
            raise InputError(mismatch)
        for cell, metric, score in ran[["metric", "score"]].itertuples():
            if abs(totals[cell].estimate(METRICS[metric]).value - score) > 1e-6:
                raise InputError(mismatch)
        return totals

    def __fspath__(self) -> str:
        """So that it can be given wherever a run folder is asked for."""
        return str(self.folder)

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
        except InputError:
            raise
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"{self.folder / name} is missing or damaged ({summary(error)})") from None
