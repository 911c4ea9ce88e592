"""The `conditions` section."""

from serbench.benchmark.chains import CLEAN, Condition, Step, snr_options
from serbench.benchmark.reader import Value
from serbench.components.augmenter import Augmenter
from serbench.components.configured import Configured
from serbench.components.options import label
from serbench.components.registry import Registry
from serbench.components.snr import Level
from serbench.errors import InputError, unknown


def read_conditions(section: Value, registry: Registry) -> dict[str, list[Condition]]:
    """Each name's conditions: one, or one per combination of its grids. A faulty one keeps its name, with none."""
    conditions = {CLEAN.label: [CLEAN]}
    for name, written in section.mapping().items():
        if name == CLEAN.label:
            written.fault("the condition 'clean' is built in. Choose another name.")
            continue
        if "+" in name:
            written.fault(f"'{name}' has a +, which joins the names of a stack in results. Choose another name.")
        conditions[name] = []
        for value, settings in written.expanded():
            steps = [item.component(registry, Augmenter) for item in value.items()]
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


def _condition(name: str, augmenters: list[Configured[Augmenter]], written: Value) -> list[Condition]:
    """None after a fault."""
    levels: list[tuple[Level | None, ...]] = []
    for augmenter in augmenters:
        options = list(snr_options(augmenter.component))
        if len(options) > 1:
            written.fault("an augmenter can have only one SNR option, counting those of any that it holds")
            return []
        levels.append(options[0].levels if options else (None,))
    ladders = [position for position, rungs in enumerate(levels) if len(rungs) > 1]
    if len(ladders) > 1:
        written.fault(f"'{name}' has several SNR levels in more than one augmenter. A chain takes at most one ladder.")
        return []
    copies = max(map(len, levels))
    written.document.count_entries(copies * len(levels))
    chains = tuple(
        tuple(Step(augmenter, rungs[copy % len(rungs)]) for augmenter, rungs in zip(augmenters, levels, strict=True))
        for copy in range(copies)
    )
    # The level that results show is the ladder's, or else that of the last noise added.
    noises = [position for position, rungs in enumerate(levels) if rungs[0]]
    shown = max(ladders or noises, default=0)
    snr_db = tuple(level.fixed_db if (level := chain[shown].level) else None for chain in chains)
    return [Condition(name, chains, snr_db, written.where)]
