"""Running a frozen encoder on one clip at a time, with no padding, so that nothing but the clip shapes its vector."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from serbench import RATE, InputError
from serbench_plugins.features.pretrained.hub import front_end_settings

WINDOW = 30 * RATE  # all that Whisper has positions for; a longer clip is cut into equal windows


def chosen_device() -> torch.device:
    """SERBENCH_DEVICE, such as `cpu` or `cuda:1`; else any accelerator."""
    if (name := os.environ.get("SERBENCH_DEVICE") or "auto") == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f"the device '{name}' cannot be used ({reason}). Choose cpu, auto or one like cuda:0."
        ) from None


class Encoder:
    """A subclass says which part of the saved model to keep, and how to get its layers' outputs."""

    front_end_class = "Wav2Vec2FeatureExtractor"

    def __init__(self, folder: Path) -> None:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
        model, report = transformers.AutoModel.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True, **safely
        )
        # These would be drawn at random. A vector for masking is of use only in training.
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith(("masked_spec", "decoder"))):
            raise ValueError(f"{folder} lacks some of its encoder's weights, such as {missing[0]}")
        self.device = chosen_device()
        self.network = self.keep(model).eval().requires_grad_(False).to(self.device)
        self.front_end = getattr(transformers, self.front_end_class).from_dict(front_end_settings(folder))
        torch.backends.cudnn.allow_tf32 = False
        if self.device.type == "cpu" and torch.backends.mkldnn.is_available():
            for module in self.network.modules():
                if isinstance(module, torch.nn.Linear):
                    _use_onednn(module)

    def means(self, samples: np.ndarray, layers: Sequence[int]) -> np.ndarray:
        """(layers, width)."""
        sums, frames = [], 0
        with torch.inference_mode():
            for window in np.array_split(samples, -(-len(samples) // WINDOW)):
                states = list(islice(self.states(window), max(layers) + 1))
                sums.append(torch.stack([states[layer].sum(dim=0) for layer in layers]))
                frames += len(states[0])
        return (torch.stack(sums).sum(dim=0) / frames).cpu().numpy()

    def keep(self, model: Any) -> Any:
        return model

    def states(self, samples: np.ndarray) -> Iterator[torch.Tensor]:
        """Each layer's (frames, width) output, as transformers' `hidden_states` has them."""
        raise NotImplementedError


class WaveformEncoder(Encoder):
    """wav2vec 2.0, HuBERT and WavLM."""

    def states(self, samples: np.ndarray) -> Iterator[torch.Tensor]:
        values = self.front_end(samples, sampling_rate=RATE, return_tensors="pt").input_values
        return (state[0] for state in self.network(values.to(self.device), output_hidden_states=True).hidden_states)


class WhisperEncoder(Encoder):
    """The library's own forward pass insists on 30 s of input, so its parts are run here on the clip's own frames."""

    front_end_class = "WhisperFeatureExtractor"

    def keep(self, model: Any) -> Any:
        return model.encoder

    def states(self, samples: np.ndarray) -> Iterator[torch.Tensor]:
        network = self.network
        mel = self.front_end(samples, sampling_rate=RATE, padding="do_not_pad", return_tensors="pt").input_features
        state = functional.gelu(network.conv2(functional.gelu(network.conv1(mel.to(self.device)))))[0].T
        state = state.contiguous() + network.embed_positions.weight[: len(state)]
        for layer in network.layers:
            yield state
            attention, heard = layer.self_attn, layer.self_attn_layer_norm(state)
            query, key, value = (
                project(heard).view(1, len(state), attention.num_heads, -1).transpose(1, 2)
                for project in (attention.q_proj, attention.k_proj, attention.v_proj)
            )
            state = state + attention.out_proj(
                functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).flatten(1)
            )
            state = state + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(state))))
        yield network.layer_norm(state)


def _use_onednn(linear: Any) -> None:
    """The same float32 product, about twice as fast as through PyTorch's default library on some processors."""
    weight, bias = linear.weight.to_mkldnn(), None if linear.bias is None else linear.bias.to_mkldnn()
    linear.forward = lambda rows: functional.linear(rows.contiguous().to_mkldnn(), weight, bias).to_dense()
