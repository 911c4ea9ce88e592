import os
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

import serbench
from serbench_plugins.features.pretrained import hub

FAMILIES = ("whisper", "wav2vec2", "hubert", "wavlm")


class Pretrained(serbench.FeatureSet):
    """A frozen Whisper, wav2vec 2.0, HuBERT or WavLM encoder: its layers' means over time. Needs an extra."""

    example = {"model": "openai/whisper-tiny"}

    model: serbench.NameOrPath = Field("openai/whisper-base", description="A name on Hugging Face, or a folder.")
    layers: Literal["all", "last"] | NonNegativeInt | list[NonNegativeInt] = Field(
        "all", description="all, last, or numbers. 0 is the input to the first transformer layer."
    )
    revision: str = Field("main", description="A branch, tag or commit of a model on Hugging Face.")

    def check(self) -> None:
        if not all(map(find_spec, ("torch", "transformers"))):
            raise serbench.InputError("it needs an extra. In the serbench checkout, run: pip install '.[pretrained]'")
        folder = self.model if isinstance(self.model, Path) else hub.download(self.model, self.revision)
        if (family := self._config.get("model_type")) not in FAMILIES:
            raise serbench.InputError(f"{self.model} is a '{family}' model, not one of {', '.join(FAMILIES)}")
        if not self._chosen or max(self._chosen) > self._depth or len(set(self._chosen)) < len(self._chosen):
            raise serbench.InputError(f"{self.model} has the layers 0 to {self._depth}. Name some, each once.")
        hub.check_folder(folder)
        if os.environ.get("SERBENCH_DEVICE"):
            self.uses_gpu()  # which refuses a device that is not there

    @cached_property
    def _folder(self) -> Path:
        return self.model if isinstance(self.model, Path) else hub.downloaded(self.model, self.revision)

    @cached_property
    def _config(self) -> dict[str, Any]:
        return hub.read_json(self._folder / "config.json")

    @property
    def _depth(self) -> int:
        return int(self._config.get("encoder_layers") or self._config["num_hidden_layers"])

    @property
    def _chosen(self) -> list[int]:
        if isinstance(self.layers, str):
            return list(range(self._depth + 1)) if self.layers == "all" else [self._depth]
        return [self.layers] if isinstance(self.layers, int) else self.layers

    def pinned_options(self) -> dict[str, Any]:
        return {} if isinstance(self.model, Path) else {"revision": self._folder.name}  # a snapshot goes by its commit

    def cache_identity(self) -> dict[str, Any]:
        return {"model": self.model, "layers": self._chosen} | self.pinned_options()

    def uses_gpu(self) -> bool:
        from serbench_plugins.features.pretrained.encoders import chosen_device

        return chosen_device().type != "cpu"

    @cached_property
    def _encoder(self) -> Any:
        from serbench_plugins.features.pretrained.encoders import WaveformEncoder, WhisperEncoder

        return (WhisperEncoder if self._config["model_type"] == "whisper" else WaveformEncoder)(self._folder)

    def extract(self, samples: np.ndarray) -> np.ndarray:
        return self._encoder.means(samples, self._chosen).ravel()

    def column_names(self) -> list[str]:
        width = self._config.get("d_model") or self._config["hidden_size"]
        return [f"layer{layer}[{unit}]" for layer in self._chosen for unit in range(width)]
