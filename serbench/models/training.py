"""Fitting one combination on all its data."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from serbench.benchmark.definition import Benchmark
from serbench.errors import InputError, RunError, summary
from serbench.execution.executor import Crash
from serbench.execution.ingredients import changed, gathered, have_changed
from serbench.execution.probing import Answer
from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore
from serbench.features.reading import FeatureReader
from serbench.fitting.archive import model_bytes
from serbench.fitting.job import Failure, FitJob, chosen_by
from serbench.fitting.learners import shape_of
from serbench.fitting.pending import features_for, fit_job, uses_gpu
from serbench.fitting.probe import Shape, ask_model
from serbench.models.choosing import Combination
from serbench.models.file import described
from serbench.models.seal import if_repeated, seal
from serbench.models.windows import default_windows
from serbench.planning.grid import Fit
from serbench.studies.prepare import prepare_whole_fit
from serbench.studies.record import fit_ingredients, target_ingredients, versions
from serbench.studies.rejections import rejected_clips


class Trained(NamedTuple):
    """`answer` is the model's own to the probe, if its classifier is a plugin and it gives the same one twice."""

    content: bytes
    tuned: str
    answer: Answer


@dataclass(frozen=True)
class TrainJob:
    fitting: FitJob
    shape: Shape | None

    @property
    def weight(self) -> float:
        return 1

    def status(self) -> str:
        return self.fitting.status()

    def __call__(self) -> Trained:
        job = self.fitting
        try:
            model = job.fit(FeatureReader(job.store, job.tables), job.folds[0])
        except Failure as failure:
            raise RunError(failure.reason) from None
        try:
            content = model_bytes(model)
        except Exception as error:
            raise RunError(f"the model of {job.spec.name} cannot be saved without code: {summary(error)}") from None
        answer = if_repeated(ask_model(model, self.shape), ask_model(model, self.shape)) if self.shape else []
        job.inputs.save(job.store)
        return Trained(content, chosen_by(model), answer)


def train_model(session: Session, benchmark: Benchmark, combination: Combination, record: dict[str, Any]) -> bytes:
    fit, features = _extracted(session, benchmark, combination.experiment)
    shape = None
    if not fit.learner.identity.is_built_in and not fit.learner.interpreter:
        shape = shape_of(session, fit.learner.feed, fit.names, fit.fold.train.clips.task.kind)
    job = TrainJob(fit_job(session, features, {fit: {}}), shape)
    ((_, trained),) = session.executor.run("Fitting", [job], alone=uses_gpu(fit.learner))
    if isinstance(trained, Crash):
        raise RunError(f"{combination.entry.system} {trained.reason}")
    scores: dict[str, float | None] = {
        "score_in_run": combination.score(combination.metric),
        f"{combination.usual_metric.name}_in_run": combination.score(combination.usual_metric),
    }
    if doubt := _why_unscored(session, fit, record):
        session.notices.note(
            f"{doubt} The model is trained on things as they are now, so the run's score is not its own."
        )
        scores = dict.fromkeys(scores)
    about = _about(session, benchmark, combination, fit) | scores | {"tuned": trained.tuned}
    return described(trained.content, about | seal(session, fit.learner, shape, trained.answer))


def _extracted(session: Session, benchmark: Benchmark, experiment: str) -> tuple[Fit, FeatureStore]:
    fit = prepare_whole_fit(session, benchmark, {})
    if any(extractor.identity.contents.has_objects for extractor in fit.learner.extractors):
        raise InputError(
            "a saved model has to make its features again, and so cannot get them from an object in a Python program."
            " Put its class in a plugin file, and run the benchmark with that."
        )
    features = features_for(session, {fit: {}})
    features.extract()
    if rejected := rejected_clips(session, features, [(experiment, fit)]):
        fit = prepare_whole_fit(session, benchmark, rejected)
        features = features_for(session, {fit: {}})
        features.extract()
    features.note_warnings()
    if fit.train and (reason := features.failure(fit.learner.extractors, fit.train.needed)):
        raise RunError(reason)
    return fit, features


def _why_unscored(session: Session, fit: Fit, record: dict[str, Any]) -> str | None:
    """Why this is not the model that the run scored, or may not be."""
    clips = fit.fold.train.clips
    corpora = [
        manifest.name
        for manifest in clips.manifests
        if record["corpora"].get(manifest.name, {}).get("fingerprint") != manifest.fingerprint
    ]
    targets = changed(record["targets"], gathered(target_ingredients(clips)))
    now = gathered(fit_ingredients(session, [fit]))
    if names := corpora or targets or changed(record["ingredients"] or {}, now):
        return f"{have_changed(names)} since the run."
    if record["ingredients"] is None and now:
        return f"the run's format does not record {next(iter(now))}, which may have changed."
    return None


def _about(session: Session, benchmark: Benchmark, combination: Combination, fit: Fit) -> dict[str, Any]:
    (experiment,), clips = benchmark.experiments, fit.fold.train.clips
    (entry,), feed = experiment.entries, fit.learner.feed
    return {
        "trained": datetime.now().astimezone().isoformat(timespec="seconds"),
        "experiment": experiment.name,
        "corpora": {manifest.name: manifest.fingerprint for manifest in clips.manifests},
        "synthetic": fit.train is not None and any(manifest.about.synthetic for manifest in clips.manifests),
        "clips": len(clips),
        "target": experiment.target.written,
        "target_notes": clips.task.scale_notes(len(clips.manifests)),
        "emotions": fit.names,
        "train": combination.entry.train,
        "system": combination.entry.system,
        "feature_names": combination.entry.features,
        "features": [features.written for features in entry.features],
        "whole_system": None if entry.features else entry.learner.written,
        "defaults": session.registry.defaults_in_use,
        "frames": feed.frames is not None,
        "audio": feed.audio,
        **default_windows(clips.table["seconds"].to_numpy()),
        "classifier": combination.entry.classifier,
        "normalize": experiment.normalize if entry.features else "none",
        "metric": combination.metric.name,
        "data": str(benchmark.data),
        "plugins": [path.name for path in benchmark.plugins],
        "versions": versions(session, "skops", "scikit-learn"),
    }
