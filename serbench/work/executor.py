"""The one executor. Every task runs in a worker process with one BLAS thread, however many workers there are.

That is what makes predictions independent of the worker count, and keeps a crash in a plugin away from the run.
"""

import gc
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar

from serbench.cache.warned import warning_text
from serbench.errors import InputError
from serbench.notices import Notices
from serbench.work.workers import ClusterWorkers, LocalWorkers, Workers

Progress = Callable[[str, float], AbstractContextManager[Callable[[float], None]]]
"""Given a stage's title and its total weight, a context that yields a function to call with each task's weight."""

_LARGE_BYTES = 1e8


def no_progress(title: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
    return nullcontext(lambda weight: None)


class Task(Protocol):
    """Plain data that can be called. `weight` is its rough cost beside the other tasks of its stage.

    One that needs much memory says how many bytes in an attribute `memory`.
    """

    @property
    def weight(self) -> float: ...

    def __call__(self) -> Any: ...


T = TypeVar("T", bound=Task)


@dataclass(frozen=True)
class Crash:
    """The result of a task whose process died, and died again when the task ran alone."""

    reason: str = "ended its worker process (a crash, or too little memory)"


class Executor:
    def __init__(
        self, jobs: int | None, progress: Progress | None, notices: Notices, scheduler: str | None = None
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs should be 1 or more, not {jobs}. Leave it out to use every core.")
        self._workers: Workers = ClusterWorkers(scheduler, jobs) if scheduler else LocalWorkers(jobs)
        self._progress: Progress = progress or no_progress
        self._notices = notices
        self.jobs = self._workers.count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def run(self, title: str, tasks: Iterable[T], alone: bool = False) -> Iterator[tuple[T, Any]]:
        """Each task with its result or a `Crash`, as they finish. The heaviest start first.

        `alone` runs them all in a single worker of this machine, which ends with them.
        """
        waiting = deque(sorted(tasks, key=lambda task: -task.weight))
        if not waiting:
            return
        if alone:
            with Executor(1, self._progress, self._notices) as single:
                yield from single.run(title, waiting)
            return
        with self._progress(title, sum(task.weight for task in waiting)) as advance:
            for task, result in self._results(waiting, self._workers.window):
                advance(task.weight)
                yield task, result

    def _results(self, waiting: deque[T], at_once: int) -> Iterator[tuple[T, Any]]:
        workers, memory = self._workers, self._workers.memory
        running: dict[Future[Any], T] = {}
        suspects: deque[T] = deque()

        def has_room(task: T) -> bool:
            if not running or memory == float("inf"):
                return True
            largest = sorted(getattr(own, "memory", 0) for own in (task, *running.values()))[-workers.count :]
            return sum(largest) <= memory

        while waiting or running:
            while waiting and len(running) < at_once and not suspects and has_room(waiting[0]):
                task = waiting.popleft()
                running[workers.submit(_call, task)] = task
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                if workers.died(future):
                    suspects.append(task)
                else:
                    result, raised = future.result()
                    self._notices.note_warnings(raised)
                    yield task, result
            if suspects and not running:
                # One death breaks other tasks in flight. Running them one by one finds the task at fault, if any is.
                workers.restart()
                if at_once == 1:
                    yield suspects.pop(), Crash()
                else:
                    yield from self._results(suspects, 1)


def _call(task: Task) -> tuple[Any, list[str]]:
    """A task's result, and any warnings that it has not kept, which would otherwise tear through the progress bars."""
    with warnings.catch_warnings(record=True) as caught:
        result = task()
    if getattr(task, "memory", 0) > _LARGE_BYTES:
        gc.collect()  # large arrays in a reference cycle do not prompt a collection by themselves
    return result, [warning_text(warning) for warning in caught]
