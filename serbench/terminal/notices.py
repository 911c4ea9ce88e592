"""What was left out, notes, and refusals."""

from collections import defaultdict

from rich.console import Console

from serbench.errors import InputError, count
from serbench.notices import LeftOut, Notices
from serbench.terminal.console import text

MOST_LISTED = 20


def print_notices(out: Console, notices: Notices, rest: str = "") -> None:
    """`rest` says where a long list can be seen whole. Without it, the whole list is printed."""
    by_corpus: dict[str, list[LeftOut]] = defaultdict(list)
    for entry in notices.left_out:
        if entry.item:
            by_corpus[entry.corpus].append(entry)
        else:
            out.print(text(f"Skipped: {entry.reason}", "yellow"), soft_wrap=True)
    for corpus, entries in by_corpus.items():
        out.print(text(f"Left out of {corpus}: {count(len(entries), 'recording')}", "yellow"))
        listed = entries[:MOST_LISTED] if rest else entries
        for entry in listed:
            out.print(text(f"  {entry.item} {entry.reason}"), soft_wrap=True)
        if len(listed) < len(entries):
            out.print(text(f"  and {len(entries) - len(listed):,} more, listed in {rest}"), soft_wrap=True)
    for note in notices.notes:
        out.print(text(f"Note: {note}", "yellow"))


def print_refusal(out: Console, error: InputError) -> None:
    out.print(text(f"Nothing was run: {count(len(error.problems), 'problem')}.", "bold red"))
    for problem in error.problems:
        out.print(text(f"- {problem}"), soft_wrap=True)
    if error.advice:
        out.print(text(error.advice), soft_wrap=True)
