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
from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore
from serbench.fitting.pending import (
    Pending,
    Reasons,
    features_for,
    note_warnings,
    pending_predictions,
    run_fits,
    to_train,
)
from serbench.planning.grid import Cell
from serbench.planning.plan import Plan
from serbench.reporting.notebook import Results
from serbench.reporting.write import write_short_report
from serbench.results.columns import MANIFEST, PREDICTIONS, RECORD, SCORES
from serbench.results.scores import score_table
from serbench.results.totals import read_totals
from serbench.studies.costs import system_costs
from serbench.studies.predictions import unanswered_names, write_predictions
from serbench.studies.prepare import prepare_plan
from serbench.studies.record import run_record
from serbench.studies.rejections import rejected_clips
from serbench.tables.writing import write_csv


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
        pending, features, extractions = _extract(session, plan)
        fits = ((cell.columns["experiment"], fold.fit) for cell in plan.cells for fold in cell.folds)
        if rejected := rejected_clips(session, features, fits):
            plan = prepare_plan(session, plan.benchmark, rejected)
            pending, features, _ = _extract(session, plan)
    with watch.timing("fits"):
        fits_run = len(to_train(session, pending))
        reasons = run_fits(session, pending, features)
        note_warnings(session, plan.fits)
    with watch.timing("results"):
        failed = [_reason(cell, reasons) for cell in plan.cells]
        ran = {number: cell for number, cell in enumerate(plan.cells) if not failed[number]}
        unanswered = unanswered_names(session.store, ran)
        for number, names in unanswered.items():
            if len(names) == len(ran[number].folds[0].fit.names):
                failed[number] = f"{ran.pop(number).columns['system']} answered none of {', '.join(names)}"
        facts = write_predictions(folder / PREDICTIONS, session.store, ran)
        costs = system_costs(session, ran.values(), facts)
        cells = pd.DataFrame([cell.columns for cell in plan.cells])
        cells = cells.assign(reason=failed, tuned=[_tuned(cell, facts.chosen) for cell in plan.cells])
        totals = read_totals(folder / PREDICTIONS, cells)
        write_csv(score_table(cells, totals), folder / SCORES)
        _clips(plan).to_parquet(folder / MANIFEST, index=False)
    work = {
        "jobs": session.executor.worker_count,
        "extractions_run": extractions,
        "fits": len(plan.fits),
        "fits_run": fits_run,
    }
    record = run_record(session, plan, watch.started) | {"unanswered": _unanswered(ran, unanswered)}
    record |= {"tuned": _choices(ran, facts.chosen), "costs": costs, "work": work, "timings": watch.seconds}
    _write_record(record, folder)
    with watch.timing("report"):
        results = Results(folder)
        results.totals = totals
        write_short_report(results, session.executor, session.store)
    results.record["timings"] = watch.seconds
    _write_record(results.record, folder)  # again, with the report's time
    return results


def _extract(session: Session, plan: Plan) -> tuple[Pending, FeatureStore, int]:
    """The fits still to run, their features, and how many of those had to be extracted."""
    pending = pending_predictions(session, plan.fits)
    features = features_for(session, pending)
    missing = features.missing()
    features.extract()
    return pending, features, missing


def _write_record(record: dict[str, Any], folder: Path) -> None:
    (folder / RECORD).write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")


def _reason(cell: Cell, reasons: Reasons) -> str:
    """A cell fails if any of its folds does: a score over the remaining folds would not be comparable."""
    for fold in cell.folds if reasons else ():
        if reason := reasons.get((fold.fit.key, fold.test.key)):
            return reason
    return ""


def _chosen_by_fold(cell: Cell, chosen: dict[str, str]) -> dict[str, str]:
    """With several seeds, a fold goes by its seed and its number: `1/4`."""
    has_seeds = len({fold.fit.learner.seed for fold in cell.folds}) > 1
    return {
        f"{fold.fit.learner.seed}/{fold.fold}" if has_seeds else str(fold.fold): chosen[fold.fit.key]
        for fold in cell.folds
        if fold.fit.key in chosen
    }


def _tuned(cell: Cell, chosen: dict[str, str]) -> str:
    """`C=1 in 3 folds; C=10 in 2 folds`."""
    uses = Counter(_chosen_by_fold(cell, chosen).values())
    return "; ".join(f"{setting} in {count(folds, 'fold')}" for setting, folds in uses.most_common())


def _choices(cells: dict[int, Cell], chosen: dict[str, str]) -> list[dict[str, Any]]:
    """What each tuned entry chose in each fold."""
    keys = ("experiment", "split", "train_corpus", "train", "train_share", "system", "features", "classifier")
    entries: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for cell in cells.values():
        if by_fold := _chosen_by_fold(cell, chosen):
            entries[tuple(cell.columns[key] for key in keys)] |= by_fold
    return [dict(zip(keys, names, strict=True)) | {"chosen_by_fold": by_fold} for names, by_fold in entries.items()]


def _unanswered(cells: dict[int, Cell], unanswered: dict[int, list[str]]) -> list[dict[str, Any]]:
    """The names that each untrained system gave in no condition of a leaderboard."""
    keys = ("experiment", "split", "train_corpus", "test_corpus", "system")
    never: dict[tuple[str, ...], set[str]] = {}
    for number in filter(cells.__contains__, unanswered):
        entry = tuple(cells[number].columns[key] for key in keys)
        never[entry] = never.get(entry, set(unanswered[number])) & set(unanswered[number])
    return [dict(zip(keys, entry, strict=True)) | {"names": sorted(names)} for entry, names in never.items() if names]


def _clips(plan: Plan) -> pd.DataFrame:
    clips = pd.concat([manifest.clips for manifest in plan.manifests], ignore_index=True)
    mixed = [column for column in clips if column not in COLUMNS and clips[column].dtype == object]
    return clips.astype(dict.fromkeys(mixed, "string"))
