"""The one executor. Every job runs in a worker process with one BLAS thread, however many workers there are.

That is what makes predictions independent of the worker count, and keeps a crash in a plugin away from the run.
"""

import gc
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, Self, TypeVar

from serbench.errors import InputError
from serbench.execution.cache.warnings import warning_text
from serbench.execution.workers import ClusterWorkers, LocalWorkers, Workers
from serbench.notices import Notices

_LARGE_BYTES = 1e8
_STATUS_SECONDS = 0.5
_MOST_STATUSES = 3


class Advance(Protocol):
    """Called with the weight of each job that ends; and meanwhile with none, and what the running jobs are at."""

    def __call__(self, weight: float, status: str = "", /) -> None: ...


Progress = Callable[[str, float], AbstractContextManager[Advance]]
"""Given a stage's title and its total weight."""


def no_progress(title: str, total: float) -> AbstractContextManager[Advance]:
    return nullcontext(lambda weight, status="": None)


class Job(Protocol):
    """Plain data that can be called. `weight` is its rough cost beside the other jobs of its stage.

    One that needs much memory says how many bytes in an attribute `memory`. A long one may have a method `status`.
    """

    @property
    def weight(self) -> float: ...

    def __call__(self) -> Any: ...


T = TypeVar("T", bound=Job)


@dataclass(frozen=True)
class Crash:
    """The result of a job whose process died, and died again when the job ran alone."""

    reason: str = "ended its worker process (a crash, or too little memory)"


class Executor:
    def __init__(
        self, workers: int | None, progress: Progress | None, notices: Notices, scheduler: str | None = None
    ) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"jobs should be 1 or more, not {workers}. Leave it out to use every core.")
        self._workers: Workers = ClusterWorkers(scheduler, workers) if scheduler else LocalWorkers(workers)
        self._progress: Progress = progress or no_progress
        self._notices = notices
        self.worker_count = self._workers.count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def run(self, title: str, jobs: Iterable[T], alone: bool = False) -> Iterator[tuple[T, Any]]:
        """Each job with its result or a `Crash`, as they finish. The heaviest start first.

        `alone` runs them all in a single worker of this machine, which ends with them.
        """
        waiting = deque(sorted(jobs, key=lambda job: -job.weight))
        if not waiting:
            return
        if alone:
            with Executor(1, self._progress, self._notices) as single:
                yield from single.run(title, waiting)
            return
        with self._progress(title, sum(job.weight for job in waiting)) as advance:
            for job, result in self._results(waiting, self._workers.window, advance):
                advance(job.weight)
                yield job, result

    def _results(self, waiting: deque[T], at_once: int, advance: Advance) -> Iterator[tuple[T, Any]]:
        workers, memory = self._workers, self._workers.memory
        running: dict[Future[Any], T] = {}
        suspects: deque[T] = deque()

        def has_room(job: T) -> bool:
            if not running or memory == float("inf"):
                return True
            largest = sorted(getattr(other, "memory", 0) for other in (job, *running.values()))[-workers.count :]
            return sum(largest) <= memory

        while waiting or running:
            while waiting and len(running) < at_once and not suspects and has_room(waiting[0]):
                job = waiting.popleft()
                running[workers.submit(_call, job)] = job
            done = wait(running, _STATUS_SECONDS, FIRST_COMPLETED).done
            if not done and (status := _status(islice(running.values(), workers.count))):
                advance(0, status)
            for future in done:
                job = running.pop(future)
                if workers.died(future):
                    suspects.append(job)
                else:
                    result, raised = future.result()
                    self._notices.note_warnings(raised)
                    yield job, result
            if suspects and not running:
                # One death breaks other jobs in flight. Running them one by one finds the job at fault, if any is.
                workers.restart()
                if at_once == 1:
                    yield suspects.pop(), Crash()
                else:
                    yield from self._results(suspects, 1, advance)


def _status(jobs: Iterable[Job]) -> str:
    statuses = (job.status() for job in jobs if hasattr(job, "status"))
    return "; ".join(islice(filter(None, statuses), _MOST_STATUSES))


def _call(job: Job) -> tuple[Any, list[str]]:
    """A job's result, and any warnings that it has not kept, which would otherwise tear through the progress bars."""
    with warnings.catch_warnings(record=True) as caught:
        result = job()
    if getattr(job, "memory", 0) > _LARGE_BYTES:
        gc.collect()  # large arrays in a reference cycle do not prompt a collection by themselves
    return result, [warning_text(warning) for warning in caught]
