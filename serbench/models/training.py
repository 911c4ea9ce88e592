"""Fitting one combination on all its data."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from serbench.benchmark.model import Benchmark, joined
from serbench.components.tuning import TunedModel
from serbench.errors import RunError, summary
from serbench.models.choosing import Combination
from serbench.models.file import model_bytes
from serbench.planning.grid import Fit
from serbench.planning.plan import plan_whole_fit
from serbench.running.fits import fit_task, stock_for
from serbench.running.record import versions
from serbench.session import Session
from serbench.work.executor import Crash
from serbench.work.fitting import Failure, FitTask
from serbench.work.tables import TableReader


@dataclass(frozen=True)
class TrainTask:
    """Returns the model file's bytes."""

    fitting: FitTask
    about: dict[str, Any]

    @property
    def weight(self) -> float:
        return 1

    def __call__(self) -> bytes:
        task = self.fitting
        try:
            model = task.fit(TableReader(task.store, task.tables), task.orders[0])
        except Failure as failure:
            raise RunError(failure.reason) from None
        try:
            return model_bytes(model, self.about | {"tuned": model.chosen if isinstance(model, TunedModel) else ""})
        except Exception as error:
            raise RunError(f"the model of {task.spec.name} cannot be saved without code: {summary(error)}") from None


def train_model(session: Session, benchmark: Benchmark, combination: Combination, record: dict[str, Any]) -> bytes:
    fit = plan_whole_fit(session, benchmark)
    for manifest in fit.train.side.pool.manifests:
        if record["corpora"].get(manifest.name, {}).get("fingerprint") != manifest.fingerprint:
            session.notices.note(f"{manifest.name} has changed since the run. The model is trained on it as it is now.")
    stock = stock_for(session, {fit: {}})
    stock.extract()
    if reason := stock.failure(fit.learner.views, fit.train.needed):
        raise RunError(reason)
    task = TrainTask(fit_task(session, stock, benchmark.seed, {fit: {}}), _about(session, benchmark, combination, fit))
    ((_, content),) = session.executor.run("Fitting", [task])
    if isinstance(content, Crash):
        raise RunError(f"{combination.entry[1]} {content.reason}")
    return bytes(content)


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
        "feature_names": joined(features),
        "features": [{own.spec.name: own.spec.options | own.component.pinned_options()} for own in features],
        "frames": any(view.frames for view in fit.learner.views),
        "classifier": combination.entry[1],
        "normalize": experiment.normalize,
        "uar_in_run": combination.uar,
        "data": str(benchmark.registry.data),
        "plugins": [path.name for path in benchmark.registry.setting.plugin_files],
        "versions": versions(session, "skops", "scikit-learn"),
    }
