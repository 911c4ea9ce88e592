"""Taking torch's tensors out of a model and putting them back, so that the rest of it is plain data."""

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType, MethodType, ModuleType
from typing import Any, TypeVar

from serbench.components.devices import torch_device

T = TypeVar("T")
ACTIVATIONS = {"elu", "gelu", "leaky_relu", "mish", "relu", "selu", "sigmoid", "silu", "softplus", "tanh"}


@dataclass(frozen=True, eq=False)
class TorchValue:
    """Where a `tensor` or a `parameter` stood, with its key as `name`; or a `dtype` or a `device`."""

    kind: str
    name: str
    was_on_cpu: bool = True


@contextmanager
def tensors_taken_out(model: Any) -> Iterator[bytes]:
    """Inside the block, the model has a `TorchValue` in place of each. It yields them as safetensors, if it had any."""
    if not (torch := sys.modules.get("torch")):
        yield b""
        return
    originals: dict[TorchValue, Any] = {}

    def stand_in(value: Any) -> TorchValue:
        if isinstance(value, torch.Tensor):
            kind = "parameter" if isinstance(value, torch.nn.Parameter) else "tensor"
            made = TorchValue(kind, str(len(originals)), value.device.type == "cpu")
        elif isinstance(value, torch.device):
            made = TorchValue("device", "", value.type == "cpu")
        else:
            made = TorchValue("dtype", str(value).removeprefix("torch."))
        originals[made] = value
        return made

    _replace(model, torch.Tensor | torch.dtype | torch.device, stand_in, {})
    try:
        from safetensors.torch import save

        tensors = {
            made.name: value.detach().to("cpu", copy=True).contiguous()
            for made, value in originals.items()
            if isinstance(value, torch.Tensor)
        }
        yield save(tensors) if originals else b""
    finally:
        _replace(model, TorchValue, originals.__getitem__, {})


def with_tensors(model: T, content: bytes) -> T:
    """What was on an accelerator goes to this machine's, if it has one."""
    import torch
    from safetensors.torch import load

    tensors = load(content)

    def original(value: TorchValue) -> Any:
        device = torch.device("cpu") if value.was_on_cpu else torch_device()
        if value.kind == "device":
            return device
        if value.kind == "dtype":
            return {str(dtype): dtype for dtype in vars(torch).values() if isinstance(dtype, torch.dtype)}[
                f"torch.{value.name}"
            ]
        tensor = tensors[value.name].to(device, copy=True)  # a copy is aligned, as the original was
        return torch.nn.Parameter(tensor, tensor.is_floating_point()) if value.kind == "parameter" else tensor

    restored: T = _replace(model, TorchValue, original, {})
    return restored


def is_torchs_layer(module: str, name: str) -> bool:
    """A class of torch.nn, or a function that its layers hold as their activation."""
    if module in ("torch", "torch.nn.functional", "torch._C._nn"):
        return name in ACTIVATIONS
    if not module.startswith("torch.nn.modules."):
        return False
    found = getattr(importlib.import_module(module), name, None)
    return isinstance(found, type) and issubclass(found, sys.modules["torch"].nn.Module) and found.__module__ == module


def _replace(value: Any, kind: Any, replacement: Callable[[Any], Any], seen: dict[int, tuple[Any, Any]]) -> Any:
    """In place, at any depth. `seen` has each value with what it became, so that what was shared stays so."""
    if id(value) in seen:
        return seen[id(value)][1]
    if isinstance(value, str | int | float | type | ModuleType | FunctionType | MethodType | None):
        return value
    seen[id(value)] = value, value
    if isinstance(value, kind):
        seen[id(value)] = value, replacement(value)
    elif isinstance(value, dict):
        for key, item in list(value.items()):
            value[key] = _replace(item, kind, replacement, seen)
    elif isinstance(value, list):
        value[:] = [_replace(item, kind, replacement, seen) for item in value]
    elif isinstance(value, tuple):
        items = [_replace(item, kind, replacement, seen) for item in value]
        if any(new is not old for new, old in zip(items, value, strict=True)):
            seen[id(value)] = value, tuple.__new__(type(value), items)
    elif hasattr(value, "__dict__"):
        _replace(vars(value), kind, replacement, seen)
    return seen[id(value)][1]
