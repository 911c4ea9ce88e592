"""What `pretrained`, `attentive` and `finetune` share. Its modules import torch, so they are imported late."""

import os
from importlib import metadata
from importlib.util import find_spec

import serbench


def check_installed(*libraries: str) -> None:
    if not all(map(find_spec, libraries)):
        raise serbench.InputError("it needs an extra. In the serbench checkout, run: pip install '.[pretrained]'")
    if os.environ.get("SERBENCH_DEVICE"):
        serbench.torch_device()  # which refuses a device that is not there


def is_on_gpu() -> bool:
    if not os.environ.get("SERBENCH_DEVICE") and metadata.version("torch").endswith("+cpu"):
        return False  # which spares the main process a second or two of importing it
    return bool(serbench.torch_device().type != "cpu")


def check_precision(precision: str) -> None:
    """Without hardware for it, torch would emulate bfloat16, at a fraction of the speed of float32."""
    if precision == "bfloat16" and not has_bfloat16():
        lacking = "this GPU lacks it" if is_on_gpu() else "this processor lacks it (AVX-512 BF16)"
        raise serbench.InputError(
            f"its precision is bfloat16, and {lacking}. Use `precision: float32`, or another machine."
        )


def has_bfloat16() -> bool:
    if not is_on_gpu():
        from llvmlite.binding import get_host_cpu_features

        return bool(get_host_cpu_features().get("avx512bf16"))
    import torch

    device = serbench.torch_device()
    return device.type != "cuda" or torch.cuda.get_device_capability(device) >= (8, 0)  # since Ampere
