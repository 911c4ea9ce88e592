"""What `pretrained`, `attentive` and `finetune` share. Its modules import torch, so they are imported late."""

import os
from importlib.util import find_spec

import serbench


def check_installed(*libraries: str) -> None:
    if not all(map(find_spec, libraries)):
        raise serbench.InputError("it needs an extra. In the serbench checkout, run: pip install '.[pretrained]'")
    if os.environ.get("SERBENCH_DEVICE"):
        serbench.torch_device()  # which refuses a device that is not there


def is_on_gpu() -> bool:
    return bool(serbench.torch_device().type != "cpu")
