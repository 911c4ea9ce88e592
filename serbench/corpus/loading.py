"""From a loader's clips to a manifest: decoded, checked, and with one spelling of each label."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from serbench.audio.spans import Span
from serbench.components.corpus import Clip, Corpus
from serbench.corpus.checks import check_audio
from serbench.corpus.facts import Facts, clip_facts
from serbench.corpus.files import format_rank, relative
from serbench.corpus.manifest import COLUMNS, Manifest
from serbench.corpus.scanning import Scan, scan
from serbench.emotions import canonical_emotion
from serbench.errors import blaming, some_of
from serbench.execution.session import Session
from serbench.spelling import is_missing, spelt_alike

MOST_NAMED = 10


class _Checked(NamedTuple):
    utterance: str
    clip: Clip
    span: Span
    facts: Facts


def load_manifest(session: Session, name: str, corpus: Corpus) -> Manifest:
    """Scan, decode and check. Unusable recordings go to the session's problems, or are left out and listed."""
    found = scan(session, name, corpus)
    usable = sorted(_usable(session, name, found), key=lambda checked: checked.utterance)
    clips = [checked.clip for checked in usable]
    rows = [
        (name, utterance, _speaker(clip), _emotion(clip), clip.labels.sex or "", clip.labels.age,
         relative(span.file, found.root), span.start, span.end,
         facts.seconds, facts.rate, facts.channels, facts.clipped, facts.rms_db, facts.audio)
        for utterance, clip, span, facts in usable
    ]  # fmt: skip
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype({"end": float})
    table = pd.concat([table, _extra_columns(clips)], axis=1).assign(age=pd.to_numeric(table["age"], errors="coerce"))
    if usable:
        table = table.assign(emotion=_one_case(table["emotion"]), speaker=_one_case(table["speaker"]))
        table["sex"] = _one_sex(session, name, table)
        _refuse_two_spellings(session, name, table)
    with blaming(name):
        populations = [_population(corpus, clip) for clip in clips]
        about = replace(corpus.about, ranges=dict(corpus.rating_ranges()))
    return Manifest(
        name,
        about,
        table,
        spans=[checked.span for checked in usable],
        found=found.found,
        sketches=[checked.facts.sketch for checked in usable],
        populations=populations,
        no_emotion={utterance: clip.labels.no_emotion for utterance, clip, _, _ in usable if not _emotion(clip)},
        disputed=_disputed(found),
        loader=session.registry.name_of(corpus),
    )


def _extra_columns(clips: list[Clip]) -> pd.DataFrame:
    """The loader's own. One that has the name of the engine's gets an underscore after it."""
    extra = pd.DataFrame([clip.labels.extra for clip in clips], index=range(len(clips)))
    for column in set(extra) & {*COLUMNS, "member"}:
        renamed = column
        while renamed in extra:
            renamed += "_"
        extra = extra.rename(columns={column: renamed})
    return extra.astype({column: "string" for column in extra if extra[column].dtype == object})


def _disputed(found: Scan) -> dict[str, str]:
    """As in a table with a row per rater, whose first rows must not pass for the ratings."""
    disputed: dict[str, str] = {}
    for utterance, (first, *others) in found.copies.items():
        for other in others:
            columns = [name for name, value in other.labels.extra.items() if first.labels.extra.get(name) != value]
            disputed |= dict.fromkeys(columns, utterance)
    return disputed


def _population(corpus: Corpus, clip: Clip) -> str | None:
    population = corpus.population(clip.labels)
    return None if population is None else f"{type(corpus).__module__}.{type(corpus).__qualname__} {population}"


def _usable(session: Session, name: str, found: Scan) -> Iterator[_Checked]:
    """One sound file for each utterance. Of several, the lossless ones are preferred, and they must agree."""
    candidates = [(utterance, clip) for utterance, clips in found.copies.items() for clip in _best_format(clips)]
    spans = [Span(str(clip.path), clip.start, clip.end, clip.channel) for _, clip in candidates]
    all_facts = check_audio(session, clip_facts, name, found.root, spans)
    has_emotions = any(_emotion(clip) for _, clip in candidates)
    first: _Checked | None = None
    for (utterance, clip), span, facts in zip(candidates, spans, all_facts, strict=True):
        if facts.problem and has_emotions and not _emotion(clip):  # a row that nobody labelled holds no run up
            session.notices.leave_out(name, utterance, f"{clip.labels.no_emotion}, and {facts.problem}")
        elif facts.problem:
            session.bad_audio(name, relative(str(span), found.root), str(span), facts.problem)
        elif first is None or first.utterance != utterance:
            first = _Checked(utterance, clip, span, facts)
            yield first
        elif difference := _difference(clip, facts, first):
            both = " and ".join(dict.fromkeys(relative(str(place), found.root) for place in (first.span, span)))
            session.problems.add(f"{name}: the utterance '{utterance}' has {difference}, in {both}. Remove one.")


def _best_format(copies: list[Clip]) -> list[Clip]:
    """Of those that have an emotion, if any has."""
    if len(copies) == 1:
        return copies
    copies = [clip for clip in copies if _emotion(clip)] or copies
    best = min(format_rank(clip.path) for clip in copies)
    return [clip for clip in copies if format_rank(clip.path) == best]


def _difference(clip: Clip, facts: Facts, first: _Checked) -> str:
    for label_of in (_speaker, _emotion):
        if label_of(clip).casefold() != label_of(first.clip).casefold():
            return f"two labels, '{label_of(first.clip)}' and '{label_of(clip)}'"
    if facts.audio != first.facts.audio:
        return "two different recordings"
    return ""


def _speaker(clip: Clip) -> str:
    """Clips of an unknown speaker must not pass for one more person."""
    speaker = str(clip.labels.speaker).strip()
    return "" if is_missing(speaker) or speaker.casefold() == "none" else speaker


def _emotion(clip: Clip) -> str:
    emotion = str(clip.labels.emotion)
    return "" if is_missing(emotion) else canonical_emotion(emotion)


def _one_case(labels: pd.Series) -> pd.Series:
    """`Anna` and `anna` in one corpus are one label, spelt in the commoner way."""
    usual: dict[str, str] = {}
    uses = labels.value_counts().to_dict()
    for label in sorted(uses, key=lambda label: (uses[label], label)):
        usual[label.casefold()] = label
    return labels.map({label: usual[label.casefold()] for label in labels.unique()})


def _one_sex(session: Session, name: str, clips: pd.DataFrame) -> list[str]:
    """A speaker's sex need only be given once, and cannot be given two ways."""
    told = clips.loc[(clips["speaker"] != "") & (clips["sex"] != ""), ["speaker", "sex"]].drop_duplicates()
    for speaker, sexes in told[told.duplicated("speaker", keep=False)].groupby("speaker")["sex"]:
        session.problems.add(
            f"{name}: speaker {speaker} is both {' and '.join(sexes)}. Correct the sex, or the speaker."
        )
    known = dict(told.to_numpy().tolist())
    return [
        known.get(speaker, sex) for speaker, sex in zip(clips["speaker"].tolist(), clips["sex"].tolist(), strict=True)
    ]


def _refuse_two_spellings(session: Session, name: str, clips: pd.DataFrame) -> None:
    """`03` and `3` would be on both sides of a fold, unless their sexes show that they are two people."""
    sex = dict(zip(clips["speaker"].tolist(), clips["sex"].tolist(), strict=True))
    alike = spelt_alike(sex.keys() - {""})
    groups = [group for group in alike if len({sex[speaker] for speaker in group} - {""}) < len(group)]
    if groups:
        listed = some_of([" and ".join(f"'{speaker}'" for speaker in group) for group in groups], MOST_NAMED, "; ")
        session.problems.add(
            f"{name}: these speakers look like one person spelt in two ways: {listed}. Write each person's"
            " id in one way (a spreadsheet drops leading zeros), or give different people plainly different ids."
        )
