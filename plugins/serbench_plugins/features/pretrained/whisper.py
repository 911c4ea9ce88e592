"""Whisper's encoder (Radford et al., 2023), on a clip's own frames in place of 30 s."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from serbench_plugins import hub
from serbench_plugins.features.pretrained.encoders import Encoder
from serbench_plugins.features.pretrained.products import Convolution
from serbench_plugins.features.pretrained.weights import Weights
from serbench_plugins.features.spectra import slaney_bank
from serbench_plugins.neural.layers import Layer


class WhisperEncoder(Encoder):
    landmark = "conv1.weight"

    def build_front(self, weights: Weights) -> None:
        self.log_mel = LogMel(**hub.front_end_settings(self.saved.folder))
        self.convolutions = nn.ModuleList(
            Convolution(weights[f"{name}.weight"], weights[f"{name}.bias"], stride, [nn.GELU()], self.arithmetic)
            for name, stride in (("conv1", 1), ("conv2", 2))
        )
        self.positions = nn.Buffer(weights["embed_positions.weight"])

    def layer(self, weights: Weights, number: int) -> Layer:
        weights, config = weights.under(f"layers.{number}"), self.saved.config
        return Layer(
            config["encoder_attention_heads"],
            [weights.linear(f"self_attn.{kind}_proj", has_bias=kind != "k") for kind in ("q", "k", "v", "out")],
            [weights.layer_norm("self_attn_layer_norm"), weights.layer_norm("final_layer_norm")],
            [weights.linear("fc1"), weights.linear("fc2")],
            config.get("activation_function", "gelu"),
        )

    def final_norm(self, weights: Weights) -> nn.Module:
        return weights.layer_norm("layer_norm")

    def first_states(self, windows: Sequence[np.ndarray]) -> Sequence[Tensor]:
        states: Sequence[Tensor] = [self.log_mel(samples) for samples in windows]
        for convolution in self.convolutions:
            states = convolution([functional.pad(frames, (0, 0, 1, 1)) for frames in states])
        return [frames + self.positions[: len(frames)] for frames in states]


class LogMel(nn.Module):
    """The options are named as in a model's preprocessor_config.json."""

    def __init__(self, feature_size: int = 80, n_fft: int = 400, hop_length: int = 160, **_: object) -> None:
        super().__init__()
        self._hop = hop_length
        self.window = nn.Buffer(torch.hann_window(n_fft))
        self.bank = nn.Buffer(torch.from_numpy(slaney_bank(feature_size, n_fft)).float())

    def forward(self, samples: np.ndarray) -> Tensor:
        """(frames, bands), over a range of 80 dB."""
        sound = torch.as_tensor(samples, dtype=torch.float32, device=self.window.device)
        spectra = torch.stft(sound, len(self.window), self._hop, window=self.window, return_complex=True).T[:-1]
        bels = ((spectra.real.square() + spectra.imag.square()) @ self.bank).clamp(min=1e-10).log10()
        return (bels.clamp(min=bels.max() - 8) + 4) / 4
