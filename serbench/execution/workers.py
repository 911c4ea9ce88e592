"""Where jobs run: in processes on this machine, or on a Dask cluster that shares its file system."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from typing import Any, Protocol

from serbench.errors import InputError, RunError

CONNECT_SECONDS = 10
MEMORY_SHARE = 0.8

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
_ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "CUBLAS_WORKSPACE_CONFIG": ":4096:8",  # without which torch cannot promise repeatable products on a GPU
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # loky would take a loaded model for a leak, and restart its worker
    # glibc would hand each large temporary array back to the kernel, and fault its pages in again for the next clip.
    "MALLOC_TRIM_THRESHOLD_": str(1 << 27),
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
}


class Workers(Protocol):
    """`count` sizes the jobs. At most `window` are handed over at once, and together they may take `memory` bytes."""

    @property
    def count(self) -> int: ...

    @property
    def window(self) -> int: ...

    @property
    def memory(self) -> float: ...

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def died(self, future: Future[Any]) -> bool:
        """Whether a finished future's process died under it."""
        ...

    def restart(self) -> None:
        """Recover from a death."""

    def close(self) -> None: ...


class LocalWorkers:
    """Processes with one BLAS thread each, started when there is first work for them.

    They last for one run, so they never hold code older than the cache keys describe.
    """

    def __init__(self, jobs: int | None) -> None:
        from loky import cpu_count

        self.count: int = jobs or cpu_count()
        self.window = 2 * self.count
        self._pool: Any = None

    @property
    def memory(self) -> float:
        return usable_memory()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        from loky import ProcessPoolExecutor

        if self._pool is None:
            self._pool = ProcessPoolExecutor(self.count, initializer=_start, initargs=[os.getpid()], env=_ENVIRONMENT)
        try:
            future: Future[Any] = self._pool.submit(function, *arguments)
        except BrokenExecutor:
            self.restart()
            return self.submit(function, *arguments)
        return future

    def died(self, future: Future[Any]) -> bool:
        return isinstance(future.exception(), BrokenExecutor)

    def restart(self) -> None:
        self.close()

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


class ClusterWorkers:
    """Dask holds jobs until there are workers, and moves those of a worker that dies."""

    window = 5000
    memory = float("inf")  # a worker runs one job at a time, in whatever its job was given

    def __init__(self, address: str, jobs: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs an extra. In the serbench checkout, run: pip install '.[cluster]'"
            ) from None
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._address = address
        self._jobs = jobs
        self._executor = self._client.get_executor(pure=False)
        self._killed = distributed.KilledWorker

    @property
    def count(self) -> int:
        return self._jobs or max(len(self._client.nthreads()), 2)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        if self._client.status != "running":
            raise self._lost()
        future: Future[Any] = self._executor.submit(_as_if_local, function, arguments)
        return future

    def died(self, future: Future[Any]) -> bool:
        if future.cancelled() or isinstance(future.exception(), CancelledError):
            raise self._lost()
        return isinstance(future.exception(), self._killed)

    def _lost(self) -> RunError:
        return RunError(f"the Dask scheduler at {self._address} has gone. Finished work is in the cache.")

    def restart(self) -> None:
        """The cluster restarts its own workers."""

    def close(self) -> None:
        self._client.close()


def collect_rarely() -> None:
    """For serbench's own processes, whose imports and plans make many lasting objects and little garbage."""
    gc.set_threshold(200_000)


def usable_memory() -> float:
    """Bytes: SERBENCH_MEMORY_GB if it is set, as it should be in a container; else most of what is free."""
    import psutil

    if not (limit := os.environ.get("SERBENCH_MEMORY_GB")):
        return MEMORY_SHARE * psutil.virtual_memory().available
    try:
        return float(limit) * 1e9
    except ValueError:
        raise InputError(f"SERBENCH_MEMORY_GB should be a number of gigabytes, not '{limit}'") from None


def _start(parent: int) -> None:
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    threading.Thread(target=_end_with_parent, args=[parent], daemon=True).start()


def _end_with_parent(parent: int) -> None:
    """A main process that is killed cannot stop its workers."""
    import psutil

    first = os.getppid()  # a launcher may stand between them
    while os.getppid() == first and psutil.pid_exists(parent):
        time.sleep(0.5)
    os._exit(1)


_ONE_AT_A_TIME = threading.Lock()


def _as_if_local(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Seeds and warnings belong to a whole process, so a Dask worker with several threads still takes turns."""
    from threadpoolctl import threadpool_limits

    with _ONE_AT_A_TIME:
        os.environ.update(_ENVIRONMENT)  # for the libraries that are not loaded yet
        with threadpool_limits(1):
            return function(*arguments)
