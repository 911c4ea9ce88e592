from functools import cached_property
from typing import Any

from pydantic import Field, PositiveFloat, PositiveInt

import serbench
from serbench_plugins import neural
from serbench_plugins.classifiers.ridge import ridge_cost
from serbench_plugins.features.pretrained import Pretrained
from serbench_plugins.hub import Revision

SECONDS_PER_WEIGHT = 4.5e-9  # to train on a second of audio once


class Finetune(serbench.System):
    """A pretrained encoder whose top layers are trained, under a ridge output on every layer. Needs an extra."""

    citation = Pretrained.citation
    example = {"model": "openai/whisper-tiny", "layers": 1}
    can_learn = ("categories", "ratings", "votes")
    must_be_fed = "frames"
    is_pretrained = True

    model: serbench.NameOrPath = Field("openai/whisper-base", description="As for `pretrained`.")
    layers: PositiveInt = Field(2, description="How many of the top layers are trained.")
    epochs: PositiveInt = Field(8, description="At most.")
    patience: PositiveInt = Field(2, description="Stop after this many epochs with no gain on the dev set.")
    learning_rate: PositiveFloat = Field(1e-5, description="Of AdamW.")
    revision: Revision = "main"

    @cached_property
    def _whole(self) -> Pretrained:
        return Pretrained.model_construct(model=self.model, revision=self.revision)

    def check(self) -> None:
        self._whole.check()
        if self.layers > self._whole.depth:
            raise serbench.InputError(f"{self.model} has {self._whole.depth} layers, so it cannot train {self.layers}")

    def vectors_from(self) -> Pretrained:
        return self._whole

    def frames_from(self) -> Pretrained:
        return self._whole.but(layers=self._whole.depth - self.layers)

    def pinned_options(self) -> dict[str, Any]:
        return self._whole.pinned_options()

    def cache_identity(self) -> dict[str, Any]:
        return super().cache_identity() | self.pinned_options()

    def uses_gpu(self) -> bool:
        return neural.is_on_gpu()

    @property
    def _weights(self) -> int:
        return 12 * self._whole.width**2 * self.layers

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        seconds, size = ridge_cost(rows, width)
        return serbench.Cost(2 * seconds, size + 1e9 + 100 * self._weights)

    def seconds_per_second(self, frame_width: int) -> float:
        return min(self.epochs, 2 * self.patience) * SECONDS_PER_WEIGHT * self._weights

    def fit(self, training: serbench.Training, seed: int) -> serbench.Model:
        from serbench_plugins.neural.training import Schedule, train

        schedule = Schedule(self.epochs, self.patience, self.learning_rate)
        return train(self._whole.encoder.top_layers(self.layers), training, schedule, seed, starts_as_vectors=True)
