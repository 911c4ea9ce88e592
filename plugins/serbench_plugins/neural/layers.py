"""A transformer layer of any of the encoder families, over clips whose frames are packed with no padding.

Saved models name these classes and their attributes.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

MOST_FRAMES = 1500  # 30 s, which is all that Whisper has positions for
ACTIVATIONS = {"gelu": nn.GELU, "relu": nn.ReLU, "silu": nn.SiLU, "swish": nn.SiLU}


def activation_of(name: str) -> nn.Module:
    return nn.GELU("tanh") if name == "gelu_new" else ACTIVATIONS[name]()


class GatedPositions(nn.Module):
    """WavLM's bias on attention: a value for each head and distance, scaled by a gate that each query sets."""

    def __init__(self, gate: nn.Module, gain: Tensor, by_distance: Tensor) -> None:
        super().__init__()
        self.gate = gate
        self.gain = nn.Parameter(gain, requires_grad=False)
        self.register_buffer("by_distance", by_distance)

    def forward(self, frames: Tensor) -> Tensor:
        """From (1, heads, frames, values of a head) to (1, heads, frames, frames)."""
        update, reset = self.gate(frames).unflatten(-1, (2, 4)).sum(dim=-1).sigmoid().chunk(2, dim=-1)
        positions = torch.arange(frames.shape[2], device=frames.device)
        bias = self.by_distance[:, positions - positions[:, None] + MOST_FRAMES - 1]
        return (update * (reset * self.gain - 1) + 2) * bias


class Layer(nn.Module):
    """`attention` has the query, key, value and output products. `norms_first` is where its layer norms stand."""

    def __init__(
        self,
        heads: int,
        attention: Sequence[nn.Module],
        norms: Sequence[nn.Module],
        dense: Sequence[nn.Module],
        activation: str,
    ) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.mix = attention
        self.first_norm, self.second_norm = norms
        widen, narrow = dense
        self.feed_forward = nn.Sequential(widen, activation_of(activation), narrow)
        self.norms_first = True
        self.positions: GatedPositions | None = None
        self.adapter: nn.Module | None = None

    def forward(self, state: Tensor, lengths: Sequence[int]) -> Tensor:
        """`state` is (frames, width): one clip after another, of these `lengths`."""
        if not self.norms_first:
            state = self.first_norm(state + self._attend(state, lengths))
            return self.second_norm(state + self.feed_forward(state))
        state = state + self._attend(self.first_norm(state), lengths)
        state = state + self.feed_forward(self.second_norm(state))
        return state if self.adapter is None else state + self.adapter(state)

    def _attend(self, state: Tensor, lengths: Sequence[int]) -> Tensor:
        """Each clip attends to itself alone."""
        parts = (state, self.query(state), self.key(state), self.value(state))
        by_head = (part.view(1, len(state), self.heads, -1).transpose(1, 2) for part in parts)
        heard = []
        for frames, query, key, value in zip(*(part.split(list(lengths), dim=2) for part in by_head), strict=True):
            bias = None if self.positions is None else self.positions(frames)
            heard.append(functional.scaled_dot_product_attention(query, key, value, bias)[0].transpose(0, 1))
        return self.mix(torch.cat(heard).flatten(1))
