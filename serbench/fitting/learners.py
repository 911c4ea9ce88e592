"""From an entry of an experiment to a learner: checking that it suits its target and features, and probing it."""

from collections.abc import Mapping

from serbench.benchmark.entries import Entry
from serbench.benchmark.experiment import Experiment
from serbench.benchmark.lists import joined
from serbench.components.base import defines, nested
from serbench.components.classifier import Classifier
from serbench.components.registry import Registry
from serbench.errors import InputError, blaming
from serbench.execution.session import Session
from serbench.features.costs import width_of
from serbench.features.probe import extractor_of
from serbench.fitting.imported import AnswersByClip, Level, for_clips
from serbench.fitting.probe import LearnerProbe, Shape
from serbench.fitting.systems import check_system, interpreter_of, system_feed
from serbench.planning.clips import LabelledClips
from serbench.planning.learners import Extractor, Feed, Learner
from serbench.tasks.task import Task
from serbench.tasks.values import TaskKind


def check_entry(registry: Registry, entry: Entry, task: Task) -> None:
    """Refuse a learner that cannot learn the target, or is not fed what it needs."""
    learner = entry.learner
    with blaming(learner.spec.name):
        if not entry.features:
            check_system(learner.component, task)
            return
        can_learn = learner.component.learns_task(task.kind)
    if not can_learn:
        classes = registry.classes[Classifier].items()
        able = sorted(name for name, cls in classes if issubclass(cls, Classifier) and task.kind in cls.can_learn)
        raise InputError(f"{learner.label} cannot learn {task.kind}. Choose from: {', '.join(able)}.")
    needs = {getattr(inner, "must_be_fed", "") for inner in nested(learner.component)}
    if "audio" in needs:
        raise InputError(f"{learner.label} needs audio, which a classifier is never fed. Make it a serbench.System.")
    if "frames" in needs and (reason := _why_no_frames(entry)):
        raise InputError(f"{learner.label} needs frames, and cannot take {joined(entry.features)}, since {reason}.")


def learner_of(
    session: Session,
    experiment: Experiment,
    entry: Entry,
    clips: LabelledClips,
    seed: int,
    answers: Mapping[Level, AnswersByClip] | None = None,
) -> Learner:
    """`answers` are those of an entry that imports them."""
    feed = _classifier_feed(session, entry) if entry.features else system_feed(session, entry.learner)
    if not entry.features and experiment.normalize != "none":
        session.notices.note(f"{experiment.name}: `normalize` acts on features, and so not on {entry.name}.")
    identity = session.identities.unprobed(entry.learner)
    interpreter = interpreter_of(session, experiment, entry, clips) if entry.is_untrained else None
    imported = None
    if interpreter and answers is not None:
        with blaming(entry.name):
            imported = {level: for_clips(by_clip, clips, interpreter) for level, by_clip in answers.items()}
    if not identity.is_built_in and not entry.is_untrained:
        shape = shape_of(session, feed, clips.targets.names, clips.task.kind)
        identity = session.identities.of(entry.learner, LearnerProbe(shape))
    keep_scores = experiment.keep_scores or clips.task.scores_are_answers
    return Learner(identity, feed, experiment.metric.name, seed, keep_scores, interpreter, imported)


def shape_of(session: Session, feed: Feed, names: tuple[str, ...], task: TaskKind) -> Shape:
    width = sum(width_of(session, extractor) for extractor in feed.vectors)
    frame_width = width_of(session, feed.frames) if feed.frames else 0
    return Shape(names, width, frame_width, task, feed.audio)


def _classifier_feed(session: Session, entry: Entry) -> Feed:
    vectors = tuple(extractor_of(session, features) for features in entry.features)
    return Feed(vectors, _frames(session, entry))


def _frames(session: Session, entry: Entry) -> Extractor | None:
    name, classifier = entry.learner.spec.name, entry.learner.component
    with blaming(name):
        if not classifier.wants_frames():
            return None
        reason = _why_no_frames(entry)
        if not reason and not classifier.wants_frames_of(entry.features[0].component):
            reason = "its frames do not suit it"
    if reason:
        session.notices.note(f"{name} models one vector per clip of {joined(entry.features)}, since {reason}.")
        return None
    return extractor_of(session, entry.features[0], frames=True)


def _why_no_frames(entry: Entry) -> str | None:
    if len(entry.features) > 1:
        return "concatenated feature sets have no frames"
    return None if defines(entry.features[0].component, "extract_frames") else "it has no frames"
