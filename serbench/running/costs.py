"""What a fit will take, roughly. Tasks are sized and admitted by it, and `plan` warns by it."""

from collections.abc import Iterable, Iterator

from serbench.components.classifier import Cost
from serbench.errors import count
from serbench.planning.grid import Fit, View
from serbench.work.workers import usable_memory

LONG_SECONDS = 1800
COPIES_IN_MEMORY = 2  # the tables that a task has read, and the training set stacked from them


def fit_cost(fit: Fit, width: int) -> Cost:
    """`width` is the length of its feature vector."""
    rows = len(fit.train)
    try:
        own = fit.learner.classifier.component.cost(rows, width, len(fit.targets.emotions))
    except Exception:  # an estimate is no reason to stop a run
        own = Cost(0, 0)
    return Cost(max(own.seconds, 1e-3), own.bytes + COPIES_IN_MEMORY * 4 * rows * width)


def cost_warnings(fits: Iterable[Fit]) -> Iterator[str]:
    """For each classifier and its features, a warning about its largest fit if that is too slow or too large."""
    largest: dict[str, Fit] = {}
    for fit in fits:
        if len(fit.train) > len(largest.setdefault(fit.learner.key, fit).train):
            largest[fit.learner.key] = fit
    memory = usable_memory()
    for fit in largest.values():
        views = [view for view in fit.learner.views if not view.frames]
        cost = fit_cost(fit, width := sum(map(_width, views)))
        subject = f"{fit.learner.classifier.label} on {count(len(fit.train), 'pattern')} of {count(width, 'feature')}"
        if cost.seconds > LONG_SECONDS:
            yield f"one fit of {subject} may take {cost.seconds / 3600:.1f} hours. Try fewer copies, or a linear model."
        if cost.bytes > memory:
            yield f"one fit of {subject} needs about {cost.bytes / 1e9:.1f} GB, and {memory / 1e9:.1f} GB is free."


def _width(view: View) -> int:
    """A feature set that does not name its columns shows its width only when it has run."""
    try:
        return len(view.features.component.column_names() or ()) or 100
    except Exception:
        return 100
