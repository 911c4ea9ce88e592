"""The encoders of wav2vec 2.0, HuBERT and WavLM, which share a design. The large ones have their layer norms first."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn import functional

from serbench_plugins import hub
from serbench_plugins.features.pretrained.encoders import Encoder
from serbench_plugins.features.pretrained.products import Arithmetic, Convolution, Rowwise
from serbench_plugins.features.pretrained.weights import Weights
from serbench_plugins.neural.layers import MOST_FRAMES, GatedPositions, Layer, activation_of

# What a config.json means by leaving these out.
DEFAULTS = {
    "conv_bias": False,
    "conv_pos_batch_norm": False,
    "conv_stride": [5, 2, 2, 2, 2, 2, 2],
    "do_stable_layer_norm": False,
    "feat_extract_activation": "gelu",
    "feat_extract_norm": "group",
    "feat_proj_layer_norm": True,
    "hidden_act": "gelu",
    "layer_norm_eps": 1e-5,
    "max_bucket_distance": 800,
}
EARLY_CONVOLUTIONS = 3  # one clip fills many tiles of these, and a whole pack would not fit in a processor's cache


class WaveformEncoder(Encoder):
    landmark = "feature_projection.projection.weight"

    @property
    def _config(self) -> dict[str, Any]:
        return DEFAULTS | self.saved.config

    def build_front(self, weights: Weights) -> None:
        config = self._config
        self._standardises = hub.front_end_settings(self.saved.folder).get("do_normalize", True)
        convolutions = [self._convolution(weights, number) for number in range(len(config["conv_stride"]))]
        self.early = nn.Sequential(*convolutions[:EARLY_CONVOLUTIONS])
        self.late = nn.Sequential(*convolutions[EARLY_CONVOLUTIONS:])
        self.projection_norm = self._norm(weights, "feature_projection.layer_norm", config["feat_proj_layer_norm"])
        self.projection = Rowwise([weights.linear("feature_projection.projection")], self.arithmetic)
        self.positions = _PositionalConvolution(weights.under("encoder.pos_conv_embed"), config, self.arithmetic)
        self.first_norm = self._norm(weights, "encoder.layer_norm", not config["do_stable_layer_norm"])

    def _convolution(self, weights: Weights, number: int) -> nn.Module:
        weights, config = weights.under(f"feature_extractor.conv_layers.{number}"), self._config
        stride, after = config["conv_stride"][number], [activation_of(config["feat_extract_activation"])]
        if config["feat_extract_norm"] == "layer":
            after.insert(0, weights.layer_norm("layer_norm"))
        elif number == 0:
            return _StandardisedConvolution(weights, stride, after[0], self.arithmetic)
        # In bfloat16, the samples themselves would have eight bits.
        arithmetic = self.arithmetic if number else replace(self.arithmetic, dtype=torch.float32)
        bias = weights["conv.bias"] if config["conv_bias"] else None
        return Convolution(weights["conv.weight"], bias, stride, after, arithmetic, result=self.arithmetic.dtype)

    def _norm(self, weights: Weights, name: str, is_there: bool = True) -> nn.Module:
        return weights.layer_norm(name, self._config["layer_norm_eps"]) if is_there else nn.Identity()

    def layer(self, weights: Weights, number: int) -> Layer:
        config, own = self._config, weights.under(f"encoder.layers.{number}")
        layer = Layer(
            config["num_attention_heads"],
            [own.linear(f"attention.{kind}_proj") for kind in ("q", "k", "v", "out")],
            [self._norm(own, "layer_norm"), self._norm(own, "final_layer_norm")],
            [own.linear("feed_forward.intermediate_dense"), own.linear("feed_forward.output_dense")],
            config["hidden_act"],
        )
        layer.norms_first = config["do_stable_layer_norm"]
        if layer.norms_first and config.get("adapter_attn_dim"):
            parts = own.under("adapter_layer")
            steps = parts.layer_norm("norm"), parts.linear("linear_1"), nn.ReLU(), parts.linear("linear_2")
            layer.adapter = nn.Sequential(*steps)
        if config["model_type"] == "wavlm":
            by_bucket = weights["encoder.layers.0.attention.rel_attn_embed.weight"]
            by_distance = by_bucket[_buckets(len(by_bucket), config["max_bucket_distance"])].T
            gate, gain = own.linear("attention.gru_rel_pos_linear"), own["attention.gru_rel_pos_const"]
            layer.positions = GatedPositions(gate, gain, by_distance)
        return layer

    def final_norm(self, weights: Weights) -> nn.Module:
        return self._norm(weights, "encoder.layer_norm", self._config["do_stable_layer_norm"])

    def first_states(self, windows: Sequence[np.ndarray]) -> Sequence[Tensor]:
        heard = self.late([self.early([self._sound(samples)])[0] for samples in windows])
        lengths = [len(frames) for frames in heard]
        state = self.projection(self.projection_norm(torch.cat(heard).float()))
        return self.first_norm(state + self.positions(state, lengths)).split(lengths)

    def _sound(self, samples: np.ndarray) -> Tensor:
        if self._standardises:
            samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        return torch.as_tensor(samples, dtype=torch.float32, device=self.arithmetic.device)[:, None]


class _StandardisedConvolution(nn.Module):
    """The base models' first, after which each channel is standardised over the clip.

    A channel's variance follows from the covariance of the windows, so the weights are scaled in place of the output.
    """

    def __init__(self, weights: Weights, stride: int, activation: nn.Module, arithmetic: Arithmetic) -> None:
        super().__init__()
        self._filters = weights["conv.weight"][:, 0].double().numpy()
        self._gains = weights["layer_norm.weight"].numpy()
        self._stride, self._arithmetic = stride, arithmetic
        self.bias, self.activation = nn.Buffer(weights["layer_norm.bias"]), activation

    def forward(self, clips: Sequence[Tensor]) -> Sequence[Tensor]:
        return [self._convolved(clip[:, 0].cpu().numpy()) for clip in clips]

    def _convolved(self, samples: np.ndarray) -> Tensor:
        windows = sliding_window_view(samples, self._filters.shape[1])[:: self._stride].astype(np.float64)
        windows -= windows.mean(axis=0)
        variances = ((self._filters @ (windows.T @ windows / len(windows))) * self._filters).sum(axis=1)
        scaled = self._filters * (self._gains / np.sqrt(variances + 1e-5))[:, None]
        rows, weight = (self.bias.new_tensor(values) for values in (windows, scaled))
        result = rows.new_empty((len(rows), len(weight)), dtype=self._arithmetic.dtype)
        size = self._arithmetic.tile_rows
        for tile, place in zip(rows.split(size), result.split(size), strict=True):
            place.copy_(self.activation(functional.linear(tile, weight, self.bias)))
        return result


class _PositionalConvolution(nn.Module):
    """It is wide in time, and takes each group of channels apart."""

    def __init__(self, weights: Weights, config: dict[str, Any], arithmetic: Arithmetic) -> None:
        super().__init__()
        self.norm: nn.Module = nn.Identity()
        if config["conv_pos_batch_norm"]:
            weight, self.norm = weights["conv.weight"], nn.BatchNorm1d(config["hidden_size"]).eval()
            names = ("weight", "bias", "running_mean", "running_var")
            self.norm.load_state_dict({name: weights[f"batch_norm.{name}"] for name in names}, strict=False)
        else:
            weight = _weight_normalised(weights.under("conv"))
        self._padding = weight.shape[2] // 2, (weight.shape[2] - 1) // 2
        self._dtype, group = arithmetic.dtype, weight.shape[1]
        self.activation = activation_of(config["feat_extract_activation"])
        self.groups = nn.ModuleList(
            Convolution(filters, bias, 1, [], arithmetic)
            for filters, bias in zip(weight.split(group), weights["conv.bias"].split(group), strict=True)
        )

    def forward(self, state: Tensor, lengths: list[int]) -> Tensor:
        by_group = self.norm(state).to(self._dtype).chunk(len(self.groups), dim=1)
        results = [
            torch.cat(convolution([functional.pad(clip, (0, 0, *self._padding)) for clip in channels.split(lengths)]))
            for convolution, channels in zip(self.groups, by_group, strict=True)
        ]
        return self.activation(torch.cat(results, dim=1))


def _weight_normalised(weights: Weights) -> Tensor:
    """From a length and a direction, which torch has saved under two pairs of names."""
    if "weight_g" in weights:
        length, direction = weights["weight_g"], weights["weight_v"]
    else:
        length, direction = weights["parametrizations.weight.original0"], weights["parametrizations.weight.original1"]
    return length * direction / direction.square().sum(dim=(0, 1)).sqrt()


def _buckets(count: int, furthest: int) -> Tensor:
    """WavLM's, for each distance from the furthest back to the furthest ahead.

    Each direction has half of them. Half of those are for one distance each, and the rest widen logarithmically.
    """
    offsets = torch.arange(1 - MOST_FRAMES, MOST_FRAMES)
    distances, half, exact = offsets.abs(), count // 2, count // 4
    widening = (distances.clamp(min=exact) / exact).log() / math.log(furthest / exact) * (half - exact)
    buckets = torch.where(distances < exact, distances, (exact + widening).long().clamp(max=half - 1))
    return buckets + half * (offsets > 0)
