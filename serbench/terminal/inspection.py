"""What `serbench inspect` prints."""

from collections import defaultdict

import pandas as pd
from rich.console import Console
from rich.padding import Padding

from serbench.corpus.datasets import IDENTICAL
from serbench.corpus.inspection import Inspection
from serbench.errors import count
from serbench.notices import Notices
from serbench.results.boards import corpus_title
from serbench.terminal.console import print_paged, text
from serbench.terminal.notices import print_notices

MOST_SPEAKERS = 100
MOST_LISTED = 10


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


def _shares(values: pd.Series, template: str) -> str:
    return ", ".join(template.format(value, number) for value, number in sorted(values.value_counts().items()))


def _print_speakers(out: Console, counts: pd.DataFrame) -> None:
    shown = counts.head(MOST_SPEAKERS)
    labels = [f"{speaker or '?'} {sex[:1]}".strip() for speaker, sex in shown.index]
    columns = [(emotion, [*shown[emotion], counts[emotion].sum()]) for emotion in counts]
    columns.append(("all", [*shown.sum(axis=1), counts.to_numpy().sum()]))
    out.print()
    print_paged(
        out, "speaker", [*labels, "all"], [(name, [f"{n:,}" for n in cells]) for name, cells in columns], {len(labels)}
    )
    if len(counts) > MOST_SPEAKERS:
        out.print(
            f"{len(counts) - MOST_SPEAKERS:,} more speakers are not shown, but count in the last row.", style="dim"
        )
    out.print()


def _print_audit(out: Console, inspection: Inspection) -> None:
    clips = inspection.clips
    identical = [
        " = ".join(row.utterances)
        + ", with conflicting labels" * row.conflicting_labels
        + ", under two speakers" * row.two_speakers
        for row in inspection.identical.itertuples()
    ]
    speakers = defaultdict(list)
    for speaker, emotions in inspection.lacking.items():
        speakers[", ".join(emotions)].append(speaker)
    out.print("Audit", style="bold")
    out.print(f"Unusable or left out: {inspection.found - len(clips) or 'none'}")
    _print_list(
        out, "Clipped (three samples in a row at full scale)", clips["utterance"][clips["clipped"]].tolist(), ", "
    )
    _print_list(out, "Groups of copies of one recording", identical, "; ")
    _print_list(out, "Doubtful labels, which a run refuses", inspection.doubtful_labels, "\n")
    _print_list(
        out, "Gaps in speakers' emotions", [f"no {gap} from {', '.join(own)}" for gap, own in speakers.items()], "; "
    )


def _print_list(out: Console, title: str, items: list[str], separator: str) -> None:
    out.print(f"{title}: {f'{len(items):,}' if items else 'none'}", style="yellow" if items else "")
    if items:
        more = [f"and {len(items) - MOST_LISTED:,} more"] * (len(items) > MOST_LISTED)
        out.print(Padding(text(separator.join([*items[:MOST_LISTED], *more])), (0, 0, 0, 2), expand=False))
