"""Every layer's mean on a GPU, as a careful researcher would write it with transformers, fed from all cores.

Whisper takes batches, padded to 30 s. wav2vec 2.0 takes a clip at a time, since padding would change its vectors.

usage: python -m speed.plain_gpu MODEL PRECISION FOLDER
"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import soundfile
import torch
from transformers import AutoFeatureExtractor, AutoModel


def inputs_of(front_end: Any, files: list[Path]) -> tuple[torch.Tensor, list[int]]:
    clips = [soundfile.read(file, dtype="float32")[0] for file in files]
    inputs = front_end(clips, sampling_rate=16_000, return_tensors="pt")
    return inputs[front_end.model_input_names[0]], [len(clip) // 320 for clip in clips]


def main(name: str, precision: str, folder: str) -> torch.Tensor:
    dtype, is_whisper = getattr(torch, precision), "whisper" in name
    files: Any = sorted(Path(folder).rglob("*.wav"))
    prepare = partial(inputs_of, AutoFeatureExtractor.from_pretrained(name))
    batches = torch.utils.data.DataLoader(
        files, 16 if is_whisper else 1, num_workers=os.cpu_count() or 1, collate_fn=prepare, pin_memory=True
    )
    model = AutoModel.from_pretrained(name, dtype=dtype)
    encoder, vectors = (model.encoder if is_whisper else model).cuda(), []
    for inputs, lengths in batches:
        states = encoder(inputs.to("cuda", dtype, non_blocking=True), output_hidden_states=True).hidden_states
        by_clip = zip(torch.cat(states, dim=2), lengths, strict=True)
        vectors += [frames[:length].float().mean(dim=0) for frames, length in by_clip]
    return torch.stack(vectors).cpu()


if __name__ == "__main__":
    with torch.inference_mode():
        main(*sys.argv[1:])
