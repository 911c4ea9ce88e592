"""What was left out, notes, and refusals."""

from collections import defaultdict

from rich.console import Console

from serbench.errors import InputError, count
from serbench.notices import LeftOut, Notices
from serbench.reporting.terminal import text

MOST_LISTED = 20
MOST_ALIKE = 8
MOST_NOTES = 50


def print_notices(out: Console, notices: Notices, rest: str = "the Python API's result") -> None:
    """`rest` says where a long list can be seen whole."""
    by_corpus: dict[str, list[LeftOut]] = defaultdict(list)
    for entry in notices.left_out:
        if entry.item:
            by_corpus[entry.corpus].append(entry)
        else:
            out.print(text(f"Skipped: {entry.reason}", "yellow"), soft_wrap=True)
    for corpus, entries in by_corpus.items():
        out.print(text(f"Left out of {corpus}: {count(len(entries), 'recording')}", "yellow"))
        by_reason: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            by_reason[entry.reason].append(entry.item)
        for reason, items in list(by_reason.items())[:MOST_LISTED]:
            for item in items[:MOST_ALIKE]:
                out.print(text(f"  {item} {reason}"), soft_wrap=True)
            if len(items) > MOST_ALIKE:
                out.print(f"  and {len(items) - MOST_ALIKE:,} more like these, listed in {rest}", soft_wrap=True)
        if len(by_reason) > MOST_LISTED:
            out.print(f"  and more, listed in {rest}", soft_wrap=True)
    for note in notices.notes[:MOST_NOTES]:
        out.print(text(f"Note: {note}", "yellow"))
    if len(notices.notes) > MOST_NOTES:
        out.print(f"and {count(len(notices.notes) - MOST_NOTES, 'more note')}, listed in {rest}", style="yellow")


def print_refusal(out: Console, error: InputError) -> None:
    out.print(text(f"Nothing was run: {count(len(error.problems), 'problem')}.", "bold red"))
    for problem in error.problems:
        out.print(text(f"- {problem}"), soft_wrap=True)
    if error.advice:
        out.print(text(error.advice), soft_wrap=True)
