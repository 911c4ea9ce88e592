"""What a plan would cost, without doing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import pandas as pd

from serbench.benchmark.lists import joined
from serbench.execution.session import Session
from serbench.features.costs import tried, width_of
from serbench.fitting.costs import cost_warnings, fit_cost, states_its_time
from serbench.fitting.pending import features_for, pending_predictions, to_train
from serbench.notices import Notices
from serbench.planning.cross_validation import CrossValidation
from serbench.planning.plan import Plan
from serbench.reporting.wording import untrained_caution


@dataclass(frozen=True, eq=False)
class Workload:
    """`training_sets` has a row per experiment, split, corpus and training set. `patterns` counts every copy of every
    clip; `patterns_per_fold` is the mean that a fit sees. An extraction is one copy of one clip by one feature set.

    `seconds` and `bytes` of cache are for the work that is left, to within a factor of a few. They leave out the fits
    of the `untimed` entries.
    """

    training_sets: pd.DataFrame
    cells: int
    fits: int
    fits_to_run: int
    extractions: int
    extractions_to_run: int
    notices: Notices
    warnings: list[str]
    seconds: float
    bytes: float
    untimed: list[str]

    def _repr_html_(self) -> str:
        left = f"<p>To do: {self.extractions_to_run:,} extractions and {self.fits_to_run:,} fits.</p>"
        return str(self.training_sets.to_html(index=False)) + left


def workload(session: Session, plan: Plan) -> Workload:
    pending = pending_predictions(session, plan.fits)
    fits, features = to_train(session, pending), features_for(session, pending)
    trial, width = cache(partial(tried, session)), cache(partial(width_of, session))
    audio = features.missing_seconds()
    seconds = sum(trial(extractor).seconds * length for extractor, length in audio.items())
    seconds += sum(fit_cost(fit, width).seconds for fit in fits if states_its_time(fit))
    frames = {extractor: trial(extractor).frames * length for extractor, length in audio.items() if extractor.frames}
    rows = features.missing_by_extractor() | frames
    return Workload(
        training_sets=pd.DataFrame(row for validation in plan.validations for row in _training_sets(validation)),
        cells=len(plan.cells),
        fits=len(plan.fits),
        fits_to_run=len(fits),
        extractions=features_for(session, {fit: fit.tests for fit in plan.fits}).needed(),
        extractions_to_run=features.missing(),
        notices=session.notices,
        warnings=[*_untrained_warnings(plan), *dict.fromkeys(cost_warnings(fits, width))],
        seconds=seconds / session.executor.worker_count,
        bytes=sum(4 * number * width(extractor) for extractor, number in rows.items()),
        untimed=list(dict.fromkeys(fit.learner.configured.label for fit in fits if not states_its_time(fit))),
    )


def _training_sets(validation: CrossValidation) -> Iterator[dict[str, Any]]:
    clips, experiment = validation.clips, validation.experiment
    named = clips.table[clips.table["speaker"] != ""]
    folds = [fold for fold in validation.folds if fold.share == max(experiment.train_share)]
    clips_per_fold = sum(len(fold.train) for fold in folds) / len(folds)
    for conditions in experiment.train:
        copies = sum(len(condition.chains) for condition in conditions)
        yield {
            "experiment": experiment.name,
            "split": validation.split.label,
            "corpus": clips.name,
            "synthetic": any(manifest.about.synthetic for manifest in clips.manifests),
            "clips": len(clips),
            "speakers": len(named.drop_duplicates(["corpus", "speaker"])),
            "target": clips.task.described(len(clips.targets.names)),
            "emotions": len(clips.targets.names),
            "folds": len(folds),
            "train": joined(conditions),
            "copies": copies,
            "patterns": copies * len(clips),
            "patterns_per_fold": round(copies * clips_per_fold),
            "cells": len(validation.pairs)
            * experiment.cells_per_entry
            * len(experiment.entries)
            * len(experiment.train_share),
        }


def _untrained_warnings(plan: Plan) -> Iterator[str]:
    for validation in plan.validations:
        for found in validation.untrained:
            where = f"{found['experiment']}, {found['split']} on {found['test_corpus']}"
            yield f"{where}: {untrained_caution(found['folds'])}"
