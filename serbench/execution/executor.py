"""The one executor. Every job runs in a worker process with one BLAS thread, however many workers there are.

That is what makes predictions independent of the worker count, and keeps a crash in a plugin away from the run.
"""

import gc
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Protocol, Self, TypeVar

from serbench.errors import InputError
from serbench.execution.cache.warnings import warning_text
from serbench.execution.workers import ClusterWorkers, LocalWorkers, Workers
from serbench.notices import Notices

_LARGE_BYTES = 1e8
_STATUS_SECONDS = 0.5
_MOST_STATUSES = 3
_MOST_PREPARED = 32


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
    One for a GPU may have a method `prepared`, which does its work for a processor, and returns the job that is left.
    """

    @property
    def weight(self) -> float: ...

    def __call__(self) -> Any: ...


T = TypeVar("T", bound=Job)


@dataclass(frozen=True)
class Deferred(Generic[T]):
    """A job that is made only when its turn is near, since thousands of its kind would not fit in memory."""

    weight: float
    make: Callable[[], T]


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

    def run(self, title: str, jobs: Iterable[T | Deferred[T]], alone: bool = False) -> Iterator[tuple[T, Any]]:
        """Each job with its result or a `Crash`, as they finish. The heaviest start first.

        `alone` runs them all in a single worker of this machine, which ends with them. Meanwhile the usual workers
        do what they can of the jobs to come, so that it does not wait for audio.
        """
        ordered = sorted(jobs, key=lambda job: -job.weight)
        if not ordered:
            return
        waiting = (job.make() if isinstance(job, Deferred) else job for job in ordered)
        with self._progress(title, sum(job.weight for job in ordered)) as advance, ExitStack() as stack:
            executor = stack.enter_context(Executor(1, None, self._notices)) if alone else self
            if alone and hasattr(ordered[0], "prepared"):
                waiting = self._prepared(waiting)
            for job, result in executor._results(waiting, executor._workers.window, advance):
                advance(job.weight)
                yield job, result

    def _prepared(self, jobs: Iterator[T]) -> Generator[T, None, None]:
        """Few are prepared ahead, since they hold their audio. One whose preparing crashes goes on as it is."""
        at_once = min(self._workers.window, _MOST_PREPARED)
        for preparing, result in self._results(map(_Preparing, jobs), at_once, lambda weight, status="": None):
            yield preparing.job if isinstance(result, Crash) else result

    def _results(self, waiting: Iterator[T], at_once: int, advance: Advance) -> Iterator[tuple[T, Any]]:
        workers, memory = self._workers, self._workers.memory
        running: dict[Future[Any], T] = {}
        suspects: list[T] = []

        def has_room(job: T) -> bool:
            if not running or memory == float("inf"):
                return True
            largest = sorted(getattr(other, "memory", 0) for other in (job, *running.values()))[-workers.count :]
            return sum(largest) <= memory

        upcoming = next(waiting, None)
        while upcoming is not None or running:
            while upcoming is not None and len(running) < at_once and not suspects and has_room(upcoming):
                running[workers.submit(_call, upcoming)] = upcoming
                upcoming = next(waiting, None)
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
                    yield suspects[0], Crash()
                else:
                    yield from self._results(iter(suspects), 1, advance)
                suspects = []


@dataclass(frozen=True)
class _Preparing:
    job: Any
    weight: float = 0

    def __call__(self) -> Any:
        return self.job.prepared()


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
