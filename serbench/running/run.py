"""A whole run: features, fits, then the run folder."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from serbench.corpus.manifest import COLUMNS
from serbench.errors import count
from serbench.planning.grid import Cell
from serbench.planning.plan import Plan, make_plan
from serbench.reporting.write import write_report
from serbench.results.columns import MANIFEST, PREDICTIONS, RECORD, SCORES
from serbench.results.results import Results
from serbench.results.scores import score_table
from serbench.results.tables import write_csv
from serbench.results.tallies import read_tallies
from serbench.running.fits import Reasons, note_warnings, owed_predictions, run_fits, stock_for
from serbench.running.predictions import write_predictions
from serbench.running.record import run_record
from serbench.running.rejections import rejected_clips
from serbench.session import Session


class Stopwatch:
    """Wall seconds by stage."""

    def __init__(self) -> None:
        self.started = datetime.now().astimezone()
        self.seconds: dict[str, float] = {}

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[stage] = round(time.perf_counter() - start, 3)


def run_plan(session: Session, plan: Plan, folder: Path, watch: Stopwatch) -> Results:
    """Do what the cache lacks and fill `folder`."""
    with watch.timing("features"):
        owed = owed_predictions(session, plan.fits)
        stock = stock_for(session, owed)
        extracted = stock.missing()
        stock.extract()
        fits = ((cell.columns["experiment"], part.fit) for cell in plan.cells for part in cell.parts)
        if rejected := rejected_clips(session, stock, fits):
            plan = make_plan(session, plan.benchmark, rejected)
            owed = owed_predictions(session, plan.fits)
            stock = stock_for(session, owed)
            stock.extract()
    with watch.timing("fits"):
        reasons = run_fits(session, owed, stock, plan.benchmark.seed)
        note_warnings(session, plan.fits)
    with watch.timing("results"):
        failed = [_reason(cell, reasons) for cell in plan.cells]
        ran = {number: cell for number, cell in enumerate(plan.cells) if not failed[number]}
        chosen = write_predictions(folder / PREDICTIONS, session.store, ran)
        tallies = read_tallies(folder / PREDICTIONS)
        cells = pd.DataFrame([cell.columns for cell in plan.cells]).assign(
            reason=failed, tuned=[_tuned(cell, chosen) for cell in plan.cells]
        )
        write_csv(score_table(cells, tallies), folder / SCORES)
        _clips(plan).to_parquet(folder / MANIFEST, index=False)
    work = {"jobs": session.executor.jobs, "extractions_run": extracted, "fits": len(plan.fits), "fits_run": len(owed)}
    record = run_record(session, plan, watch.started) | {
        "tuned": _choices(ran, chosen),
        "work": work,
        "timings": watch.seconds,
    }
    _write_record(record, folder)
    with watch.timing("report"):
        results = Results(folder)
        results.tallies = tallies
        write_report(results, folder, session.executor, session.store)
    results.record["timings"] = watch.seconds
    _write_record(results.record, folder)  # again, with the report's time
    return results


def _write_record(record: dict[str, Any], folder: Path) -> None:
    (folder / RECORD).write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")


def _reason(cell: Cell, reasons: Reasons) -> str:
    """A cell fails if any of its folds does: a score over the remaining folds would not be comparable."""
    found = (reasons.get((part.fit.key, part.test.key)) for part in cell.parts)
    return next(filter(None, found), "") if reasons else ""


def _tuned(cell: Cell, chosen: dict[str, str]) -> str:
    """`C=1 in 3 folds; C=10 in 2 folds`."""
    uses = Counter(chosen[part.fit.key] for part in cell.parts if part.fit.key in chosen)
    return "; ".join(f"{setting} in {count(folds, 'fold')}" for setting, folds in uses.most_common())


def _choices(cells: dict[int, Cell], chosen: dict[str, str]) -> list[dict[str, Any]]:
    """What each tuned entry chose in each fold."""
    keys = ("experiment", "split", "train_corpus", "train", "features", "classifier")
    folds: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for cell in cells.values() if chosen else ():
        for part in (part for part in cell.parts if part.fit.key in chosen):
            folds[tuple(cell.columns[key] for key in keys)][part.fold] = chosen[part.fit.key]
    return [dict(zip(keys, names, strict=True)) | {"chosen_by_fold": own} for names, own in folds.items()]


def _clips(plan: Plan) -> pd.DataFrame:
    clips = pd.concat([manifest.clips for manifest in plan.manifests], ignore_index=True)
    mixed = [column for column in clips if column not in COLUMNS and clips[column].dtype == object]
    return clips.astype(dict.fromkeys(mixed, "string"))
