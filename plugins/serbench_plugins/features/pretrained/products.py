"""The matrix products of a frozen encoder, which are nearly all of its work.

A library picks its kernel, and so its order of summing, by a product's shape. So wherever several clips share a
product, every product has the same number of rows: a *tile*. A frame's result then does not depend on its neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

CPU_TILE_ROWS = 256
GPU_TILE_ROWS = 2048


@dataclass(frozen=True)
class Arithmetic:
    """The type in which products are taken, and where."""

    dtype: torch.dtype
    device: torch.device

    @property
    def packs_clips(self) -> bool:
        """In float32, one clip is enough to keep a processor busy."""
        return self.dtype != torch.float32 or self.device.type != "cpu"

    @property
    def tile_rows(self) -> int:
        return CPU_TILE_ROWS if self.device.type == "cpu" else GPU_TILE_ROWS

    @property
    def uses_onednn(self) -> bool:
        """It is about twice as fast where PyTorch's default library leaves AVX-512 unused."""
        return self.device.type == "cpu" and torch.backends.cpu.get_cpu_capability() == "AVX512"


class Rowwise(nn.Module):
    """Steps that treat each row alone, run tile by tile. They start with a `Linear`."""

    def __init__(self, steps: Sequence[nn.Module], arithmetic: Arithmetic, result: torch.dtype = torch.float32) -> None:
        super().__init__()
        self._arithmetic, self._result = arithmetic, result
        self._width = [step.out_features for step in steps if isinstance(step, nn.Linear)][-1]
        self.steps = nn.Sequential(*steps).to(arithmetic.device, arithmetic.dtype)
        for position, step in enumerate(steps):
            if isinstance(step, nn.Linear) and arithmetic.uses_onednn:
                self.steps[position] = _OneDnnLinear(step, arithmetic.tile_rows)

    def forward(self, *clips: Tensor) -> Tensor:
        """The results for the rows of one clip after another."""
        results = clips[0].new_empty((sum(map(len, clips)), self._width), dtype=self._result)
        done = 0
        for tile, filled in self._tiles(clips):
            results[done : done + filled] = self.steps(tile)[:filled]
            done += filled
        return results

    def _tiles(self, clips: Sequence[Tensor]) -> Iterator[tuple[Tensor, int]]:
        """Each with how many of its rows count. Only the last has any to spare."""
        size = self._arithmetic.tile_rows
        if not self._arithmetic.packs_clips:
            for rows in clips:
                yield from ((part.contiguous(), len(part)) for part in rows.tensor_split(-(-len(rows) // size)))
            return
        tile, filled = clips[0].new_zeros((size, clips[0].shape[1]), dtype=self._arithmetic.dtype), 0
        for rows in clips:
            while taken := min(len(rows), size - filled):
                tile[filled : filled + taken] = rows[:taken]
                rows, filled = rows[taken:], filled + taken
                if filled == size:
                    yield tile, size
                    filled = 0
        if filled:
            yield tile, filled


class Convolution(nn.Module):
    """Over time, as a product with each window of frames. `weight` is (outputs, inputs, frames), as torch has it."""

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None,
        stride: int,
        after: Sequence[nn.Module],
        arithmetic: Arithmetic,
        result: torch.dtype = torch.float32,
    ) -> None:
        super().__init__()
        self._size, self._stride = weight.shape[2], stride
        self.product = Rowwise([linear_of(weight.transpose(1, 2).flatten(1), bias), *after], arithmetic, result)

    def forward(self, clips: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each is (frames, values)."""
        windows = [clip.flatten().unfold(0, self._size * clip.shape[1], self._stride * clip.shape[1]) for clip in clips]
        return self.product(*windows).split([len(rows) for rows in windows])


def linear_of(weight: Tensor, bias: Tensor | None) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], len(weight), bias is not None, device="meta")
    linear.weight = nn.Parameter(weight.contiguous(), requires_grad=False)
    if bias is not None:
        linear.bias = nn.Parameter(bias, requires_grad=False)
    return linear


class _OneDnnLinear(nn.Module):
    """The weights are laid out for the kernel once, and not in every call."""

    def __init__(self, linear: nn.Linear, usual_rows: int) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight, usual_rows)
        self._bias = linear.bias

    def forward(self, rows: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")
