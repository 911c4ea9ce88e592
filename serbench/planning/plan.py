"""All that a run will do."""

from dataclasses import dataclass

from serbench.benchmark.definition import Benchmark
from serbench.corpus.manifest import Manifest
from serbench.planning.cross_validation import CrossValidation
from serbench.planning.grid import Cell, Fit


@dataclass(frozen=True, eq=False)
class Plan:
    benchmark: Benchmark
    validations: list[CrossValidation]
    cells: list[Cell]
    fits: list[Fit]

    @property
    def manifests(self) -> list[Manifest]:
        manifests = (manifest for validation in self.validations for manifest in validation.clips.manifests)
        return list(dict.fromkeys(manifests))
