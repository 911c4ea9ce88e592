"""Networks from clips' vectors and frames to one embedding each. Untrained, each gives what `ridge` would be fed.

Saved models name these classes and their attributes.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from serbench_plugins.neural.layers import MOST_FRAMES, Layer


class AttentivePooling(nn.Module):
    """The vector, and beside it a weighted mean of the frames. Each head weighs the frames for its own block of values.

    It starts with even weights. `deviation` is that of each value of a frame.
    """

    def __init__(self, deviation: np.ndarray, heads: int) -> None:
        super().__init__()
        width = len(deviation)
        self.queries = nn.Parameter(torch.zeros(heads, width))
        self.register_buffer("scale", torch.from_numpy(1 / (deviation * np.sqrt(width))).float())
        self.register_buffer("head_of_value", (torch.arange(width) * heads // width)[None])

    def forward(self, vectors: Tensor, clips: Sequence[Tensor]) -> Tensor:
        queries = self.queries * self.scale
        pooled = [((queries @ frames.T).softmax(dim=1) @ frames).gather(0, self.head_of_value) for frames in clips]
        return torch.cat([vectors, torch.cat(pooled)], dim=1)


class TopLayers(nn.Module):
    """An encoder's last layers, run on the output of those below. Their means replace the end of the vector."""

    def __init__(self, layers: Sequence[Layer], last_norm: nn.Module) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)
        self.last_norm = last_norm

    def forward(self, vectors: Tensor, clips: Sequence[Tensor]) -> Tensor:
        windows = [len(window) for frames in clips for window in frames.tensor_split(-(-len(frames) // MOST_FRAMES))]
        state = torch.cat(list(clips))
        averaging = torch.block_diag(*(state.new_full((1, len(frames)), 1 / len(frames)) for frames in clips))
        means = []
        for layer in self.layers:
            state = layer(state, windows)
            means.append(averaging @ (self.last_norm(state) if layer is self.layers[-1] else state))
        tuned = torch.cat(means, dim=1)
        return torch.cat([vectors[:, : -tuned.shape[1]], tuned], dim=1)
