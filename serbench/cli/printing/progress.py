"""Progress, on standard error: bars in a terminal, and an occasional line in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress

from serbench.execution.executor import Advance
from serbench.reporting.terminal import console, text

LOG_EVERY_SECONDS = 15


@contextmanager
def show_progress(title: str, total: float) -> Iterator[Advance]:
    out = console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        "left",
        progress.TextColumn("{task.fields[status]}", "dim", markup=False),
        console=out,
        transient=True,
        disable=not out.is_terminal,
        refresh_per_second=4,
        speed_estimate_period=300,
    )
    task = bar.add_task(title, total=total, status="")
    started = logged = time.monotonic()

    def advance(weight: float, status: str = "") -> None:
        nonlocal logged
        bar.update(task, advance=weight, status=status)
        if bar.disable and (now := time.monotonic()) - logged >= LOG_EVERY_SECONDS:
            logged, share = now, bar.tasks[0].completed / total
            parts = [f"{title}: {share:.0%}"]
            if share:
                parts.append(f"about {timedelta(seconds=round((now - started) * max(1 / share - 1, 0)))} left")
            out.print(text(", ".join(filter(None, [*parts, status]))), soft_wrap=True)

    with bar:
        yield advance
