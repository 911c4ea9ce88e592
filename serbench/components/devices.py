"""Where neural models run."""

import os
from typing import TYPE_CHECKING

from serbench.errors import InputError

if TYPE_CHECKING:
    import torch


def torch_device() -> "torch.device":
    """The one that `--device` or SERBENCH_DEVICE names, such as `cpu` or `cuda:1`; else any accelerator."""
    import torch

    if (name := os.environ.get("SERBENCH_DEVICE") or "auto") == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"the device '{name}' cannot be used ({reason}). Choose cpu, auto or one like cuda:0."
        ) from None
