"""The one executor. Every task runs in a worker process with one BLAS thread, however many workers there are.

That is what makes predictions independent of the worker count, and keeps a crash in a plugin away from the run. Workers
last for one run, so they never hold code older than the cache keys describe.
"""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar

from serbench.errors import InputError, shorten
from serbench.notices import Notices

Progress = Callable[[str, float], AbstractContextManager[Callable[[float], None]]]
"""Given a stage's title and its total weight, a context that yields a function to call with each task's weight."""

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
_ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    # glibc would hand each large temporary array back to the kernel, and fault its pages in again for the next clip.
    "MALLOC_TRIM_THRESHOLD_": str(1 << 27),
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
}
_MOST_WARNINGS = 5


def no_progress(title: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
    return nullcontext(lambda weight: None)


class Task(Protocol):
    """Plain data that can be called. `weight` is its rough cost beside the other tasks of its stage."""

    @property
    def weight(self) -> float: ...

    def __call__(self) -> Any: ...


T = TypeVar("T", bound=Task)


@dataclass(frozen=True)
class Crash:
    """The result of a task whose process died, and died again when the task ran alone."""

    reason: str = "ended its worker process (a crash, or too little memory)"


class Executor:
    """Worker processes, started when there is first work for them."""

    def __init__(self, jobs: int | None, progress: Progress | None, notices: Notices) -> None:
        from loky import cpu_count

        if jobs is not None and jobs < 1:
            raise InputError(f"jobs should be 1 or more, not {jobs}. Leave it out to use every core.")
        self.jobs: int = jobs or cpu_count()
        self._progress: Progress = progress or no_progress
        self._notices = notices
        self._warnings: set[str] = set()
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(self, title: str, tasks: Iterable[T], alone: bool = False) -> Iterator[tuple[T, Any]]:
        """Each task with its result or a `Crash`, as they finish. The heaviest start first.

        `alone` runs them all in a single worker, which ends with them.
        """
        waiting = deque(sorted(tasks, key=lambda task: -task.weight))
        if not waiting:
            return
        if alone:
            with Executor(1, self._progress, self._notices) as single:
                yield from single.run(title, waiting)
            return
        with self._progress(title, sum(task.weight for task in waiting)) as advance:
            for task, result in self._results(waiting, 2 * self.jobs):
                advance(task.weight)
                yield task, result

    def _results(self, waiting: deque[T], at_once: int) -> Iterator[tuple[T, Any]]:
        running: dict[Future[Any], T] = {}
        suspects: deque[T] = deque()
        while waiting or running:
            while waiting and len(running) < at_once and not suspects:
                running[self._submit(waiting[0])] = waiting[0]
                waiting.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                if isinstance(future.exception(), BrokenExecutor):
                    suspects.append(task)
                else:
                    result, raised = future.result()
                    self._note(raised)
                    yield task, result
            if suspects and not running:
                # One death breaks every task in flight. Running them one by one finds the task at fault, if any is.
                self._stop()
                if at_once == 1:
                    yield suspects.pop(), Crash()
                else:
                    yield from self._results(suspects, 1)

    def _submit(self, task: Task) -> Future[Any]:
        from loky import ProcessPoolExecutor

        if self._pool is None:
            self._pool = ProcessPoolExecutor(
                self.jobs, initializer=_start_worker, initargs=[os.getpid()], env=_ENVIRONMENT
            )
        try:
            future: Future[Any] = self._pool.submit(_call, task)
        except BrokenExecutor:
            self._stop()
            return self._submit(task)
        return future

    def _stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def _note(self, raised: list[str]) -> None:
        for text in raised:
            if len(self._warnings) < _MOST_WARNINGS:
                self._warnings.add(text)
                self._notices.note(text)


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    threading.Thread(target=_end_with_parent, args=[parent], daemon=True).start()


def _end_with_parent(parent: int) -> None:
    """A main process that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _call(task: Task) -> tuple[Any, list[str]]:
    """A task's result, and its warnings, which would otherwise tear through the progress bars once per fit."""
    with warnings.catch_warnings(record=True) as caught:
        result = task()
    texts = (f"{warning.category.__name__}: {' '.join(str(warning.message).split())}" for warning in caught)
    return result, list(dict.fromkeys(shorten(text, 200) for text in texts))
