"""run.json: what was run, on what, and with which versions."""

import platform
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from importlib.metadata import version
from typing import Any

from serbench.benchmark.model import Benchmark, Condition, Experiment
from serbench.cache.digests import digest
from serbench.components.base import Component, defines
from serbench.components.features import FeatureSet
from serbench.corpus.manifest import Manifest
from serbench.ingredients import Ingredient, answer_of, files_of, gathered
from serbench.planning.grid import Fit
from serbench.planning.plan import Plan
from serbench.registry import Choice, Registry
from serbench.results.columns import FORMAT_VERSION
from serbench.session import Session


def run_record(session: Session, plan: Plan, started: datetime) -> dict[str, Any]:
    ran = replace(plan.benchmark, experiments=tuple(dict.fromkeys(trial.experiment for trial in plan.trials)))
    return {
        "format_version": FORMAT_VERSION,
        "started": started.isoformat(timespec="seconds"),
        "benchmark": _benchmark(ran),
        "versions": versions(session, "pandas", "pyarrow"),
        "corpora": {manifest.name: _corpus(manifest) for manifest in plan.manifests},
        "citations": _citations(ran),
        "ingredients": gathered(fit_ingredients(session, plan.fits)),
        "untrained": [found for trial in plan.trials for found in trial.untrained],
        **session.notices.as_record(),
    }


def fit_ingredients(session: Session, fits: Sequence[Fit]) -> Iterator[Ingredient]:
    """All that these fits were made from, beside their corpora."""
    copies = {stretch.copies for fit in fits for stretch in fit.train.stretches}
    learners = {fit.learner for fit in fits}
    identities = {learner.identity for learner in learners}
    identities.update(view.identity for learner in learners for view in learner.views)
    identities.update(identity for own in copies for identity in own.augmenters)
    for identity in sorted(identities, key=lambda identity: identity.key):
        yield from files_of(session.store, identity)
        yield from answer_of(identity)
    for own in copies:
        if choosers := [identity.choice for identity in own.augmenters if defines(identity.choice.component, "choose")]:
            yield f"the sound that {choosers[-1].spec.name} draws on", digest(own.keys)


def versions(session: Session, *others: str) -> dict[str, str]:
    """Of serbench, of the libraries that the components in use reach, and of these others."""
    libraries = session.keys.code.versions | {name: version(name) for name in others}
    return {"python": platform.python_version(), "serbench": version("serbench"), **dict(sorted(libraries.items()))}


def _benchmark(benchmark: Benchmark) -> dict[str, Any]:
    """The benchmark with its defaults filled in and its grids expanded."""
    registry = benchmark.registry
    used = (condition for experiment in benchmark.experiments for condition in experiment.conditions)
    return {
        "file": str(benchmark.file),
        "seed": benchmark.seed,
        "data": str(registry.data),
        "skip_bad_audio": benchmark.skip_bad_audio,
        "plugins": [str(path) for path in registry.setting.plugin_files],
        "defaults": registry.defaults_in_use,
        "conditions": {condition.label: _condition(registry, condition) for condition in used},
        "experiments": {experiment.name: _experiment(registry, experiment) for experiment in benchmark.experiments},
    }


def _condition(registry: Registry, condition: Condition) -> dict[str, Any]:
    return {"chain": [_component(registry, step.augmenter) for step in condition.chains[0]], "snr_db": condition.snr_db}


def _experiment(registry: Registry, experiment: Experiment) -> dict[str, Any]:
    return {
        "corpora": [_component(registry, choice) for choice in experiment.corpora],
        "relabel": experiment.relabel,
        "emotions": experiment.emotions,
        "split": [_component(registry, choice) for choice in experiment.splits],
        "train": [[condition.label for condition in stack] for stack in experiment.train],
        "test": [condition.label for condition in experiment.test],
        "normalize": experiment.normalize,
        "metric": experiment.metric,
        "keep_scores": experiment.keep_scores,
        "highlight": experiment.highlight,
        "features": [[_component(registry, choice) for choice in group] for group in experiment.features],
        "classifiers": [_component(registry, choice) for choice in experiment.classifiers],
    }


def _component(registry: Registry, choice: Choice[Any]) -> dict[str, Any]:
    """`written` makes the component again; `options` shows every value, defaults included."""
    component: Component = choice.component
    spec = choice.spec
    pinned = component.pinned_options() if isinstance(component, FeatureSet) else {}
    return {
        "label": choice.label,
        "written": {spec.name: spec.options | pinned},
        "options": registry.plain(dict(component)) | pinned,
    }


def _citations(benchmark: Benchmark) -> dict[str, list[str]]:
    """The names of the components in use, by the work that they cite."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for experiment in benchmark.experiments:
        for choice in experiment.components:
            if choice.component.citation:
                names[choice.component.citation][choice.spec.name] = None
    return {citation: list(own) for citation, own in names.items()}


def _corpus(manifest: Manifest) -> dict[str, Any]:
    clips = manifest.clips
    return {
        "fingerprint": manifest.fingerprint,
        "clips": len(clips),
        "speakers": len(set(clips["speaker"]) - {""}),
        "emotions": {emotion: int(number) for emotion, number in sorted(clips["emotion"].value_counts().items())},
        "about": asdict(manifest.about),
    }
