"""What a fit will take, roughly. Jobs are sized and admitted by it, and `plan` warns by it."""

import math
from collections.abc import Callable, Iterable, Iterator

from serbench.components.base import defines
from serbench.components.learning import Cost
from serbench.errors import InputError, blaming, count
from serbench.execution.workers import usable_memory
from serbench.planning.grid import Fit
from serbench.planning.learners import Extractor

LONG_SECONDS = 1800
UNKNOWN_SECONDS = 10
COPIES_IN_MEMORY = 2  # the tables that a job has read, and the training set stacked from them

WidthOf = Callable[[Extractor], int]
"""How many values a vector or a frame has."""


def fit_cost(fit: Fit, width_of: WidthOf) -> Cost:
    """A fit whose cost is not known may take all the memory."""
    try:
        cost = _stated_cost(fit, width_of)
    except InputError:
        return Cost(UNKNOWN_SECONDS, math.inf)
    seconds = max(cost.seconds, 1e-3) if states_its_time(fit) else UNKNOWN_SECONDS
    return Cost(seconds, cost.bytes + COPIES_IN_MEMORY * 4 * fit.rows * _width(fit, width_of))


def states_its_time(fit: Fit) -> bool:
    """The default, which is a linear model's, says nothing about a learner that must be fed frames or audio."""
    learner = fit.learner.configured.component
    if fit.train is None or learner.must_be_fed == "vectors":
        return True
    return defines(learner, "cost") or defines(learner, "seconds_per_second")


def cost_fault(fit: Fit, width_of: WidthOf) -> str | None:
    """Why its learner gives no cost, if it gives none. An estimate is no reason to stop a run."""
    try:
        _stated_cost(fit, width_of)
    except InputError as error:
        return f"{error}, so its fits run one at a time."
    return None


def _width(fit: Fit, width_of: WidthOf) -> int:
    return sum(map(width_of, fit.learner.feed.vectors))


def _stated_cost(fit: Fit, width_of: WidthOf) -> Cost:
    if fit.train is None:
        return Cost(0, 0)
    learner, feed = fit.learner.configured, fit.learner.feed
    width, frame_width = _width(fit, width_of), width_of(feed.frames) if feed.frames else 0
    with blaming(f"cost() of {learner.spec.name}"):
        seconds, size = map(float, learner.component.cost(fit.rows, width, len(fit.names)))
        if feed.frames or feed.audio:
            seconds += learner.component.seconds_per_second(frame_width) * fit.train.seconds
        if not (0 <= seconds < math.inf and 0 <= size < math.inf):
            raise InputError(f"it gave {seconds:g} seconds and {size:g} bytes")
    return Cost(seconds, size)


def cost_warnings(fits: Iterable[Fit], width_of: WidthOf) -> Iterator[str]:
    """For each learner and its features, a warning about its largest fit if that is too slow or too large."""
    largest = {fit.learner.key: fit for fit in sorted(fits, key=lambda fit: fit.rows)}
    memory = usable_memory()
    for fit in largest.values():
        if fault := cost_fault(fit, width_of):
            yield fault
            continue
        cost = fit_cost(fit, width_of)
        subject = f"{fit.learner.configured.label} on {count(fit.rows, 'pattern')}"
        if not fit.learner.is_whole_system:
            subject += f" of {count(_width(fit, width_of), 'feature')}"
        if cost.seconds > LONG_SECONDS:
            yield f"one fit of {subject} may take {cost.seconds / 3600:.1f} hours. Try fewer copies, or a linear model."
        if cost.bytes > memory:
            yield f"one fit of {subject} needs about {cost.bytes / 1e9:.1f} GB, and {memory / 1e9:.1f} GB is free."
