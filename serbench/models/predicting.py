"""Labelling recordings with a saved model."""

from collections.abc import Collection, Sequence
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.components.features import FeatureSet
from serbench.corpus.loose import loose_files
from serbench.errors import InputError, RunError, blaming
from serbench.models.file import ModelFile
from serbench.models.seal import refuse_if_changed
from serbench.planning.copies import CopyPlanner, Stretch
from serbench.planning.grid import View
from serbench.registry import Registry
from serbench.results.columns import score_column
from serbench.running.features import FeatureStock
from serbench.session import Session
from serbench.work.fitting import Failure, predictions
from serbench.work.tables import TableReader

FEWEST_TO_NORMALISE = 10


def predict_files(
    session: Session, registry: Registry, file: ModelFile, paths: Sequence[Path], trust: Collection[str]
) -> pd.DataFrame:
    """A row per recording: its `file`, the `predicted` emotion and a score for each."""
    about = file.about
    with session.problems.gathering():
        views = _views(session, registry, file)
    with session.problems.gathering():
        model = file.model(registry, trust)
    manifest = loose_files(session, paths)
    normalised = about["normalize"] != "none"
    if normalised and len(manifest.spans) < FEWEST_TO_NORMALISE:
        session.problems.add(
            f"the model normalises by {about['normalize']}, over the recordings that it is given together. Give it at"
            f" least {FEWEST_TO_NORMALISE} of one {about['normalize']}, in a mix of emotions."
        )
    if about["plugins"] and not registry.setting.plugin_files:
        session.problems.advice = (
            f"Its run used the plugin files {', '.join(about['plugins'])}. Name them with --plugin."
        )
    session.problems.refuse_if_any()
    refuse_if_changed(session, registry, file, views, model)
    _note_doubts(session, file)

    rows = np.arange(len(manifest.spans))
    stretch = Stretch(CopyPlanner(session, seed=0).copies(manifest, (), "test"), rows)
    stock = FeatureStock(session)
    stock.need(views, [stretch])
    stock.extract()
    stock.note_warnings()
    rows = stock.usable(views, stretch).rows
    groups = np.where(np.isin(stretch.rows, rows), 0, -1) if normalised else None
    table = stock.table(views, stretch.copies, groups)
    features = TableReader(session.store, {0: table}).features(((0, rows),))
    try:
        predicted, scores = predictions(about["classifier"], model, features, about["emotions"])
    except Failure as failure:
        raise RunError(
            failure.reason + ("" if failure.row is None else f" on {manifest.spans[rows[failure.row]]}")
        ) from None
    refuse_if_changed(session, registry, file, views, model)  # a plugin may read a file only for real clips
    labelled = pd.DataFrame(scores, columns=[score_column(emotion) for emotion in about["emotions"]])
    labelled.insert(0, "predicted", np.array(about["emotions"])[predicted])
    labelled.insert(0, "file", manifest.clips["file"].to_numpy()[rows])
    return labelled


def _views(session: Session, registry: Registry, file: ModelFile) -> list[View]:
    views = []
    for written in file.about["features"]:
        choice = registry.choose(FeatureSet, written)
        with blaming(choice.spec.name):
            choice.component.check()
            views.append(View.of(session.identities, choice))
    if not views:
        raise InputError(f"{file.path} is damaged: it names no features")
    return views + [View.of(session.identities, views[0].features, frames=True)] * bool(file.about["frames"])


def _note_doubts(session: Session, file: ModelFile) -> None:
    if file.about["synthetic"]:
        session.notices.note("the model was trained on synthetic speech, so its labels say nothing about real speech.")
    if (normalize := file.about["normalize"]) != "none":
        session.notices.note(f"these recordings were normalised together, as one {normalize}.")
    installed = {own.name.lower(): own.version for own in metadata.distributions()}
    if changed := [
        f"{name} {was}" for name, was in file.about["versions"].items() if installed.get(name.lower(), was) != was
    ]:
        session.notices.note(f"the model was trained with other versions: {', '.join(changed)}.")
