"""Fitting one combination on all its data."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from serbench.benchmark.model import Benchmark, joined
from serbench.components.tuning import TunedModel
from serbench.errors import RunError, summary
from serbench.ingredients import changed, gathered, have_changed
from serbench.models.choosing import Combination
from serbench.models.file import described, model_bytes
from serbench.models.seal import if_repeated, seal
from serbench.planning.grid import Fit
from serbench.planning.plan import plan_whole_fit
from serbench.running.fits import fit_task, stock_for
from serbench.running.record import fit_ingredients, versions
from serbench.running.rejections import rejected_clips
from serbench.session import Session
from serbench.work.executor import Crash
from serbench.work.fitting import Failure, FitTask
from serbench.work.probing import Answer, Shape, ask_model
from serbench.work.tables import TableReader


class Trained(NamedTuple):
    """`answer` is the model's own to the probe, if its classifier is a plugin and it gives the same one twice."""

    content: bytes
    tuned: str
    answer: Answer


@dataclass(frozen=True)
class TrainTask:
    fitting: FitTask
    shape: Shape | None

    @property
    def weight(self) -> float:
        return 1

    def __call__(self) -> Trained:
        task = self.fitting
        try:
            model = task.fit(TableReader(task.store, task.tables), task.orders[0])
        except Failure as failure:
            raise RunError(failure.reason) from None
        try:
            content = model_bytes(model)
        except Exception as error:
            raise RunError(f"the model of {task.spec.name} cannot be saved without code: {summary(error)}") from None
        answer = if_repeated(ask_model(model, self.shape), ask_model(model, self.shape)) if self.shape else []
        task.inputs.save(task.store)
        return Trained(content, model.chosen if isinstance(model, TunedModel) else "", answer)


def train_model(session: Session, benchmark: Benchmark, combination: Combination, record: dict[str, Any]) -> bytes:
    fit = plan_whole_fit(session, benchmark, {})
    stock = stock_for(session, {fit: {}})
    stock.extract()
    if rejected := rejected_clips(session, stock, [(combination.experiment, fit)]):
        fit = plan_whole_fit(session, benchmark, rejected)
        stock = stock_for(session, {fit: {}})
        stock.extract()
    stock.note_warnings()
    if reason := stock.failure(fit.learner.views, fit.train.needed):
        raise RunError(reason)
    shape = None
    if not fit.learner.identity.is_built_in:
        frames = any(view.frames for view in fit.learner.views)
        shape = session.identities.shape(benchmark.experiments[0].features[0], frames, fit.targets.emotions)
    task = TrainTask(fit_task(session, stock, benchmark.seed, {fit: {}}), shape)
    ((_, trained),) = session.executor.run("Fitting", [task])
    if isinstance(trained, Crash):
        raise RunError(f"{combination.entry[1]} {trained.reason}")
    about = _about(session, benchmark, combination, fit) | {"tuned": trained.tuned}
    about |= seal(session, benchmark.registry, fit.learner, shape, trained.answer)
    if doubt := _why_unscored(session, fit, record):
        session.notices.note(
            f"{doubt} The model is trained on things as they are now, so the run's score is not its own."
        )
        about |= {"uar_in_run": None, "score_in_run": None}
    return described(trained.content, about)


def _why_unscored(session: Session, fit: Fit, record: dict[str, Any]) -> str | None:
    """Why this is not the model that the run scored, or may not be."""
    corpora = [
        manifest.name
        for manifest in fit.train.side.pool.manifests
        if record["corpora"].get(manifest.name, {}).get("fingerprint") != manifest.fingerprint
    ]
    now = gathered(fit_ingredients(session, [fit]))
    if names := corpora or changed(record["ingredients"] or {}, now):
        return f"{have_changed(names)} since the run."
    if record["ingredients"] is None and now:
        return f"the run's format does not record {next(iter(now))}, which may have changed."
    return None


def _about(session: Session, benchmark: Benchmark, combination: Combination, fit: Fit) -> dict[str, Any]:
    (experiment,), manifests = benchmark.experiments, fit.train.side.pool.manifests
    features = experiment.features[0]
    return {
        "trained": datetime.now().astimezone().isoformat(timespec="seconds"),
        "experiment": experiment.name,
        "corpora": {manifest.name: manifest.fingerprint for manifest in manifests},
        "synthetic": any(manifest.about.synthetic for manifest in manifests),
        "clips": len(fit.train.side.rows),
        "emotions": fit.targets.emotions,
        "train": joined(experiment.train[0]),
        "feature_names": combination.entry[0],
        "features": [{own.spec.name: own.spec.options | own.component.pinned_options()} for own in features],
        "defaults": benchmark.registry.defaults_in_use,
        "frames": any(view.frames for view in fit.learner.views),
        "classifier": combination.entry[1],
        "normalize": experiment.normalize,
        "metric": combination.metric.name,
        "score_in_run": combination.score,
        "uar_in_run": combination.uar,
        "data": str(benchmark.registry.data),
        "plugins": [path.name for path in benchmark.registry.setting.plugin_files],
        "versions": versions(session, "skops", "scikit-learn"),
    }
