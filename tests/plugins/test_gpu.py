"""On a real GPU: the processor's results, the same each time, and models that can leave it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench_plugins.features.pretrained import Pretrained
from support import work, write_audio

torch = pytest.importorskip("torch", reason="needs the pretrained extra")
tiny_models = pytest.importorskip("tiny_models", reason="needs the pretrained extra")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

WIDE = {"hidden_size": 256, "num_attention_heads": 4, "initializer_range": 0.05}  # to meet the kernels of real models
ENCODERS = {
    "whisper": tiny_models.saved_whisper,
    "wav2vec2": lambda folder: tiny_models.saved(folder, **WIDE),
    "large wavlm": lambda folder: tiny_models.saved(folder, "WavLM", **WIDE, **tiny_models.LARGE),
}

PLUGIN = """
    import torch

    class Net(torch.nn.Module):
        def __init__(self, names):
            super().__init__()
            self.names = names
            self.front = torch.nn.Sequential(torch.nn.Conv1d(1, 64, 40, 8), torch.nn.Conv1d(64, 64, 3))
            self.dropout = torch.nn.Dropout()
            self.head = torch.nn.Linear(64, len(names))

        def forward(self, samples):
            sound = torch.as_tensor(samples, device=self.head.weight.device)[None, None]
            frames = self.dropout(self.front(sound))[0].T
            everywhere = torch.zeros(len(frames), dtype=torch.long, device=frames.device)
            return self.head(frames.new_zeros(1, 64).index_add(0, everywhere, frames)[0] / len(frames))

        def predict(self, samples):
            return dict(zip(self.names, self(samples).softmax(dim=0)))

    class Mine(serbench.System):
        def uses_gpu(self):
            return True

        def fit(self, training, seed):
            net = Net(training.names).to(serbench.torch_device())
            targets = torch.tensor(training.targets, device=serbench.torch_device())
            optimiser = torch.optim.SGD(net.parameters(), lr=0.01)
            for samples, target in zip(training.audio, targets):
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(net(samples), target).backward()
                optimiser.step()
            return net

    class Drawn(serbench.FeatureSet):
        def uses_gpu(self):
            return True

        def extract(self, samples):
            return torch.randn(4, device=serbench.torch_device()).cpu().numpy()

    @serbench.hookimpl
    def serbench_systems():
        return {"mine": Mine}

    @serbench.hookimpl
    def serbench_feature_sets():
        return {"drawn": Drawn}
"""


@pytest.mark.parametrize("encoder", ENCODERS)
@pytest.mark.parametrize(("precision", "error"), [("float32", 1e-4), ("bfloat16", 0.03)])
def test_packed_clips_have_their_own_vectors_which_are_the_processors(tmp_path, monkeypatch, encoder, precision, error):
    ENCODERS[encoder](tmp_path)
    rng = np.random.default_rng(0)
    clips = [0.1 * rng.standard_normal(length, "f4") for length in (400, 500_001, *rng.integers(400, 130_000, 40))]
    features = Pretrained(model=tmp_path, pooling="mean_std", precision=precision)
    together = np.array(features.extract_batch(clips))
    assert features.encoder.arithmetic.device.type == "cuda"
    np.testing.assert_array_equal(together, [features.extract(clip) for clip in clips])
    np.testing.assert_array_equal(together[::-1], features.extract_batch(clips[::-1]))
    monkeypatch.setenv("SERBENCH_DEVICE", "cpu")
    expected = np.array(Pretrained(model=tmp_path, pooling="mean_std").extract_batch(clips))
    assert (np.linalg.norm(together - expected, axis=1) < error * np.linalg.norm(expected, axis=1)).all()


@pytest.mark.parametrize("system", ["mine", {"finetune": {"model": "tiny", "epochs": 2, "learning_rate": 1e-4}}])
def test_training_repeats_exactly_and_its_model_runs_on_a_processor(study, monkeypatch, system):
    tiny_models.saved(study.data / "tiny", **WIDE)
    for file in study.emodb.glob("*.wav"):  # long enough for attention's gradient to be shared among threads
        write_audio(file, np.tile(serbench.read_audio(file), 8))
    study.plugin(PLUGIN)
    keys = {"features": [], "classifiers": [], "split": {"speaker_folds": {"folds": 2}}, "keep_scores": True}
    first = study.write(systems=[system], **keys).run(jobs=2)
    assert first.ok
    pd.testing.assert_frame_equal(first.predictions, study.run(cache="fresh", jobs=1).predictions, check_exact=True)
    assert work(study.run(jobs=1)) == (0, 0)
    serbench.train(first, out="model", jobs=1)
    plugins, samples = study.plugins, serbench.read_audio(study.emodb / "08a01Ta.wav")
    on_gpu = serbench.load_model("model", plugins=plugins).predict(samples, 16_000)
    monkeypatch.setenv("SERBENCH_DEVICE", "cpu")
    on_processor = serbench.load_model("model", plugins=plugins).predict(samples, 16_000)
    pd.testing.assert_frame_equal(on_processor, on_gpu, atol=2e-3)


def test_numbers_drawn_on_the_gpu_depend_on_the_clip_alone(study):
    study.plugin(PLUGIN)
    first, second = (serbench.extract("emodb", "drawn", plugins=study.plugins, cache=cache, jobs=1) for cache in "ab")
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    assert not first.duplicated().any()


def test_the_main_process_leaves_the_gpu_to_its_worker(study, monkeypatch):
    """A cluster's GPUs often admit one process."""
    tiny_models.saved(study.data / "tiny")
    monkeypatch.setenv("SERBENCH_DEVICE", "cuda:0")
    script = """
import serbench, torch
serbench.extract("emodb", {"pretrained": {"model": "tiny", "precision": "bfloat16"}}, jobs=1)
print(torch._C._cuda_hasPrimaryContext(0))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False"]
