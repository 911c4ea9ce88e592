"""Planning a whole system: what it is fed, and how the answers of one that needs no training are read."""

from difflib import get_close_matches

from serbench.benchmark.entries import Entry
from serbench.benchmark.experiment import Experiment
from serbench.components.answers import Interpreter, part_of
from serbench.components.base import defines
from serbench.components.configured import Configured
from serbench.components.corpus import Corpus
from serbench.components.system import System
from serbench.errors import InputError, blaming, some_of
from serbench.execution.session import Session
from serbench.features.probe import extractor_of
from serbench.planning.clips import LabelledClips
from serbench.planning.learners import Extractor, Feed
from serbench.spelling import corpus_key
from serbench.tasks.task import Task


def check_system(system: System, task: Task) -> None:
    if not any(defines(system, method) for method in ("predict", "fit", "look_up")):
        raise InputError("a system must define predict(samples), or fit(training, seed)")
    if not system.learns_task(task.kind):
        verb = "learn" if defines(system, "fit") else "predict"
        remedy = " If it can, list that in its `can_learn`." if not defines(system, "learns_task") else ""
        raise InputError(f"it cannot {verb} {task.kind}.{remedy}")
    if system.must_be_fed != "audio" and not part_of(system, f"{system.must_be_fed}_from"):
        raise InputError(f"it must be fed {system.must_be_fed}, and has no {system.must_be_fed}_from() to give them")


def check_trained_on(session: Session, entry: Entry, experiment: Experiment) -> None:
    """A slip in a corpus's name would leave its scores unmarked. Other names are fine: they are not tested here."""
    tested = {corpus_key(name): name for corpus in experiment.corpora for name in (corpus.spec.name, corpus.label)}
    known = {*tested, *map(corpus_key, session.registry.classes[Corpus])}
    for name in entry.trained_on:
        if corpus_key(name) not in known and (close := get_close_matches(corpus_key(name), tested, 1, 0.8)):
            raise InputError(f"{entry.name}: trained_on has '{name}'. Did you mean '{tested[close[0]]}'?")


def system_feed(session: Session, system: Configured[System]) -> Feed:
    component = system.component
    if not defines(component, "fit"):
        return Feed() if defines(component, "look_up") else Feed(frames=_part(session, system, "answers", frames=True))
    if component.must_be_fed == "audio":
        return Feed(audio=True)
    vectors = _part(session, system, "vectors_from", frames=False)
    return Feed((vectors,) if vectors else (), _part(session, system, "frames_from", frames=True))


def _part(session: Session, system: Configured[System], part: str, frames: bool) -> Extractor | None:
    features = session.identities.part(system, part)
    return extractor_of(session, features, frames) if features else None


def interpreter_of(session: Session, experiment: Experiment, entry: Entry, clips: LabelledClips) -> Interpreter:
    system, task = entry.learner.component, clips.task
    with blaming(entry.name):
        ranges = {manifest.name: manifest.about.ranges for manifest in clips.manifests}
        scales = task.scales_from(system.rating_range(), ranges)
        interpreter = Interpreter(task.kind, list(clips.targets.names), experiment.relabel, scales)
        if (keys := system.answer_names()) is not None:
            _check_keys(session, interpreter, list(keys), entry.name, clips)
    return interpreter


def _check_keys(session: Session, interpreter: Interpreter, keys: list[str], system: str, clips: LabelledClips) -> None:
    given = {interpreter.position(key) for key in keys}
    lacking = [name for position, name in enumerate(interpreter.names) if position not in given]
    if len(lacking) == len(interpreter.names) or (lacking and clips.task.needs_every_name):
        raise InputError(
            f"its labels ({some_of(keys, 8)}) lack {some_of(lacking, 8)}. Say what they stand for, as in"
            f" `labels: {{{keys[0]}: {lacking[0]}}}`."
        )
    unused = [key for key in keys if interpreter.position(key) is None]
    if lacking and unused:
        session.notices.note(
            f"on {clips.name}, {system} has no {', '.join(lacking)}, and its {some_of(unused, 8)} play no part. If any"
            " of those are the same, say so in `labels`."
        )
    elif lacking:
        session.notices.note(f"on {clips.name}, {system} has no {', '.join(lacking)}, which counts against it.")
