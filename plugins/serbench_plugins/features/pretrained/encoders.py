"""Running a frozen encoder with no padding, so that nothing but a clip shapes its output."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from serbench import RATE
from serbench_plugins.features.pretrained.products import Arithmetic, Rowwise
from serbench_plugins.features.pretrained.weights import Weights
from serbench_plugins.hub import SavedModel
from serbench_plugins.neural.layers import Layer
from serbench_plugins.neural.networks import TopLayers

WINDOW = 30 * RATE  # a longer clip is cut into equal windows
PACK = 120 * RATE  # how much is encoded at once, where clips share products


def windows_of(samples: np.ndarray) -> list[np.ndarray]:
    return np.array_split(samples, -(-len(samples) // WINDOW))


class Encoded(NamedTuple):
    statistics: np.ndarray
    """(clips, 2, layers, width): the mean and the standard deviation over time."""

    frames: np.ndarray
    """(the frames of one clip after another, each kept layer's values in turn)."""


class Encoder(nn.Module):
    """A subclass builds its family's parts from their weights, and says how samples become the layers' input."""

    landmark: ClassVar[str]
    """The name of one of its weights."""

    def __init__(self, saved: SavedModel, depth: int, arithmetic: Arithmetic) -> None:
        super().__init__()
        self.saved, self.arithmetic = saved, arithmetic
        weights = Weights.beside(saved.folder, self.landmark)
        self.build_front(weights)
        self.layers = nn.ModuleList(self._frozen(self.layer(weights, number)) for number in range(depth))
        self.last_norm = self.final_norm(weights)
        self.to(arithmetic.device)

    def build_front(self, weights: Weights) -> None:
        raise NotImplementedError

    def layer(self, weights: Weights, number: int) -> Layer:
        raise NotImplementedError

    def final_norm(self, weights: Weights) -> nn.Module:
        raise NotImplementedError

    def first_states(self, windows: Sequence[np.ndarray]) -> Sequence[Tensor]:
        """(frames, width) for each."""
        raise NotImplementedError

    @torch.inference_mode()
    def encoded(self, clips: Sequence[np.ndarray], deepest: int, kept: Sequence[int] = ()) -> Encoded:
        """Through the layers 0 to `deepest`. Frames are kept of the `kept` layers alone."""
        by_clip = [windows_of(samples) for samples in clips]
        by_window: list[tuple[int, np.ndarray]] = []
        kept_frames = []
        for pack in self._packs([window for windows in by_clip for window in windows]):
            lengths, states = self._states(pack, deepest)
            moments, kept_states = [], {}
            for layer, state in enumerate(states):
                moments.append(torch.stack([_moments(frames) for frames in state.split(lengths)]))
                if layer in kept:
                    kept_states[layer] = state
            by_window += zip(lengths, torch.stack(moments, dim=2).cpu().numpy(), strict=True)
            if kept:
                kept_frames.append(torch.cat([kept_states[layer] for layer in kept], dim=1).cpu().numpy())
        in_turn = iter(by_window)
        statistics = np.array([_pooled(list(islice(in_turn, len(windows)))) for windows in by_clip], np.float32)
        return Encoded(statistics, np.concatenate(kept_frames or [np.empty((0, 0))]))

    def top_layers(self, count: int) -> TopLayers:
        """A copy in float32, to be trained."""
        weights = Weights.beside(self.saved.folder, self.landmark)
        layers = [self.layer(weights, number) for number in range(len(self.layers))[-count:]]
        return TopLayers(layers, self.final_norm(weights))

    def _frozen(self, layer: Layer) -> Layer:
        for name in ("query", "key", "value", "mix", "feed_forward"):
            part = getattr(layer, name)
            setattr(layer, name, Rowwise(list(part) if isinstance(part, nn.Sequential) else [part], self.arithmetic))
        return layer

    def _packs(self, windows: Sequence[np.ndarray]) -> Iterator[list[np.ndarray]]:
        pack: list[np.ndarray] = []
        for window in windows:
            if pack and (not self.arithmetic.packs_clips or sum(map(len, pack)) + len(window) > PACK):
                yield pack
                pack = []
            pack.append(window)
        yield pack

    def _states(self, pack: Sequence[np.ndarray], deepest: int) -> tuple[list[int], Iterator[Tensor]]:
        """Each window's number of frames; and each layer's output, as transformers' `hidden_states` has them."""
        first = self.first_states(pack)
        lengths = [len(frames) for frames in first]

        def in_turn(state: Tensor) -> Iterator[Tensor]:
            for layer in self.layers:
                yield state
                state = layer(state, lengths)
            yield self.last_norm(state)

        return lengths, islice(in_turn(torch.cat(list(first))), deepest + 1)


def _moments(frames: Tensor) -> Tensor:
    """The mean and the variance. It takes a fraction of the time of `torch.var_mean`."""
    mean = frames.mean(dim=0)
    return torch.stack([mean, (frames - mean).square_().mean(dim=0)])


def _pooled(windows: Sequence[tuple[int, np.ndarray]]) -> np.ndarray:
    """A clip's mean and standard deviation, from its windows' lengths and moments."""
    lengths, moments = zip(*windows, strict=True)
    means, variances = np.array(moments).swapaxes(0, 1)
    mean = np.average(means, axis=0, weights=lengths)
    variance = np.average(variances + (means - mean) ** 2, axis=0, weights=lengths)
    return np.array([mean, np.sqrt(variance)])
