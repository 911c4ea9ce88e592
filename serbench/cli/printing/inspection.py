"""What `serbench inspect` prints."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd
from rich.console import Console
from rich.padding import Padding

from serbench.cli.printing.notices import print_notices
from serbench.corpus.datasets import IDENTICAL
from serbench.corpus.inspection import Inspection
from serbench.corpus.manifest import COLUMNS
from serbench.errors import count, some_of
from serbench.notices import Notices
from serbench.reporting.table import Table, counts, labels
from serbench.reporting.terminal import print_table, text
from serbench.reporting.wording import corpus_title

MOST_SPEAKERS = 100
MOST_LISTED = 10
MOST_COLUMNS = 30


def print_inspection(out: Console, inspection: Inspection) -> None:
    clips = inspection.clips
    title = corpus_title(inspection.name, inspection.synthetic)
    out.print(text(f"{title}: {count(inspection.found, 'clip')} found, {len(clips):,} usable", "bold cyan"))
    for name, about in inspection.members.items():
        facts = {"language": about.language, "licence": about.licence, "cite": about.citation}
        if known := "; ".join(f"{fact}: {value}" for fact, value in facts.items() if value):
            out.print(text(f"{name}: {known}" if len(inspection.members) > 1 else known, "dim"))
    if len(clips):
        _print_summary(out, clips)
        _print_speakers(out, inspection.by_speaker)
        _print_audit(out, inspection)
        if scores := ", ".join(f"{clue} {score:.3f}" for clue, score in inspection.shortcuts.items()):
            out.print(f"UAR from a shortcut alone: {scores}")
    notes = [note for note in inspection.notices.notes if IDENTICAL not in note]  # the audit has said more
    print_notices(out, Notices(inspection.notices.left_out, notes))


def _print_summary(out: Console, clips: pd.DataFrame) -> None:
    people = clips[clips["speaker"] != ""].drop_duplicates("speaker")
    sexes = _shares(people["sex"].replace("", "of unknown sex"), "{1:,} {0}")
    out.print(text(f"Speakers: {len(people):,} ({sexes})" if len(people) else "Speakers: not known"))
    seconds = clips["seconds"]
    out.print(
        f"Durations: {seconds.min():.2f} to {seconds.max():.2f} s, median {seconds.median():.2f} s;"
        f" {seconds.sum() / 60:,.1f} minutes in all"
    )
    out.print(f"Sample rates: {_shares(clips['rate'], '{0:,} Hz ({1:,})')}")
    out.print(f"Channels: {_shares(clips['channels'], '{0} ({1:,})')}")
    if others := [column for column in clips if column not in COLUMNS]:
        out.print(text(f"Other columns, for `target` and for breakdowns: {some_of(others, MOST_COLUMNS)}"))


def _shares(values: pd.Series, template: str) -> str:
    return ", ".join(template.format(value, number) for value, number in sorted(values.value_counts().items()))


def _print_speakers(out: Console, by_speaker: pd.DataFrame) -> None:
    speakers = labels("speaker", (f"{speaker or '?'} {sex[:1]}".strip() for speaker, sex in by_speaker.index))
    by_emotion = [*by_speaker.items(), ("all", by_speaker.sum(axis=1))]
    columns = [replace(counts(emotion, clips), foot=f"{clips.sum():,}") for emotion, clips in by_emotion]
    table = Table(("speakers",), "", [replace(speakers, foot="all"), *columns], terminal_rows=MOST_SPEAKERS)
    out.print()
    print_table(out, table, rest="speakers, who count in the last row")
    out.print()


def _copies(utterances: list[str], conflicting_labels: bool, two_speakers: bool) -> str:
    parts = [" = ".join(utterances)]
    if conflicting_labels:
        parts.append("with conflicting labels")
    if two_speakers:
        parts.append("under two speakers")
    return ", ".join(parts)


def _print_audit(out: Console, inspection: Inspection) -> None:
    clips = inspection.clips
    identical = [_copies(*row) for row in inspection.identical.itertuples(index=False)]
    speakers = defaultdict(list)
    for speaker, emotions in inspection.lacking.items():
        speakers[", ".join(emotions)].append(speaker)
    out.print("Audit", style="bold")
    out.print(f"Unusable or left out: {inspection.found - len(clips) or 'none'}")
    _print_list(out, "Without an emotion, so only for other targets", _unlabelled(clips), ", ")
    _print_list(
        out, "Clipped (three samples in a row at full scale)", clips["utterance"][clips["clipped"]].tolist(), ", "
    )
    _print_list(out, "Groups of copies of one recording", identical, "; ")
    _print_list(out, "Doubtful labels, which a run refuses", inspection.doubtful_labels, "\n")
    _print_list(
        out, "Gaps in speakers' emotions", [f"no {gap} from {', '.join(who)}" for gap, who in speakers.items()], "; "
    )


def _unlabelled(clips: pd.DataFrame) -> list[str]:
    return clips["utterance"][clips["emotion"] == ""].tolist()


def _print_list(out: Console, title: str, items: list[str], separator: str) -> None:
    out.print(f"{title}: {f'{len(items):,}' if items else 'none'}", style="yellow" if items else "")
    if items:
        out.print(Padding(text(some_of(items, MOST_LISTED, separator)), (0, 0, 0, 2), expand=False))
