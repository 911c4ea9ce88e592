"""An encoder's weights, read by the names that transformers saves them under.

Importing that library takes longer than encoding a small corpus, so it is not used.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn

from serbench_plugins import hub
from serbench_plugins.features.pretrained.products import linear_of


@dataclass(frozen=True)
class Weights:
    """Those whose names start with `prefix`. Each is read when it is asked for, as a float32 copy."""

    folder: Path
    readers: Mapping[str, Callable[[], Tensor]]
    prefix: str = ""

    @classmethod
    def beside(cls, folder: Path, landmark: str) -> "Weights":
        """A model that is saved with a head has a prefix on its encoder's names. `landmark` is one of those."""
        readers = dict(reader for file in hub.weight_files(folder) for reader in _readers(file))
        prefixes = (name.removesuffix(landmark) for name in readers if f".{name}".endswith(f".{landmark}"))
        return cls(folder, readers, min(prefixes, key=len, default=""))

    def under(self, name: str) -> "Weights":
        return replace(self, prefix=f"{self.prefix}{name}.")

    def __contains__(self, name: str) -> bool:
        return self.prefix + name in self.readers

    def __getitem__(self, name: str) -> Tensor:
        if name not in self:
            raise ValueError(f"{self.folder} lacks some of its encoder's weights, such as {self.prefix}{name}")
        return self.readers[self.prefix + name]().to(torch.float32, copy=True)

    def linear(self, name: str, has_bias: bool = True) -> nn.Linear:
        return linear_of(self[f"{name}.weight"], self[f"{name}.bias"] if has_bias else None)

    def layer_norm(self, name: str, epsilon: float = 1e-5) -> nn.LayerNorm:
        weights = {kind: self[f"{name}.{kind}"] for kind in ("weight", "bias")}
        norm = nn.LayerNorm(len(weights["weight"]), epsilon)
        norm.load_state_dict(weights)
        return norm.requires_grad_(False)


def _readers(file: Path) -> Iterator[tuple[str, Callable[[], Tensor]]]:
    if file.suffix == ".safetensors":
        opened: Any = safe_open(file, "pt")
        return ((name, partial(opened.get_tensor, name)) for name in opened.keys())  # noqa: SIM118
    tensors = torch.load(file, "cpu", weights_only=True)
    return ((name, partial(tensors.get, name)) for name in tensors)
