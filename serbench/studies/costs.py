"""What each system costs to use. It depends on the machine, so it goes to run.json and never to scores.csv."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from statistics import median
from typing import Any

from serbench.execution.session import Session
from serbench.features.costs import tried
from serbench.planning.grid import Cell, Fit
from serbench.studies.predictions import FitFacts

KEYS = ("experiment", "split", "train_corpus", "test_corpus", "system")


def system_costs(session: Session, cells: Iterable[Cell], facts: FitFacts) -> list[dict[str, Any]]:
    """For each system of each leaderboard: its features' cost, and the median over its fits of its model's."""
    fits: dict[tuple[str, ...], dict[Fit, None]] = defaultdict(dict)
    clips = {}
    for cell in cells:
        if not (first := cell.folds[0]).imported:
            names = tuple(cell.columns[key] for key in KEYS)
            fits[names].update(dict.fromkeys(fold.fit for fold in cell.folds))
            clips[names] = first.test.subset.clips
    trial = cache(partial(tried, session))
    clip_seconds = cache(lambda labelled: float(labelled.table["seconds"].mean()))
    costs = []
    for names, its_fits in fits.items():
        feed = next(iter(its_fits)).learner.feed
        # Where there are vectors and frames, both come from one network.
        in_features = sum(trial(extractor).parameters for extractor in feed.vectors or feed.extractors)
        to_extract = sum(trial(extractor).seconds for extractor in feed.extractors)
        to_predict = median(facts.seconds_per_clip[fit.key] for fit in its_fits) / clip_seconds(clips[names])
        parameters = in_features + round(median(facts.parameters[fit.key] for fit in its_fits))
        cost = {"parameters": parameters or None, "seconds_per_second": to_extract + to_predict}
        costs.append(dict(zip(KEYS, names, strict=True)) | cost)
    return costs
