"""What a plan would cost, without doing it."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from serbench.benchmark.model import joined
from serbench.notices import Notices
from serbench.planning.plan import Plan
from serbench.results.boards import untrained_caution
from serbench.running.costs import cost_warnings
from serbench.running.fits import owed_predictions, stock_for
from serbench.session import Session


@dataclass(frozen=True, eq=False)
class Workload:
    """`training_sets` has a row per experiment, split, corpus and training set. `patterns` counts every copy of every
    clip; `patterns_per_fold` is the mean that a fit sees. An extraction is one copy of one clip by one feature set.
    """

    training_sets: pd.DataFrame
    cells: int
    fits: int
    fits_to_run: int
    extractions: int
    extractions_to_run: int
    notices: Notices
    warnings: list[str]


def workload(session: Session, plan: Plan) -> Workload:
    rows = []
    for trial in plan.trials:
        clips, experiment = trial.pool.clips, trial.experiment
        per_fold = sum(len(fold.train.rows) for fold in trial.folds) / len(trial.folds)
        for stack in experiment.train:
            copies = sum(len(condition.chains) for condition in stack)
            rows.append(
                {
                    "experiment": experiment.name,
                    "split": trial.split.label,
                    "corpus": trial.pool.name,
                    "synthetic": any(manifest.about.synthetic for manifest in trial.pool.manifests),
                    "clips": len(clips),
                    "speakers": len(clips[clips["speaker"] != ""].drop_duplicates(["corpus", "speaker"])),
                    "emotions": clips["emotion"].nunique(),
                    "folds": len(trial.folds),
                    "train": joined(stack),
                    "copies": copies,
                    "patterns": copies * len(clips),
                    "patterns_per_fold": round(copies * per_fold),
                    "cells": trial.cell_count // len(experiment.train),
                }
            )
    owed = owed_predictions(session, plan.fits)
    extractions = stock_for(session, {fit: fit.tests for fit in plan.fits}).needed()
    to_run = stock_for(session, owed).missing()
    return Workload(
        pd.DataFrame(rows),
        len(plan.cells),
        len(plan.fits),
        len(owed),
        extractions,
        to_run,
        session.notices,
        [*_untrained_warnings(plan), *dict.fromkeys(cost_warnings(owed))],
    )


def _untrained_warnings(plan: Plan) -> Iterator[str]:
    for trial in plan.trials:
        for found in trial.untrained:
            where = f"{found['experiment']}, {found['split']} on {found['test_corpus']}"
            yield f"{where}: {untrained_caution(found['folds'])}"
