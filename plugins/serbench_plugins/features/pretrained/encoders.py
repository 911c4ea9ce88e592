"""Running a frozen encoder on one clip at a time, with no padding, so that nothing but the clip shapes its output."""

import copy
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

import serbench
from serbench import RATE
from serbench_plugins import hub
from serbench_plugins.neural.layers import MOST_FRAMES, GatedPositions, Layer
from serbench_plugins.neural.networks import TopLayers

WINDOW = 30 * RATE  # a longer clip is cut into equal windows

_in_use: "WeakValueDictionary[tuple[Any, ...], Encoder]" = WeakValueDictionary()


def encoder_in(folder: Path) -> "Encoder":
    """Components that name one model share one copy of it, while its files stay as they are."""
    stamps = sorted((file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in folder.iterdir())
    key = (folder, serbench.torch_device(), *stamps)
    if (encoder := _in_use.get(key)) is None:
        model, missing = hub.loaded("AutoModel", folder)
        if missing := [name for name in missing if not name.startswith("decoder")]:
            raise ValueError(f"{folder} lacks some of its encoder's weights, such as {missing[0]}")
        family = WhisperEncoder if model.config.model_type == "whisper" else WaveformEncoder
        encoder = _in_use[key] = family(model, hub.front_end_settings(folder))
    return encoder


def windows_of(samples: np.ndarray) -> list[np.ndarray]:
    return np.array_split(samples, -(-len(samples) // WINDOW))


class Encoder:
    """A subclass says how samples become the input of the `layers`."""

    def __init__(self, front: nn.Module, layers: Sequence[Layer], last_norm: nn.Module) -> None:
        self.device = serbench.torch_device()
        self.front, self.layers, self.last_norm = front, layers, last_norm
        everything = nn.ModuleList([front, *layers, last_norm]).to(self.device)
        if self.device.type == "cpu" and torch.backends.cpu.get_cpu_capability() == "AVX512":
            for module in everything.modules():
                if isinstance(module, nn.Linear):
                    _use_onednn(module)

    def means(self, samples: np.ndarray, layers: Sequence[int]) -> np.ndarray:
        """Of each of these layers in turn."""
        with torch.no_grad():
            sums = [(frames.sum(dim=0), len(frames)) for frames in self._by_window(samples, layers)]
        totals, lengths = zip(*sums, strict=True)
        return (torch.stack(totals).sum(dim=0) / sum(lengths)).cpu().numpy()

    def frames(self, samples: np.ndarray, layers: Sequence[int]) -> np.ndarray:
        """(frames, each of these layers' values in turn)."""
        with torch.no_grad():
            return torch.cat(list(self._by_window(samples, layers))).cpu().numpy()

    def top_layers(self, count: int) -> TopLayers:
        """A copy, to be trained."""
        network = copy.deepcopy(TopLayers(self.layers[-count:], self.last_norm))
        for module in network.modules():
            vars(module).pop("forward", None)  # that of `_use_onednn`
        return network

    def _by_window(self, samples: np.ndarray, layers: Sequence[int]) -> Iterator[Tensor]:
        for window in windows_of(samples):
            states = list(islice(self._states(window), max(layers) + 1))
            yield torch.cat([states[layer] for layer in layers], dim=1)

    def _states(self, samples: np.ndarray) -> Iterator[Tensor]:
        """Each layer's (frames, width) output, as transformers' `hidden_states` has them."""
        state = self.first_state(samples).contiguous()
        for layer in self.layers:
            yield state
            state = layer(state, [len(state)])
        yield self.last_norm(state)

    def first_state(self, samples: np.ndarray) -> Tensor:
        raise NotImplementedError


class WhisperEncoder(Encoder):
    """The library's own forward pass insists on 30 s of input."""

    def __init__(self, model: Any, settings: dict[str, Any]) -> None:
        encoder, activation = model.encoder, model.config.activation_function
        layers = [
            Layer(each.self_attn, (each.self_attn_layer_norm, each.final_layer_norm), each.fc1, each.fc2, activation)
            for each in encoder.layers
        ]
        super().__init__(encoder, layers, encoder.layer_norm)
        self._front_end = transformers.WhisperFeatureExtractor.from_dict(settings)

    def first_state(self, samples: np.ndarray) -> Tensor:
        mel = self._front_end(samples, sampling_rate=RATE, padding="do_not_pad", return_tensors="pt").input_features
        state = functional.gelu(self.front.conv2(functional.gelu(self.front.conv1(mel.to(self.device)))))[0].T
        return state + self.front.embed_positions.weight[: len(state)]


class WaveformEncoder(Encoder):
    """wav2vec 2.0, HuBERT and WavLM. The large ones have their layer norms first, and one more at the end."""

    def __init__(self, model: Any, settings: dict[str, Any]) -> None:
        self._norms_first: bool = model.config.do_stable_layer_norm
        by_distance = _position_biases(model.encoder.layers[0].attention)
        layers = [self._layer(each, model.config.hidden_act, by_distance) for each in model.encoder.layers]
        super().__init__(model, layers, model.encoder.layer_norm if self._norms_first else nn.Identity())
        self._front_end = transformers.Wav2Vec2FeatureExtractor.from_dict(settings)

    def _layer(self, source: Any, activation: str, by_distance: Tensor | None) -> Layer:
        dense = source.feed_forward.intermediate_dense, source.feed_forward.output_dense
        layer = Layer(source.attention, (source.layer_norm, source.final_layer_norm), *dense, activation)
        layer.norms_first = self._norms_first
        layer.adapter = getattr(source, "adapter_layer", None)
        if by_distance is not None:
            layer.positions = GatedPositions(source.attention, by_distance)
        return layer

    def first_state(self, samples: np.ndarray) -> Tensor:
        values = self._front_end(samples, sampling_rate=RATE, return_tensors="pt").input_values
        projected = self.front.feature_projection(self.front.feature_extractor(values.to(self.device)).transpose(1, 2))
        state = projected[0] if isinstance(projected, tuple) else projected
        state = (state + self.front.encoder.pos_conv_embed(state))[0]
        return state if self._norms_first else self.front.encoder.layer_norm(state)


def _position_biases(attention: Any) -> Tensor | None:
    """WavLM's, which its first layer holds: (heads, distances), from the furthest back to the furthest ahead."""
    if not hasattr(attention, "rel_attn_embed"):
        return None
    back, ahead = attention.compute_bias(MOST_FRAMES, 1)[:, :, 0], attention.compute_bias(1, MOST_FRAMES)[:, 0]
    return torch.cat([back.flip(1), ahead[:, 1:]], dim=1)


def _use_onednn(linear: Any) -> None:
    """The same float32 product, about twice as fast where PyTorch's default library leaves AVX-512 unused."""
    weight, bias = linear.weight.to_mkldnn(), None if linear.bias is None else linear.bias.to_mkldnn()
    linear.forward = lambda rows: functional.linear(rows.contiguous().to_mkldnn(), weight, bias).to_dense()
