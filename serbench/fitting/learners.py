"""From an entry of an experiment to a learner: checking that it suits its target and features, and probing it."""

from collections.abc import Sequence

from serbench.benchmark.experiment import Entry, Experiment
from serbench.benchmark.lists import joined
from serbench.components.base import defines, nested
from serbench.components.classifier import Classifier
from serbench.components.registry import Registry
from serbench.errors import InputError, blaming
from serbench.execution.session import Session
from serbench.features.probe import extractor_of, probed_width
from serbench.fitting.probe import ClassifierProbe, Shape
from serbench.planning.clips import LabelledClips
from serbench.planning.learners import Extractor, Learner
from serbench.tasks.task import Task
from serbench.tasks.values import TaskKind


def check_entry(registry: Registry, entry: Entry, task: Task) -> None:
    """Refuse a classifier that cannot learn the target, or is not fed what it needs."""
    classifier = entry.classifier
    with blaming(classifier.spec.name):
        can_learn = classifier.component.learns_task(task.kind)
    if not can_learn:
        able = sorted(name for name, cls in registry.classes[Classifier].items() if task.kind in cls.can_learn)  # type: ignore[attr-defined]
        raise InputError(f"{classifier.label} cannot learn {task.kind}. Choose from: {', '.join(able)}.")
    needs_frames = any(getattr(inner, "must_be_fed", "") == "frames" for inner in nested(classifier.component))
    if needs_frames and (reason := _why_no_frames(entry)):
        raise InputError(f"{classifier.label} needs frames, and cannot take {joined(entry.features)}, since {reason}.")


def learner_of(session: Session, experiment: Experiment, entry: Entry, clips: LabelledClips, seed: int) -> Learner:
    extractors = [extractor_of(session, features) for features in entry.features]
    if _gets_frames(session, entry):
        extractors.append(extractor_of(session, entry.features[0], frames=True))
    identity = session.identities.unprobed(entry.classifier)
    if not identity.is_built_in:
        shape = shape_of(session, extractors, clips.targets.names, clips.task.kind)
        identity = session.identities.of(entry.classifier, ClassifierProbe(shape))
    keep_scores = experiment.keep_scores or clips.task.scores_are_answers
    return Learner(identity, tuple(extractors), experiment.metric.name, seed, keep_scores)


def shape_of(session: Session, extractors: Sequence[Extractor], names: tuple[str, ...], task: TaskKind) -> Shape:
    width = sum(probed_width(session, extractor) for extractor in extractors if not extractor.frames)
    frame_width = sum(probed_width(session, extractor) for extractor in extractors if extractor.frames)
    return Shape(names, width, frame_width, task)


def _gets_frames(session: Session, entry: Entry) -> bool:
    name = entry.classifier.spec.name
    with blaming(name):
        if not entry.classifier.component.wants_frames():
            return False
    if reason := _why_no_frames(entry):
        session.notices.note(f"{name} models one vector per clip of {joined(entry.features)}, since {reason}.")
    return not reason


def _why_no_frames(entry: Entry) -> str | None:
    if len(entry.features) > 1:
        return "concatenated feature sets have no frames"
    return None if defines(entry.features[0].component, "extract_frames") else "it has no frames"
