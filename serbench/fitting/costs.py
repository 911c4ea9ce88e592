"""What a fit will take, roughly. Jobs are sized and admitted by it, and `plan` warns by it."""

import math
from collections.abc import Iterable, Iterator

from serbench.components.classifier import Cost
from serbench.errors import InputError, blaming, count
from serbench.execution.workers import usable_memory
from serbench.planning.grid import Fit
from serbench.planning.learners import Extractor

LONG_SECONDS = 1800
UNKNOWN_SECONDS = 10
COPIES_IN_MEMORY = 2  # the tables that a job has read, and the training set stacked from them


def fit_cost(fit: Fit, width: int) -> Cost:
    """`width` is the length of its feature vector. A fit whose cost is not known may take all the memory."""
    try:
        cost = _stated_cost(fit, width)
    except InputError:
        return Cost(UNKNOWN_SECONDS, math.inf)
    return Cost(max(cost.seconds, 1e-3), cost.bytes + COPIES_IN_MEMORY * 4 * len(fit.train) * width)


def cost_fault(fit: Fit, width: int) -> str | None:
    """Why its classifier gives no cost, if it gives none. An estimate is no reason to stop a run."""
    try:
        _stated_cost(fit, width)
    except InputError as error:
        return f"{error}, so its fits run one at a time."
    return None


def _stated_cost(fit: Fit, width: int) -> Cost:
    classifier = fit.learner.configured
    with blaming(f"cost() of {classifier.spec.name}"):
        seconds, size = map(float, classifier.component.cost(len(fit.train), width, len(fit.names)))
        if not (0 <= seconds < math.inf and 0 <= size < math.inf):
            raise InputError(f"it gave {seconds:g} seconds and {size:g} bytes")
    return Cost(seconds, size)


def cost_warnings(fits: Iterable[Fit]) -> Iterator[str]:
    """For each classifier and its features, a warning about its largest fit if that is too slow or too large."""
    largest = {fit.learner.key: fit for fit in sorted(fits, key=lambda fit: len(fit.train))}
    memory = usable_memory()
    for fit in largest.values():
        width = sum(map(_width, fit.learner.vector_extractors))
        if fault := cost_fault(fit, width):
            yield fault
            continue
        cost = fit_cost(fit, width)
        subject = f"{fit.learner.configured.label} on {count(len(fit.train), 'pattern')} of {count(width, 'feature')}"
        if cost.seconds > LONG_SECONDS:
            yield f"one fit of {subject} may take {cost.seconds / 3600:.1f} hours. Try fewer copies, or a linear model."
        if cost.bytes > memory:
            yield f"one fit of {subject} needs about {cost.bytes / 1e9:.1f} GB, and {memory / 1e9:.1f} GB is free."


def _width(extractor: Extractor) -> int:
    """A feature set that does not name its columns shows its width only when it has run."""
    try:
        return len(extractor.configured.component.column_names() or ()) or 100
    except Exception:
        return 100
