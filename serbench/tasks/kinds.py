"""The three tasks, and every metric that they have."""

from collections.abc import Mapping
from typing import Any

from serbench.tasks.categories import Categories
from serbench.tasks.metric import Metric
from serbench.tasks.ratings import Ratings
from serbench.tasks.task import Task
from serbench.tasks.votes import Votes

TASKS: Mapping[str, Task] = {task.kind: task for task in (Categories(), Ratings(), Votes())}
"""By kind. Checking and scoring predictions depend on the kind alone."""

METRICS: Mapping[str, Metric] = {name: metric for task in TASKS.values() for name, metric in task.metrics.items()}
TASK_OF_METRIC: Mapping[str, Task] = {name: task for task in TASKS.values() for name in task.metrics}


def task_of(target: str | Mapping[str, Any]) -> Task:
    """From an experiment's `target`, as a task writes it."""
    if isinstance(target, Mapping):
        return Ratings(tuple(target["ratings"]))
    return Votes() if target == "votes" else Categories(target)
