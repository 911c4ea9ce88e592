from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

import serbench
from serbench_plugins import neural
from serbench_plugins.hub import Revision, SavedModel

if TYPE_CHECKING:
    from serbench_plugins.features.pretrained.encoders import Encoder

FAMILIES = ("whisper", "wav2vec2", "hubert", "wavlm")
STATISTICS = {"mean": ("",), "mean_std": ("", "_std")}  # as they end a column's name


class Pretrained(serbench.FeatureSet):
    """A frozen Whisper, wav2vec 2.0, HuBERT or WavLM encoder: its layers, pooled over time. Needs an extra."""

    citation = (
        "By family: Radford et al., Robust speech recognition via large-scale weak supervision, ICML 2023; Baevski et"
        " al., wav2vec 2.0: a framework for self-supervised learning of speech representations, NeurIPS 2020; Hsu et"
        " al., HuBERT: self-supervised speech representation learning by masked prediction of hidden units, IEEE/ACM"
        " TASLP 29, 2021; Chen et al., WavLM: large-scale self-supervised pre-training for full stack speech"
        " processing, IEEE JSTSP 16(6), 2022"
    )
    example = {"model": "openai/whisper-tiny"}
    has_wide_frames = True
    is_pretrained = True

    model: serbench.NameOrPath = Field("openai/whisper-base", description="A name on Hugging Face, or a folder.")
    layers: Literal["all", "last"] | NonNegativeInt | list[NonNegativeInt] = Field(
        "all", description="all, last, or numbers. 0 is the input to the first transformer layer."
    )
    pooling: Literal["mean", "mean_std"] = Field(
        default="mean", description="mean, or mean_std to add standard deviations."
    )
    level: Literal["keep", "peak"] = Field(
        default="keep", description="keep, or peak to scale each clip to a peak of 1."
    )
    precision: Literal["float32", "bfloat16"] = Field(
        default="float32", description="float32, or bfloat16 for speed on a GPU or a processor that has it."
    )
    revision: Revision = "main"

    def check(self) -> None:
        neural.check_installed("torch", "huggingface_hub")
        neural.check_precision(self.precision)
        self._saved.download()
        if (family := self._saved.config.get("model_type")) not in FAMILIES:
            raise serbench.InputError(f"{self.model} is a '{family}' model, not one of {', '.join(FAMILIES)}")
        if not self._chosen or max(self._chosen) > self.depth or len(set(self._chosen)) < len(self._chosen):
            raise serbench.InputError(f"{self.model} has the layers 0 to {self.depth}. Name some, each once.")
        self._saved.check_files()

    @cached_property
    def _saved(self) -> SavedModel:
        return SavedModel(self.model, self.revision)

    @property
    def depth(self) -> int:
        return int(self._saved.config.get("encoder_layers") or self._saved.config["num_hidden_layers"])

    @property
    def width(self) -> int:
        return int(self._saved.config.get("d_model") or self._saved.config["hidden_size"])

    @property
    def _chosen(self) -> list[int]:
        if isinstance(self.layers, str):
            return list(range(self.depth + 1)) if self.layers == "all" else [self.depth]
        return [self.layers] if isinstance(self.layers, int) else self.layers

    def pinned_options(self) -> dict[str, Any]:
        return self._saved.pinned

    def cache_identity(self) -> dict[str, Any]:
        return dict(self) | {"layers": self._chosen} | self.pinned_options()

    def uses_gpu(self) -> bool:
        return neural.is_on_gpu()

    @cached_property
    def encoder(self) -> "Encoder":
        from serbench_plugins.features.pretrained.loading import encoder_of

        neural.check_precision(self.precision)  # a cluster's worker may have another processor
        return encoder_of(self._saved, self.depth, self.precision)

    def but(self, **options: Any) -> "Pretrained":
        """With other options. Validating it again would look for `model` in the working directory."""
        return self.model_construct(**dict(self) | options)

    def selected_from(self) -> tuple["Pretrained", np.ndarray]:
        whole = self.but(layers="all", pooling="mean_std")
        positions = np.arange(2 * (self.depth + 1) * self.width).reshape(2, -1, self.width)
        return whole, self._selected(positions)

    def _selected(self, statistics: np.ndarray) -> np.ndarray:
        """The vector, from (mean and deviation, layers, width)."""
        return statistics[: len(STATISTICS[self.pooling]), self._chosen].ravel()

    def extract(self, samples: np.ndarray) -> np.ndarray:
        return self.extract_batch([samples])[0]

    def extract_batch(self, clips: Sequence[np.ndarray]) -> list[np.ndarray]:
        encoded = self.encoder.encoded([self._levelled(samples) for samples in clips], max(self._chosen))
        return [self._selected(statistics) for statistics in encoded.statistics]

    def extract_frames(self, samples: np.ndarray) -> np.ndarray:
        return self.encoder.encoded([self._levelled(samples)], max(self._chosen), self._chosen).frames

    def extract_frames_and_whole(self, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        statistics, frames = self.encoder.encoded([self._levelled(samples)], self.depth, self._chosen)
        return frames, statistics.ravel()

    def _levelled(self, samples: np.ndarray) -> np.ndarray:
        return samples / (np.abs(samples).max() or 1) if self.level == "peak" else samples

    def column_names(self) -> list[str]:
        endings, units = STATISTICS[self.pooling], range(self.width)
        return [f"layer{layer}[{unit}]{ending}" for ending in endings for layer in self._chosen for unit in units]
