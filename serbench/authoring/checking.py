"""Running the contract checks."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from serbench.authoring.contracts import CONTRACTS, Breach
from serbench.authoring.samples import write_data
from serbench.benchmark.load import inline_value
from serbench.components import hooks
from serbench.components.base import Component
from serbench.components.corpus import Corpus
from serbench.components.options import name_and_options
from serbench.components.registry import Registry
from serbench.corpus.scanning import AbsentCorpus
from serbench.errors import InputError, Problems, summary, unknown
from serbench.execution.session import Session


def check_all(session: Session, wanted: Sequence[str | Mapping[str, Any]]) -> list[dict[str, str]]:
    """A record per component: its `kind`, `name`, `status` (ok, failed or skipped) and `reason`."""
    registry = session.registry
    components = list(_components(registry, wanted))
    rows = [] if wanted else [("plugin", "", "failed", problem) for problem in registry.plugins.installed_problems]
    with tempfile.TemporaryDirectory() as folder:
        write_data(Path(folder))
        for kind, name, options in components:
            # Options that the user gave, and corpora, start at the user's data folder.
            with_data = registry if options or kind is Corpus else registry.with_data(Path(folder))
            written = {name: options or dict(registry.classes[kind][name].example)}
            fresh = replace(session, registry=with_data, problems=Problems())
            rows.append((hooks.NOUNS[kind], name, *_verdict(fresh, kind, written, given=bool(options))))
    return [dict(zip(("kind", "name", "status", "reason"), row, strict=True)) for row in rows]


def _components(
    registry: Registry, wanted: Sequence[str | Mapping[str, Any]]
) -> Iterator[tuple[type[Component], str, dict[str, Any]]]:
    known = [(kind, name) for kind, classes in registry.classes.items() for name in sorted(classes)]
    if not wanted:
        yield from ((kind, name, {}) for kind, name in known)
    for written in wanted:
        name, options = name_and_options(inline_value(written), "component")
        if not (kinds := [kind for kind, other in known if other == name]):
            raise InputError(
                unknown("component", name, (other for _, other in known)), *registry.plugins.installed_problems
            )
        yield from ((kind, name, options) for kind in kinds)


def _verdict(session: Session, kind: type[Component], written: Any, given: bool) -> tuple[str, str]:
    try:
        configured = session.registry.configure(kind, written)
        configured.component.check()
    except InputError as error:  # it needs options, an extra or a download
        return "failed" if given else "skipped", str(error)
    try:
        session.keys.of(configured.component)
        CONTRACTS[kind](session, configured)
    except AbsentCorpus:
        return "skipped", "its files are not in the data folder"
    except (Breach, InputError) as breach:
        return "failed", str(breach)
    except Exception as error:
        return "failed", f"it raised {summary(error)}"
    return "ok", ""
