import json
import os

import numpy as np
import pytest

import serbench
from serbench.execution.cache.keys import Keys
from serbench.execution.cache.store import Store
from serbench_plugins.features.pretrained import Pretrained
from serbench_plugins.systems.finetune import Finetune
from support import tone

TINY = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def transformers():
    pytest.importorskip("torch", reason="needs the pretrained extra")
    return pytest.importorskip("transformers", reason="needs the pretrained extra")


@pytest.fixture(scope="module")
def whisper(transformers):
    features = Pretrained(model=TINY)
    try:
        features.check()
    except serbench.InputError:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs {TINY} from Hugging Face")
    return features


def test_on_30_seconds_whisper_gives_the_librarys_own_hidden_states(whisper, transformers):
    import torch

    samples, folder = tone(seconds=30), whisper._saved.folder
    mel = transformers.WhisperFeatureExtractor.from_pretrained(folder)(
        samples, sampling_rate=16000, return_tensors="pt"
    )
    with torch.inference_mode():
        states = transformers.WhisperModel.from_pretrained(folder).encoder(
            mel.input_features, output_hidden_states=True
        )
    expected = np.concatenate([state[0].mean(dim=0) for state in states.hidden_states])
    np.testing.assert_allclose(whisper.extract(samples), expected, atol=2e-3)
    assert len(whisper.column_names()) == 5 * 384
    np.testing.assert_allclose(whisper.extract(np.tile(samples, 2)), expected, atol=2e-3)  # in two windows


def test_a_vector_depends_on_its_clip_alone_and_layers_choose_part_of_it(whisper):
    first = whisper.extract(tone())
    assert np.isfinite(whisper.extract(tone(seconds=0.025))).all()
    np.testing.assert_array_equal(whisper.extract(tone()), first)
    np.testing.assert_array_equal(
        Pretrained(model=TINY, layers=[2, 0]).extract(tone()), first.reshape(5, -1)[[2, 0]].ravel()
    )
    with pytest.raises(serbench.InputError, match="layers 0 to 4"):
        Pretrained(model=TINY, layers=9).check()


def test_a_run_and_its_model_hold_the_revision(whisper, study):
    results = study.write(features=[{"pretrained": {"model": TINY, "layers": "last"}}], classifiers=["lr"]).run(jobs=1)
    commit = results.record["benchmark"]["experiments"]["main"]["features"][0][0]["options"]["revision"]
    assert (results.scores["uar"].item(), len(commit)) == (1, 40)
    assert whisper.cache_identity()["revision"] == commit
    assert serbench.train(results.folder, out="model", jobs=1)["features"][0]["pretrained"]["revision"] == commit


def test_a_folder_in_the_working_directory_does_not_stand_in_for_a_named_model(whisper, tmp_path):
    system = Finetune(model=TINY)
    (tmp_path / TINY).mkdir(parents=True)
    derived = [whisper.selected_from()[0], system.vectors_from(), system.frames_from()]
    assert [features.model for features in derived] == [TINY] * 3


def test_a_model_in_a_folder_counts_by_its_content(transformers, tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    keys, vectors = set(), []
    for _ in range(2):
        transformers.HubertModel(transformers.HubertConfig(conv_dim=[8] * 7, **sizes)).save_pretrained("saved")
        transformers.Wav2Vec2FeatureExtractor().save_pretrained("saved")
        features = Pretrained(model="saved")
        features.check()
        keys.add(Keys(Store.open(None), {}, {}).of(features))
        vectors.append(features.extract(tone(seconds=0.025)))
    assert np.isfinite(vectors).all()
    assert (len(keys), np.allclose(*vectors)) == (2, False)


def test_a_model_with_code_of_its_own_is_refused(transformers, tmp_path):
    (tmp_path / "custom").mkdir()
    (tmp_path / "custom" / "config.json").write_text('{"model_type": "mine", "auto_map": {"AutoModel": "code.Mine"}}')
    with pytest.raises(serbench.InputError, match="not one of whisper"):
        Pretrained(model="custom").check()


def test_without_the_extra_the_refusal_gives_the_install_command(monkeypatch):
    monkeypatch.setattr("serbench_plugins.neural.find_spec", lambda name: None)
    with pytest.raises(serbench.InputError, match=r"pip install '\.\[pretrained\]'"):
        Pretrained().check()


def test_a_feature_set_on_a_gpu_runs_in_one_worker_which_the_others_feed(study, own_workers):
    study.plugin("""
        import os, warnings

        class Signed(serbench.Augmenter):
            def apply(self, samples, draw):
                warnings.warn("signed")
                return np.append(samples, os.getpid())

        class Device(serbench.FeatureSet):
            def uses_gpu(self):
                return True

            def extract(self, samples):
                with open("pids", "a") as log:
                    print(os.getpid(), int(samples[-1]), file=log)
                return samples[:5]

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"device": Device}

        @serbench.hookimpl
        def serbench_augmenters():
            return {"signed": Signed}
    """)
    top = {"conditions": {"signed": ["signed"]}}
    results = study.write(top, features=["device"], classifiers=["lr"], train=["signed"], test=["signed"]).run(jobs=2)
    signed = [(extracted, augmented) for extracted, augmented in np.loadtxt("pids") if augmented > 100]
    extractors, augmenters = map(set, zip(*signed, strict=True))
    assert (results.ok, len(extractors), extractors & augmenters) == (True, 1, set())
    assert any("signed" in note for note in results.notices.notes)


def test_only_one_set_of_weights_is_fetched_and_a_processor_may_hold_the_front_end(transformers, tmp_path, monkeypatch):
    import huggingface_hub

    (folder := tmp_path / ("c" * 40)).mkdir()
    offered = {
        "config.json": {"model_type": "whisper", "encoder_layers": 2},
        "processor_config.json": {"feature_extractor": {"sampling_rate": 16000}},
        "model.safetensors": {},
        "model.safetensors.index.fp32.json": {},
        "model.fp32-00001-of-00002.safetensors": {},
        "pytorch_model.bin": {},
    }

    def download(model, name, **options):
        if name not in offered:
            raise huggingface_hub.errors.EntryNotFoundError(name)
        (folder / name).write_text(json.dumps(offered[name]))
        return str(folder / name)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    Pretrained(model="some/model").check()
    assert sorted(file.name for file in folder.iterdir()) == [
        "config.json",
        "model.safetensors",
        "processor_config.json",
    ]
    (folder / "processor_config.json").unlink()
    with pytest.raises(serbench.InputError, match="no preprocessor_config"):
        Pretrained(model=folder).check()


def test_the_device_can_be_chosen(whisper, monkeypatch):
    import torch

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 2)
    monkeypatch.setenv("SERBENCH_DEVICE", "cuda:1")
    assert serbench.torch_device() == torch.device("cuda", 1)
    monkeypatch.setenv("SERBENCH_DEVICE", "auto")
    assert whisper.uses_gpu()
    monkeypatch.setenv("SERBENCH_DEVICE", "cpu")
    assert not whisper.uses_gpu()
    monkeypatch.setenv("SERBENCH_DEVICE", "cuda:77")
    with pytest.raises(serbench.InputError, match=r"'cuda:77' cannot be used.* cpu, cuda, cuda:0, cuda:1\."):
        whisper.check()
