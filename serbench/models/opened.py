"""A saved model that is ready to run: loaded, with its feature sets, and checked against what it was made from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib import metadata

import numpy as np
import pandas as pd

from serbench.components.features import FeatureSet
from serbench.components.learning import Model
from serbench.components.system import System
from serbench.components.training import Features
from serbench.errors import InputError, RunError, blaming
from serbench.execution.session import Session
from serbench.features.probe import extractor_of
from serbench.fitting.job import Failure, predictions
from serbench.fitting.systems import system_feed
from serbench.models.file import ModelFile
from serbench.models.seal import refuse_if_changed
from serbench.planning.learners import Feed
from serbench.tasks.kinds import task_of
from serbench.tasks.stored import Predicted

FEWEST_TO_NORMALISE = 10


@dataclass(frozen=True)
class OpenedModel:
    file: ModelFile
    feed: Feed
    model: Model

    @property
    def is_normalised(self) -> bool:
        return bool(self.file.about["normalize"] != "none")

    def check_enough(self, clips: int) -> None:
        if self.is_normalised and clips < FEWEST_TO_NORMALISE:
            normalize = self.file.about["normalize"]
            raise InputError(
                f"the model normalises by {normalize}, over the recordings that it is given together. Give it at"
                f" least {FEWEST_TO_NORMALISE} of one {normalize}, in a mix of emotions."
            )

    def table(
        self, features: Features, places: dict[str, Sequence[object] | np.ndarray], name_of: Callable[[int], str]
    ) -> pd.DataFrame:
        """A row per clip: the columns of its place, and then those that the model's task shows."""
        about, task = self.file.about, task_of(self.file.about["target"])
        try:
            predicted = Predicted(*predictions(about["system"], self.model, features, task.kind, about["emotions"]))
        except Failure as failure:
            raise RunError(failure.reason + ("" if failure.row is None else f" on {name_of(failure.row)}")) from None
        return pd.DataFrame({**places, **task.shown(about["emotions"], predicted)})


def open_model(session: Session, file: ModelFile, trust: Collection[str]) -> OpenedModel:
    """Raises `InputError`, with any problems that the session had already."""
    with session.problems.gathering():
        feed = _feed(session, file)
    with session.problems.gathering():
        model = file.model(session.registry, trust)
    if (plugins := file.about["plugins"]) and not session.registry.environment.plugin_files:
        session.problems.advice = f"Its run used the plugin files {', '.join(plugins)}. Name them with --plugin."
    session.problems.refuse_if_any()
    refuse_if_changed(session, file, feed.extractors, model)
    _note_doubts(session, file)
    return OpenedModel(file, feed, model)


def _feed(session: Session, file: ModelFile) -> Feed:
    about = file.about
    if about["audio"]:
        return Feed(audio=True)
    if about["whole_system"]:
        system = session.registry.configure(System, about["whole_system"])
        with blaming(system.spec.name):
            system.component.check()
        return system_feed(session, system)
    vectors = []
    for written in about["features"]:
        features = session.registry.configure(FeatureSet, written)
        with blaming(features.spec.name):
            features.component.check()
            vectors.append(extractor_of(session, features))
    if not vectors:
        raise InputError(f"{file.path} is damaged: it names no features")
    return Feed(tuple(vectors), extractor_of(session, vectors[0].configured, frames=True) if about["frames"] else None)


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
