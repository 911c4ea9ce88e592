"""run.json: what was run, on what, and with which versions."""

import platform
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from importlib.metadata import version
from typing import Any

from serbench.benchmark.definition import Benchmark
from serbench.components.base import defines, description_of, nested
from serbench.corpus.manifest import Manifest
from serbench.execution.cache.digests import digest
from serbench.execution.ingredients import Ingredient, answer_of, files_of, gathered
from serbench.execution.session import Session
from serbench.planning.clips import LabelledClips
from serbench.planning.grid import Fit
from serbench.planning.plan import Plan
from serbench.results.columns import FORMAT_VERSION


def run_record(session: Session, plan: Plan, started: datetime) -> dict[str, Any]:
    experiments = {validation.experiment.name: validation.experiment for validation in plan.validations}
    ran = plan.benchmark.with_only(list(experiments.values()))
    targets = (ingredient for validation in plan.validations for ingredient in target_ingredients(validation.clips))
    return {
        "format_version": FORMAT_VERSION,
        "started": started.isoformat(timespec="seconds"),
        "benchmark": ran.as_record(),
        "versions": versions(session, "pandas", "pyarrow"),
        "corpora": {manifest.name: _corpus(manifest) for manifest in plan.manifests},
        "targets": gathered(targets),
        "citations": _citations(ran),
        "descriptions": _descriptions(ran),
        "pretrained": _pretrained(ran),
        "ingredients": gathered(fit_ingredients(session, plan.fits)),
        "untrained": [found for validation in plan.validations for found in validation.untrained],
        **session.notices.as_record(),
    }


def target_ingredients(clips: LabelledClips) -> Iterator[Ingredient]:
    """Any target but the emotions, which a corpus's fingerprint covers."""
    if clips.task.name == "emotion":
        return
    for manifest in clips.manifests:
        if len(manifest.clips):
            content = manifest.fingerprint_of(clips.task.columns_in(manifest.clips))
            yield f"the {clips.task.name} of {manifest.name}", digest(content, dict(manifest.about.ranges))


def fit_ingredients(session: Session, fits: Sequence[Fit]) -> Iterator[Ingredient]:
    """All that these fits were made from, beside their corpora."""
    corpora = {corpus for fit in fits for stack in fit.learnt_from for corpus in stack.corpora}
    learners = {fit.learner for fit in fits}
    identities = {learner.identity for learner in learners}
    identities.update(extractor.identity for learner in learners for extractor in learner.extractors)
    identities.update(identity for corpus in corpora for identity in corpus.augmenters)
    for identity in sorted(identities, key=lambda identity: identity.key):
        yield from files_of(session.store, identity)
        yield from answer_of(identity)
    for corpus in corpora:
        augmenters = [identity.configured for identity in corpus.augmenters]
        if choosers := [augmenter for augmenter in augmenters if defines(augmenter.component, "choose")]:
            yield f"the sound that {choosers[-1].spec.name} draws on", digest(corpus.keys)


def versions(session: Session, *others: str) -> dict[str, str]:
    """Of serbench, of the libraries that the components in use reach, and of these others."""
    libraries = session.keys.code.versions | {name: version(name) for name in others}
    return {"python": platform.python_version(), "serbench": version("serbench"), **dict(sorted(libraries.items()))}


def _citations(benchmark: Benchmark) -> dict[str, list[str]]:
    """The names of the components in use, by the work that they cite."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for experiment in benchmark.experiments:
        for configured in experiment.components:
            if configured.component.citation:
                names[configured.component.citation][configured.spec.name] = None
    return {citation: list(citing) for citation, citing in names.items()}


def _descriptions(benchmark: Benchmark) -> dict[str, str]:
    """Of the components in use, by name."""
    registry = benchmark.registry
    used = (configured for experiment in benchmark.experiments for configured in experiment.components)
    return {registry.name_of(inner): description_of(type(inner)) for each in used for inner in nested(each.component)}


def _pretrained(benchmark: Benchmark) -> list[str]:
    """The systems that have learnt from speech elsewhere."""
    return sorted({entry.name for each in benchmark.experiments for entry in each.entries if entry.is_pretrained})


def _corpus(manifest: Manifest) -> dict[str, Any]:
    clips = manifest.clips
    return {
        "fingerprint": manifest.fingerprint,
        "clips": len(clips),
        "speakers": len(set(clips["speaker"]) - {""}),
        "emotions": {
            emotion: int(number) for emotion, number in sorted(clips["emotion"].value_counts().items()) if emotion
        },
        "about": asdict(manifest.about),
    }
