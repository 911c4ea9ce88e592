"""Components that name one model share one copy of it, while its files stay as they are."""

from typing import Any
from weakref import WeakValueDictionary

import torch

import serbench
from serbench_plugins.features.pretrained.encoders import Encoder
from serbench_plugins.features.pretrained.products import Arithmetic
from serbench_plugins.features.pretrained.waveform import WaveformEncoder
from serbench_plugins.features.pretrained.whisper import WhisperEncoder
from serbench_plugins.hub import SavedModel

_in_use: "WeakValueDictionary[tuple[Any, ...], Encoder]" = WeakValueDictionary()


def encoder_of(saved: SavedModel, depth: int, precision: str) -> Encoder:
    arithmetic = Arithmetic(getattr(torch, precision), serbench.torch_device())
    stamps = sorted((file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in saved.folder.iterdir())
    key = (saved.folder, arithmetic, *stamps)
    if (encoder := _in_use.get(key)) is None:
        family = WhisperEncoder if saved.config["model_type"] == "whisper" else WaveformEncoder
        encoder = _in_use[key] = family(saved, depth, arithmetic)
    return encoder
