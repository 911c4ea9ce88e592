"""Training a network under a ridge head.

A head that starts at random drags a network away from what it knows, and on a small corpus loses to a linear model.
So the head is solved first, exactly, on the untrained network. The network is then trained to lower that head's squared
error, for as long as the error on a dev set falls. At the end the head is solved again.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

import serbench
from serbench_plugins.classifiers.ridge import RidgeModel, fit_ridge, regression_targets

BATCH_CLIPS = 16


class Schedule(NamedTuple):
    """Training stops after `patience` epochs with no new best."""

    epochs: int
    patience: int
    learning_rate: float


@dataclass(frozen=True)
class NeuralModel:
    network: nn.Module
    head: RidgeModel

    def predict(self, features: serbench.Features) -> serbench.Prediction:
        return self.head.predict(serbench.Features(embedded(self.network, features)))


def embedded(network: nn.Module, features: serbench.Features) -> np.ndarray:
    network.to(serbench.torch_device())
    with torch.no_grad():
        batches = _batches(np.arange(len(features.vectors)))
        return np.concatenate([_forward(network, features.take(rows)).cpu().numpy() for rows in batches])


def train(
    network: nn.Module, training: serbench.Training, schedule: Schedule, seed: int, starts_as_vectors: bool = False
) -> serbench.Model:
    """`starts_as_vectors` says that the untrained network gives each clip's vector, which spares running it."""

    def before_training(side: serbench.Training) -> np.ndarray:
        return side.features.vectors if starts_as_vectors else embedded(network, side.features)

    fitting, dev = training.with_dev(seed)
    head, alpha = fit_ridge(_on(fitting, before_training(fitting)))
    error = _Error(head, fitting)
    best_epoch, best_weights = 0, _copied(network)
    least = error.over(dev, before_training(dev)) if len(dev.groups) else math.inf

    network.to(serbench.torch_device()).requires_grad_(True)
    optimiser = torch.optim.AdamW(network.parameters(), schedule.learning_rate, fused=True)
    rng = np.random.default_rng(seed)
    for epoch in (number + 1 for number in training.epochs(schedule.epochs)):
        _train_once(network, optimiser, fitting, error, rng)
        on_dev = error.over(dev, embedded(network, dev.features)) if len(dev.groups) else -epoch
        if on_dev < least:
            least, best_epoch, best_weights = on_dev, epoch, _copied(network)
        elif epoch - best_epoch >= schedule.patience:
            break
    optimiser.zero_grad()
    network.load_state_dict(best_weights)
    if best_epoch:
        head, _ = fit_ridge(_on(training, embedded(network, training.features)), alpha)
    else:
        head, _ = fit_ridge(_on(training, before_training(training)))
    return serbench.TunedModel(NeuralModel(network, head), f"epochs={best_epoch}")


class _Error:
    """A fixed head's weighted squared error. Ratings count in their own standard deviations."""

    def __init__(self, head: RidgeModel, fitting: serbench.Training) -> None:
        self._names = head.names
        self._centre = _tensor(head.scaler.mean)
        self._weights = _tensor(head.weights / head.scaler.deviation[:, None])
        self._intercepts = _tensor(head.intercepts)
        self._units = _tensor(fitting.targets.std(axis=0).clip(1e-6) if fitting.task == "ratings" else np.ones(1))

    def targets(self, side: serbench.Training) -> tuple[Tensor, Tensor]:
        """With each row's weight."""
        targets, weights = regression_targets(side, self._names)
        return _tensor(targets), _tensor(weights)

    def __call__(self, embeddings: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        predicted = (embeddings - self._centre) @ self._weights + self._intercepts
        return (weights * ((predicted - targets) / self._units).square().sum(dim=1)).mean()

    def over(self, side: serbench.Training, embeddings: np.ndarray) -> float:
        return float(self(_tensor(embeddings), *self.targets(side)))


def _train_once(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    fitting: serbench.Training,
    error: _Error,
    rng: np.random.Generator,
) -> None:
    targets, weights = error.targets(fitting)
    for rows in _batches(rng.permutation(len(targets))):
        optimiser.zero_grad()
        with _repeatably():
            error(_forward(network, fitting.features.take(rows)), targets[rows], weights[rows]).backward()
        optimiser.step()


@contextmanager
def _repeatably() -> Iterator[None]:
    """On a GPU, attention's gradient is summed in a fixed order only if torch is told to insist on that."""
    before = torch.get_deterministic_debug_mode()
    torch.set_deterministic_debug_mode("error" if serbench.torch_device().type == "cuda" else before)
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(before)


def _batches(rows: np.ndarray) -> Iterator[np.ndarray]:
    return (rows[start : start + BATCH_CLIPS] for start in range(0, len(rows), BATCH_CLIPS))


def _forward(network: nn.Module, features: serbench.Features) -> Tensor:
    assert features.frames is not None
    return network(_tensor(features.vectors), [_tensor(frames) for frames in features.frames])


def _tensor(values: np.ndarray) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32, device=serbench.torch_device())


def _copied(network: nn.Module) -> dict[str, Tensor]:
    return {name: weights.clone() for name, weights in network.state_dict().items()}


def _on(side: serbench.Training, embeddings: np.ndarray) -> serbench.Training:
    return replace(side, features=serbench.Features(embeddings), scaled=False)
