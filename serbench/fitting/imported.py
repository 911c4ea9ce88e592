"""Predictions that were made elsewhere, matched to an experiment's clips and conditions."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
import pandas as pd

from serbench.benchmark.entries import Entry
from serbench.benchmark.experiment import Experiment
from serbench.components.answers import Answer, Interpreter
from serbench.components.system import Imported
from serbench.corpus.manifest import Manifest
from serbench.emotions import is_known_emotion, spellings_of
from serbench.errors import InputError, blaming, some_of, unknown
from serbench.execution.session import Session
from serbench.planning.clips import LabelledClips
from serbench.planning.learners import ImportedAnswers
from serbench.tasks.stored import Predicted
from serbench.tasks.values import BadPrediction

CLIP_COLUMNS = ["corpus", "utterance", "file", "start", "end"]

Level = tuple[str, float | None]
"""A test condition, and its SNR."""

AnswersByClip = dict[tuple[str, str], Answer]
"""By corpus and utterance."""


def imported_answers(
    session: Session, experiment: Experiment, entry: Entry, manifests: Sequence[Manifest]
) -> dict[Level, AnswersByClip]:
    """`manifests` are those of all the experiment's corpora."""
    known = _known_clips(session, manifests)
    with blaming(entry.name):
        names = list(zip(known["corpus"], known["utterance"], strict=True))
        by_level: dict[Level, AnswersByClip] = defaultdict(dict)
        for imported in entry.learner.component.look_up(known.copy()):
            if level := _level(session, experiment, entry.name, imported):
                by_level[level][names[imported.row]] = imported.answer
        if not by_level:
            tests = ", ".join(condition.label for condition in experiment.test)
            raise InputError(f"it has no prediction for the test conditions ({tests}). Name one in a column `test`.")
    return by_level


def _known_clips(session: Session, manifests: Sequence[Manifest]) -> pd.DataFrame:
    """With those that were left out, since whoever made the answers may have kept them."""
    corpora = {manifest.name for manifest in manifests}
    usable = pd.concat([manifest.clips[CLIP_COLUMNS] for manifest in manifests], ignore_index=True)
    names = set(zip(usable["corpus"], usable["utterance"], strict=True))
    left_out = dict.fromkeys((each.corpus, each.item) for each in session.notices.left_out if each.corpus in corpora)
    rows = [(corpus, item, item, 0.0, np.nan) for corpus, item in left_out if item and (corpus, item) not in names]
    return pd.concat([usable, pd.DataFrame(rows, columns=CLIP_COLUMNS)], ignore_index=True) if rows else usable


def _level(session: Session, experiment: Experiment, system: str, imported: Imported) -> Level | None:
    """None if the experiment does not test in that condition."""
    conditions = {condition.label: condition for condition in experiment.test}
    if imported.test not in conditions:
        fault = unknown("test condition", imported.test, conditions)
        session.notices.note(f"{experiment.name}: some predictions of {system} play no part: {fault}")
        return None
    levels = list(conditions[imported.test].chains_by_level)
    if imported.snr_db in levels:
        return imported.test, imported.snr_db
    if imported.snr_db is None and len(levels) == 1:
        return imported.test, levels[0]
    listed = ", ".join(f"{level:g}" for level in levels if level is not None) or "none"
    raise InputError(f"its predictions for {imported.test} need one of that condition's levels in `snr_db`: {listed}")


def for_clips(answers: AnswersByClip, clips: LabelledClips, interpreter: Interpreter) -> ImportedAnswers:
    names = list(zip(clips.table["corpus"], clips.table["utterance"], strict=True))
    given = np.array([name in answers for name in names])
    predicted = Predicted(np.zeros(len(names), np.int32), np.zeros((len(names), len(interpreter.names)), np.float32))
    assert predicted.scores is not None
    if not given.any():
        return ImportedAnswers(predicted, given)
    found = [answers[name] for name in names if name in answers]
    keys = list(dict.fromkeys(key for answer in found for key in answer))
    if all(interpreter.position(key) is None for key in keys):
        raise InputError(
            f"it predicts {some_of(keys, 8)}, and none of {some_of(interpreter.names, 8)}. Say what its labels stand"
            " for, in `labels`."
        )
    try:
        prediction = interpreter.prediction(found)
        predicted.labels[given], predicted.scores[given] = clips.task.checked(prediction, interpreter.names, len(found))
    except BadPrediction as bad:
        raise InputError(f"it {bad.reason} for {names[np.flatnonzero(given)[bad.row or 0]][1]}") from None
    _refuse_slips(
        [answer for answer, label in zip(found, predicted.labels[given], strict=True) if label < 0], interpreter
    )
    return ImportedAnswers(predicted, given)


def _refuse_slips(unplaced: list[Answer], interpreter: Interpreter) -> None:
    """An answer outside the experiment's classes counts as wrong, unless it looks like one of them misspelt."""
    for key in {key for answer in unplaced for key in answer if not is_known_emotion(key)}:
        spellings = {spelling.casefold(): name for name in interpreter.names for spelling in spellings_of(name)}
        if close := get_close_matches(key.casefold(), spellings, 1, 0.8):
            raise InputError(
                f"it predicts '{key}'. If that is {spellings[close[0]]}, correct it or say so in `labels`."
            )
