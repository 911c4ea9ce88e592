"""Where neural models run."""

import os
from typing import TYPE_CHECKING

from serbench.errors import InputError, shorten

if TYPE_CHECKING:
    import torch


def chosen_device() -> str:
    return os.environ.get("SERBENCH_DEVICE") or "auto"


def torch_device() -> "torch.device":
    """The one that `--device` or SERBENCH_DEVICE names, such as `cpu` or `cuda:1`; else any accelerator.

    Asking puts nothing on it, since a cluster's GPU may admit only one process.
    """
    import torch

    name = chosen_device()
    if name == "cpu":
        return torch.device("cpu")
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name == "auto":
        return accelerator or torch.device("cpu")
    present = ["cpu"]
    if accelerator:
        present += [accelerator.type, *(f"{accelerator.type}:{n}" for n in range(torch.accelerator.device_count()))]
    if name not in present:
        raise InputError(f"the device '{shorten(name, 60)}' cannot be used. Here, torch has {', '.join(present)}.")
    return torch.device(name)
