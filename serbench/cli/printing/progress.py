"""Progress, on standard error: bars in a terminal, and an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress

from serbench.reporting.terminal import console

LOG_EVERY_SECONDS = 15


@contextmanager
def show_progress(title: str, total: float) -> Iterator[Callable[[float], None]]:
    out = console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        "left",
        console=out,
        transient=True,
        disable=not out.is_terminal,
        refresh_per_second=4,
        speed_estimate_period=300,
    )
    task = bar.add_task(title, total=total)
    started = logged = time.monotonic()

    def advance(weight: float) -> None:
        nonlocal logged
        bar.advance(task, weight)
        if bar.disable and (now := time.monotonic()) - logged >= LOG_EVERY_SECONDS:
            logged, share = now, bar.tasks[0].completed / total
            left = timedelta(seconds=round((now - started) * max(1 / share - 1, 0)))
            out.print(f"{title}: {share:.0%}, about {left} left", soft_wrap=True)

    with bar:
        yield advance
