"""A condition: a named chain of augmenters, at each of its SNR levels."""

from collections.abc import Iterator
from dataclasses import dataclass

from serbench.components.augmenter import Augmenter
from serbench.components.base import Component, leaves, nested
from serbench.components.configured import Configured
from serbench.components.snr import Level, SnrDb


@dataclass(frozen=True)
class Step:
    """An augmenter at one of its SNR levels, if it has any."""

    augmenter: Configured[Augmenter]
    level: Level | None


Chain = tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Condition:
    """`chains` has one per SNR level; `snr_db` is each one's level, if it is fixed."""

    label: str
    chains: tuple[Chain, ...]
    snr_db: tuple[float | None, ...]
    where: str = ""

    @property
    def augmenters(self) -> list[Configured[Augmenter]]:
        return [step.augmenter for step in self.chains[0]]

    @property
    def chains_by_level(self) -> dict[float | None, tuple[Chain, ...]]:
        """A test condition is scored level by level. Copies at drawn levels are scored together."""
        levels: dict[float | None, tuple[Chain, ...]] = {}
        for snr_db, chain in zip(self.snr_db, self.chains, strict=True):
            levels[snr_db] = (*levels.get(snr_db, ()), chain)
        return levels


CLEAN = Condition("clean", ((),), (None,))


def snr_options(component: Component) -> Iterator[SnrDb]:
    for inner in nested(component):
        yield from (value for value in leaves(dict(inner)) if isinstance(value, SnrDb))
