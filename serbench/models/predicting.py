"""Labelling recordings with a saved model."""

from collections.abc import Collection, Sequence
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.components.features import FeatureSet
from serbench.corpus.unlabelled import unlabelled_files
from serbench.errors import InputError, RunError, blaming
from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore
from serbench.features.probe import extractor_of
from serbench.features.reading import FeatureReader
from serbench.fitting.job import Failure, predictions
from serbench.models.file import ModelFile
from serbench.models.seal import refuse_if_changed
from serbench.planning.augmented import AugmentedCorpus, CorpusRows
from serbench.planning.learners import Extractor
from serbench.tasks.kinds import task_of
from serbench.tasks.stored import Predicted

FEWEST_TO_NORMALISE = 10


def predict_files(session: Session, file: ModelFile, paths: Sequence[Path], trust: Collection[str]) -> pd.DataFrame:
    """A row per recording: its `file`, and the columns that the model's task shows."""
    about, task = file.about, task_of(file.about["target"])
    with session.problems.gathering():
        extractors = _extractors(session, file)
    with session.problems.gathering():
        model = file.model(session.registry, trust)
    manifest = unlabelled_files(session, paths)
    is_normalised = about["normalize"] != "none"
    if is_normalised and len(manifest.spans) < FEWEST_TO_NORMALISE:
        session.problems.add(
            f"the model normalises by {about['normalize']}, over the recordings that it is given together. Give it at"
            f" least {FEWEST_TO_NORMALISE} of one {about['normalize']}, in a mix of emotions."
        )
    if about["plugins"] and not session.registry.environment.plugin_files:
        session.problems.advice = (
            f"Its run used the plugin files {', '.join(about['plugins'])}. Name them with --plugin."
        )
    session.problems.refuse_if_any()
    refuse_if_changed(session, file, extractors, model)
    _note_doubts(session, file)

    everything = CorpusRows(AugmentedCorpus.clean(manifest), np.arange(len(manifest.spans)))
    store = FeatureStore(session)
    store.need(extractors, [everything])
    store.extract()
    store.note_warnings()
    rows = store.usable(extractors, everything).rows
    groups = np.where(np.isin(everything.rows, rows), 0, -1) if is_normalised else None
    table = store.table(extractors, everything.corpus, groups)
    features = FeatureReader(session.store, {0: table}).features(((0, rows),))
    try:
        predicted = Predicted(*predictions(about["classifier"], model, features, task.kind, about["emotions"]))
    except Failure as failure:
        where = "" if failure.row is None else f" on {manifest.spans[rows[failure.row]]}"
        raise RunError(failure.reason + where) from None
    refuse_if_changed(session, file, extractors, model)  # a plugin may read a file only for real clips
    return pd.DataFrame({"file": manifest.clips["file"].to_numpy()[rows], **task.shown(about["emotions"], predicted)})


def _extractors(session: Session, file: ModelFile) -> list[Extractor]:
    extractors = []
    for written in file.about["features"]:
        features = session.registry.configure(FeatureSet, written)
        with blaming(features.spec.name):
            features.component.check()
            extractors.append(extractor_of(session, features))
    if not extractors:
        raise InputError(f"{file.path} is damaged: it names no features")
    if file.about["frames"]:
        extractors.append(extractor_of(session, extractors[0].configured, frames=True))
    return extractors


def _note_doubts(session: Session, file: ModelFile) -> None:
    if file.about["synthetic"]:
        session.notices.note("the model was trained on synthetic speech, so its labels say nothing about real speech.")
    if (normalize := file.about["normalize"]) != "none":
        session.notices.note(f"these recordings were normalised together, as one {normalize}.")
    for note in file.about.get("target_notes", ()):
        session.notices.note(note)
    installed = {library.name.lower(): library.version for library in metadata.distributions()}
    versions = file.about["versions"].items()
    if changed := [f"{name} {was}" for name, was in versions if installed.get(name.lower(), was) != was]:
        session.notices.note(f"the model was trained with other versions: {', '.join(changed)}.")
