"""A run's results: its leaderboards, what failed or was left out, and then the summaries."""

from pathlib import Path

import pandas as pd
from rich.console import Console

from serbench.cli.printing.notices import print_notices
from serbench.errors import count
from serbench.reporting.outline import Outline, Section
from serbench.reporting.terminal import print_table, text
from serbench.results.columns import RECORD, REPORT, SCORES
from serbench.results.results import Results

MOST_REASONS = 10


def print_results(out: Console, results: Results, report_folder: Path | None = None) -> None:
    outline = Outline(results, details=False)
    for section in outline.sections:
        _print_section(out, section)
    print_notices(out, results.notices, rest=RECORD)
    _print_failures(out, results.scores)
    if results.notices.left_out or results.notices.notes or not results.ok:
        out.print()
    for summary in outline.summaries:
        _print_section(out, summary)
    work, seconds = results.record["work"], sum(results.record["timings"].values())
    cached = work["fits"] - work["fits_run"]
    out.print(
        f"{count(len(results.scores), 'cell')} in {seconds:.1f} s; {cached:,} of {work['fits']:,} fits were cached."
    )
    out.print(text(f"Results: {_near((report_folder or results.folder) / REPORT)}"), soft_wrap=True)


def _near(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _print_section(out: Console, section: Section) -> None:
    if not (tables := [table for table in section.tables.values() if table.terminal_rows]):
        return
    out.print(text(f"Summary of {section.title}" if section.verdict else section.title, "bold cyan"))
    for fact in section.facts:
        out.print(text(fact, "dim"))
    for caution in section.cautions:
        out.print(text(caution, "yellow"))
    for position, table in enumerate(tables):
        print_table(out, table)
        for handicap in section.handicaps if position == 0 else ():
            out.print(text(handicap, "yellow"))
        if section.verdict:
            out.print(text(section.verdict))
        out.print()


def _print_failures(out: Console, scores: pd.DataFrame) -> None:
    reasons = scores["reason"][scores["status"] == "failed"].value_counts(sort=False)
    for reason, cells in reasons.head(MOST_REASONS).items():
        out.print(text(f"Failed ({count(cells, 'cell')}): {reason}", "red"), soft_wrap=True)
    if len(reasons) > MOST_REASONS:
        out.print(text(f"and {count(len(reasons) - MOST_REASONS, 'more reason')} in {SCORES}", "red"))
