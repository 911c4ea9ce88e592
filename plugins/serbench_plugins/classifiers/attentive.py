import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

import serbench
from serbench_plugins import neural
from serbench_plugins.classifiers.ridge import ridge_cost

SCALED_ON_CLIPS = 100


class Attentive(serbench.Classifier):
    """A neural head that learns which frames to attend to, under a ridge output. Needs the `pretrained` extra."""

    can_learn = ("categories", "ratings", "votes")
    must_be_fed = "frames"

    heads: int = Field(7, ge=1, le=256, description="Each weighs the frames for its own block of their values.")
    epochs: PositiveInt = Field(20, description="At most.")
    patience: PositiveInt = Field(2, description="Stop after this many epochs with no gain on the dev set.")
    learning_rate: PositiveFloat = Field(0.003, description="Of AdamW.")

    def check(self) -> None:
        neural.check_installed("torch")

    def uses_gpu(self) -> bool:
        return neural.is_on_gpu()

    def cost(self, rows: int, width: int, emotions: int) -> serbench.Cost:
        seconds, size = ridge_cost(rows, 2 * width)
        return serbench.Cost(2 * seconds, size + 5e8)

    def seconds_per_second(self, frame_width: int) -> float:
        return min(self.epochs, 3 * self.patience) * (1e-4 + 3e-7 * frame_width)

    def fit(self, training: serbench.Training, seed: int) -> serbench.Model:
        from serbench_plugins.neural.networks import AttentivePooling
        from serbench_plugins.neural.training import Schedule, train

        some = np.random.default_rng(seed).permutation(len(training.groups))[:SCALED_ON_CLIPS]
        scaler = serbench.Scaler.fit_frames(training.features.take(some).frames or ())
        network = AttentivePooling(scaler.deviation, self.heads)
        return train(network, training, Schedule(self.epochs, self.patience, self.learning_rate), seed)
