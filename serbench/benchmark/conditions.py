"""The `conditions` section."""

from collections.abc import Iterator

from serbench.benchmark.model import CLEAN, Condition, Step
from serbench.benchmark.reader import Value
from serbench.components.augmenter import Augmenter
from serbench.components.base import Component, leaves
from serbench.components.snr import Level, SnrDb
from serbench.errors import InputError
from serbench.options import label, unknown
from serbench.registry import Choice, Registry


def read_conditions(section: Value | None, registry: Registry) -> dict[str, list[Condition]]:
    """Each name's conditions: one, or one per combination of its grids. A faulty one keeps its name, with none."""
    conditions = {CLEAN.label: [CLEAN]}
    for name, written in section.mapping().items() if section else ():
        if name == CLEAN.label:
            written.fault("the condition 'clean' is built in. Choose another name.")
            continue
        if "+" in name:
            written.fault(f"'{name}' has a +, which joins the names of a stack in results. Choose another name.")
        conditions[name] = []
        for value, settings in written.expanded():
            steps = [item.choice(registry, Augmenter) for item in value.items()]
            augmenters = [step for step in steps if step]
            if steps and len(augmenters) == len(steps):
                conditions[name] += _condition(label(name, settings), augmenters, value)
    return conditions


def conditions_named(name: str, conditions: dict[str, list[Condition]]) -> list[Condition]:
    """All that a name expands into (`wgns`), or one of them (`wgns(step=3)`)."""
    if name in conditions:
        return conditions[name]
    if found := [condition for expanded in conditions.values() for condition in expanded if condition.label == name]:
        return found
    labels = [condition.label for condition in conditions.get(name.partition("(")[0], ())]
    raise InputError(unknown("condition", name, labels or conditions))


def snr_options(component: Component) -> Iterator[SnrDb]:
    for value in leaves(dict(component)):
        if isinstance(value, Component):
            yield from snr_options(value)
        elif isinstance(value, SnrDb):
            yield value


def _condition(name: str, augmenters: list[Choice[Augmenter]], written: Value) -> list[Condition]:
    options = [list(snr_options(choice.component)) for choice in augmenters]
    if any(len(found) > 1 for found in options):
        written.fault("an augmenter can have only one SNR option, counting those of any that it holds")
        return []
    levels: list[tuple[Level | None, ...]] = [found[0].levels if found else (None,) for found in options]
    ladders = [position for position, own in enumerate(levels) if len(own) > 1]
    if len(ladders) > 1:
        written.fault(f"'{name}' has several SNR levels in more than one augmenter. A chain takes at most one ladder.")
        return []
    written.document.count_entries(max(map(len, levels)) * len(levels))
    chains = tuple(
        tuple(Step(choice, own[rung % len(own)]) for choice, own in zip(augmenters, levels, strict=True))
        for rung in range(max(map(len, levels)))
    )
    # The level that results show is the ladder's, or else that of the last noise added.
    shown = (ladders or [position for position, found in enumerate(options) if found] or [0])[-1]
    snr_db = tuple(level.fixed_db if (level := chain[shown].level) else None for chain in chains)
    return [Condition(name, chains, snr_db, written.where)]
