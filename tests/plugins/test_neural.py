"""`attentive`, `finetune`, `checkpoint` and saved torch models, on tiny encoders with random weights."""

import os
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench.components.registry import Environment, Registry
from serbench.components.seeding import prepare_torch, seed_globals
from serbench.fitting.archive import Untrusted, model_bytes, model_from
from serbench.fitting.probe import Shape
from serbench_plugins import neural
from serbench_plugins.classifiers.attentive import Attentive
from serbench_plugins.classifiers.ridge import Ridge
from serbench_plugins.features.pretrained import Pretrained
from support import tone, work

torch = pytest.importorskip("torch", reason="needs the pretrained extra")
transformers = pytest.importorskip("transformers", reason="needs the pretrained extra")
tiny_models = pytest.importorskip("tiny_models")

saved, LARGE = tiny_models.saved, tiny_models.LARGE
FAMILIES = [(family, style) for family in ("Wav2Vec2", "Hubert", "WavLM") for style in ({}, LARGE)]
FAMILIES += [
    ("Wav2Vec2", LARGE | {"adapter_attn_dim": 4, "conv_bias": True, "hidden_act": "gelu_new", "layer_norm_eps": 0.1}),
    ("Hubert", {"conv_pos_batch_norm": True, "feat_proj_layer_norm": False, "num_conv_pos_embeddings": 5}),
    ("WavLM", {"num_buckets": 16, "max_bucket_distance": 20, "conv_bias": True}),
]


@pytest.mark.parametrize(("family", "style"), FAMILIES)
def test_frames_are_the_librarys_and_packed_top_layers_give_each_clips_own_vector(tmp_path, family, style):
    model, clips = saved(tmp_path, family, **style), [tone(), tone(300, seconds=0.5)]
    with torch.no_grad():
        output = model(torch.from_numpy(clips[0])[None], output_hidden_states=True)
    expected = torch.cat([*output.hidden_states[:-1], output.last_hidden_state], dim=2)[0]
    whole, frozen = Pretrained(model=tmp_path), Pretrained(model=tmp_path, layers=1)
    np.testing.assert_allclose(whole.extract_frames(clips[0]), expected, atol=1e-4)
    vectors = torch.tensor(np.array([whole.extract(clip) for clip in clips]))
    frames = [torch.from_numpy(frozen.extract_frames(clip)) for clip in clips]
    blanked = torch.cat([vectors[:, :64], torch.zeros(2, 64)], dim=1)
    np.testing.assert_allclose(whole.encoder.top_layers(2)(blanked, frames), vectors, atol=1e-4)


@pytest.mark.parametrize("layout", ["with a head", "in shards", "pickled, under torch's older names"])
def test_weights_are_found_however_they_were_saved(tmp_path, layout):
    model = saved(tmp_path / "other", head="ForCTC")
    model.wav2vec2.save_pretrained(tmp_path / "plain")
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(tmp_path / "plain")
    if layout != "with a head":
        (tmp_path / "other" / "model.safetensors").unlink()
    if layout == "in shards":
        model.save_pretrained(tmp_path / "other", max_shard_size="20KB")
    elif layout != "with a head":
        older = {"parametrizations.weight.original0": "weight_g", "parametrizations.weight.original1": "weight_v"}
        weights = model.state_dict()
        for new, old in older.items():
            weights = {name.replace(new, old): values for name, values in weights.items()}
        torch.save(weights, tmp_path / "other" / "pytorch_model.bin")
    plain, other = (Pretrained(model=tmp_path / name).extract(tone()) for name in ("plain", "other"))
    np.testing.assert_array_equal(other, plain)


def test_a_missing_weight_is_named(tmp_path):
    from safetensors.torch import save_file

    weights = saved(tmp_path).state_dict()
    del weights["encoder.layers.1.attention.k_proj.bias"]
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match=r"lacks .* encoder.layers.1.attention.k_proj.bias"):
        Pretrained(model=tmp_path).extract(tone())


def varied_clips():
    rng = np.random.default_rng(0)
    return [0.1 * rng.standard_normal(length, "f4") for length in (400, 90_001, 7_777, 16_000, 50_000)]


@pytest.mark.parametrize("style", [{}, LARGE])
def test_in_bfloat16_packed_clips_have_their_own_vectors_near_those_of_float32(tmp_path, monkeypatch, style):
    saved(tmp_path, "WavLM", **style)
    monkeypatch.setattr("serbench_plugins.neural.has_bfloat16", lambda: True)  # torch emulates it where it must
    if not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    quick, clips = Pretrained(model=tmp_path, precision="bfloat16", pooling="mean_std"), varied_clips()
    together = np.array(quick.extract_batch(clips))
    np.testing.assert_array_equal(together, [quick.extract(clip) for clip in clips])
    np.testing.assert_array_equal(together[::-1], quick.extract_batch(clips[::-1]))
    exact = np.array(Pretrained(model=tmp_path, pooling="mean_std").extract_batch(clips))
    assert 0 < np.median(np.abs(together - exact)) < 0.005


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs a torch with oneDNN")
@pytest.mark.parametrize("choices", [["uses_onednn"], ["packs_clips"], ["uses_onednn", "packs_clips"]])
def test_each_way_of_taking_products_gives_the_same_vectors(tmp_path, monkeypatch, choices):
    from serbench_plugins.features.pretrained.products import Arithmetic

    clips = varied_clips()
    for folder in ("one", "other"):
        saved(tmp_path / folder)
    expected = Pretrained(model=tmp_path / "one").extract_batch(clips)
    for choice in ("uses_onednn", "packs_clips"):
        monkeypatch.setattr(Arithmetic, choice, choice in choices)
    features = Pretrained(model=tmp_path / "other")
    np.testing.assert_allclose(features.extract_batch(clips), expected, atol=1e-4)
    np.testing.assert_array_equal(features.extract_batch(clips), [features.extract(clip) for clip in clips])


@pytest.mark.parametrize(("device", "is_prepared"), [("auto", True), ("cpu", False)])
def test_a_gpu_is_seeded_before_its_first_use_unless_the_processor_was_chosen(monkeypatch, device, is_prepared):
    generator, modes = torch.Generator(), []
    monkeypatch.setenv("SERBENCH_DEVICE", device)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "init", lambda: monkeypatch.setattr(torch.cuda, "default_generators", [generator]))
    monkeypatch.setattr(torch, "are_deterministic_algorithms_enabled", lambda: False)
    monkeypatch.setattr(torch, "set_deterministic_debug_mode", modes.append)
    prepare_torch({"torch"})
    seed_globals(7)
    assert (generator.initial_seed() == 7, modes == ["warn"]) == (is_prepared, is_prepared)


def test_bfloat16_is_kept_by_a_saved_model_and_refused_where_the_processor_lacks_it(study, monkeypatch, own_workers):
    saved(study.data / "tiny")
    monkeypatch.setattr(neural, "has_bfloat16", lambda: True)  # torch emulates it where it must
    study.plugin("""
        from serbench_plugins import neural
        import multiprocessing

        if multiprocessing.parent_process():
            neural.has_bfloat16 = lambda: True

        @serbench.hookimpl
        def serbench_feature_sets():
            return {}
    """)
    study.write(features=[{"pretrained": {"model": "tiny", "precision": "bfloat16"}}], classifiers=["ridge"])
    about = serbench.train(study.run(jobs=1), out="model", jobs=1)
    assert about["features"][0]["pretrained"]["precision"] == "bfloat16"
    assert serbench.load_model("model").predict(tone(), 16_000)["predicted"].isin(about["emotions"]).all()
    monkeypatch.setattr(neural, "has_bfloat16", lambda: False)
    assert "lacks it" in str(study.refusal())
    with pytest.raises(serbench.InputError, match="lacks it"):
        serbench.load_model("model")


def test_deviations_are_over_all_of_a_long_clips_frames_and_peak_ignores_the_level(tmp_path):
    saved(tmp_path)
    samples = np.concatenate([tone(seconds=16), 0.01 * tone(900, seconds=16)])
    features = Pretrained(model=tmp_path, pooling="mean_std", layers=[3, 1])
    frames = features.extract_frames(samples)
    np.testing.assert_allclose(features.extract(samples), [*frames.mean(axis=0), *frames.std(axis=0)], atol=1e-4)
    assert features.column_names()[63:65] == ["layer1[31]", "layer3[0]_std"]
    levelled, clip = Pretrained(model=tmp_path, level="peak"), tone()
    for extract in (levelled.extract, levelled.extract_frames):
        np.testing.assert_array_equal(extract(clip / 1024), extract(clip))
    assert not np.allclose(features.extract(clip / 1024), features.extract(clip), atol=1e-3)


def test_one_pass_serves_every_layer_and_pooling(study):
    saved(study.data / "tiny")
    grid = {"pretrained": {"model": "tiny", "layers": {"grid": [0, 2]}, "pooling": {"grid": ["mean", "mean_std"]}}}
    results = study.write(features=[grid], classifiers=["ridge"]).run()
    assert (len(results.scores), work(results)[0]) == (4, len(list(study.emodb.glob("*.wav"))))
    options = {"model": "tiny", "layers": [3, 1], "pooling": "mean_std"}
    assert work(study.write(features=[{"pretrained": options}], classifiers=["ridge"]).run())[0] == 0
    row = serbench.extract("emodb", {"pretrained": options}).loc["08a01Ta"]
    alone = Pretrained(**options | {"model": study.data / "tiny"})
    np.testing.assert_allclose(row, alone.extract(serbench.read_audio(study.emodb / "08a01Ta.wav")), atol=1e-5)


def test_the_pass_for_frames_gives_the_vectors_too(study, monkeypatch):
    from serbench.features import feature_store

    saved(study.data / "tiny")
    asked, jobs_of = [], feature_store.extract_jobs
    monkeypatch.setattr(feature_store, "extract_jobs", lambda *given: asked.append(given[1].frames) or jobs_of(*given))
    features = {"pretrained": {"model": "tiny", "layers": 1, "pooling": "mean_std", "level": "peak"}}
    study.plugin("""
        class Warns(serbench.Augmenter):
            def apply(self, samples, draw):
                return __import__("warnings").warn("heard") or samples

        @serbench.hookimpl
        def serbench_augmenters():
            return {"warns": Warns}
    """)
    for classifier in ({"attentive": {"epochs": 1}}, "ridge"):
        study.write(
            {"conditions": {"it": ["warns"]}}, features=[features], classifiers=[classifier], test=["clean", "it"]
        )
        assert any("heard" in note for note in study.run().notices.notes)
    from_frames = serbench.extract("emodb", features)
    assert asked == [True]
    pd.testing.assert_frame_equal(from_frames, serbench.extract("emodb", features, cache="fresh"), check_exact=True)


def test_attention_finds_the_one_frame_that_tells_where_a_mean_cannot():
    rng = np.random.default_rng(0)
    labels, frames = np.arange(600) % 2, rng.standard_normal((600, 60, 4), "f4")
    frames[:, 0, :2] = np.column_stack([np.full(600, 8), 4 * labels - 2])  # a marker, and the answer
    features = serbench.Features(frames.mean(axis=1), list(frames))
    everything = serbench.Training(features, labels.astype(str), np.arange(600), np.arange(600) // 50)
    training, test = everything.take(np.arange(400)), everything.take(np.arange(400, 600))
    heads = (Ridge(), Attentive(heads=1, learning_rate=0.05))
    plain, attentive = (test.merit(head.fit(training, 0).predict(test.features)) for head in heads)
    assert plain < 0.7 < 0.95 < attentive


@pytest.mark.parametrize("task", ["categories", "ratings", "votes"])
def test_finetune_lowers_the_dev_error_on_each_task_and_leaves_the_encoder_alone(tmp_path, task):
    saved(tmp_path / "tiny")
    written = {"finetune": {"model": "tiny", "learning_rate": 1e-4}}
    system = Registry(Environment(tmp_path)).configure(serbench.System, written).component
    training = Shape(("a", "b", "c"), 0, 0, task, audio=True).training()
    clips = training.audio
    vectors = np.array([system.vectors_from().extract(clip) for clip in clips])
    features = serbench.Features(vectors, [system.frames_from().extract_frames(clip) for clip in clips])
    training = replace(training, features=features, count_epochs=range)
    model = system.fit(replace(training, dev=training), 0)
    assert model.chosen != "epochs=0"
    assert training.merit(model.predict(features)) >= training.merit(Ridge().fit(training, 0).predict(features))
    np.testing.assert_array_equal(system.vectors_from().extract(clips[0]), vectors[0])


def test_neural_entries_are_kept_saved_and_the_same_on_a_cold_cache(study):
    saved(study.data / "tiny", "WavLM")
    finetune = {"finetune": {"model": "tiny", "epochs": 2, "name": "tuned"}}
    keys = {"features": [{"pretrained": {"model": "tiny"}}], "classifiers": [{"attentive": {"epochs": 2}}, "gmm"]}
    keys |= {
        "systems": [finetune],
        "keep_scores": True,
        "split": {"speaker_folds": {"folds": 2}},
        "train": [["clean", "noisy"]],
    }
    top = {"conditions": {"noisy": ["white_noise"]}}
    first = study.write(top, **keys).run()
    assert first.ok
    assert [note[:28] for note in first.notices.notes[1:]] == ["gmm models one vector per cl"]
    second = study.write(top, test=["clean", "noisy"], **keys).run()
    assert work(second)[1] == 2  # those of gmm
    pd.testing.assert_frame_equal(second.predictions, study.run(cache="fresh", jobs=1).predictions, check_exact=True)
    serbench.train(second, system="tuned", out="model")
    assert "tensors.safetensors" in zipfile.ZipFile("model").namelist()
    file = study.emodb / "08a01Ta.wav"
    loaded = serbench.load_model("model").predict(serbench.read_audio(file), 16_000)
    pd.testing.assert_frame_equal(loaded, serbench.predict("model", file).assign(file=""), atol=1e-3)
    assert "needs frames, and cannot take ec2010" in str(
        study.write(features=["ec2010"], classifiers=["attentive"]).refusal()
    )


def checkpoint(study, options=None, **keys):
    systems = [{"checkpoint": {"model": "mine"} | (options or {})}]
    return study.write(features=[], classifiers=[], systems=systems, **keys)


def test_a_checkpoints_scores_are_the_librarys_own_under_its_labels(study):
    names = dict(enumerate(["LABEL_0", "Neutral", "calm", "happy"]))
    model = saved(study.data / "mine", head="ForSequenceClassification", id2label=names)
    results = checkpoint(study, {"labels": {"LABEL_0": "ang"}}, relabel={}, keep_scores=True).run()
    rows = results.predictions
    clips = np.array([serbench.read_audio(study.emodb / f"{name}.wav") for name in rows["utterance"]])
    with torch.no_grad():
        expected = model(torch.from_numpy(clips)).logits.softmax(dim=1)[:, :2].numpy()
    np.testing.assert_allclose(rows[["score_anger", "score_neutral"]], expected, atol=1e-5)
    assert rows["predicted"].tolist() == [["anger", "neutral"][best] for best in expected.argmax(axis=1)]
    assert "has no sadness, and its calm, happy play no part" in results.notices.notes[1]
    assert "Did you mean 'LABEL_0'" in str(checkpoint(study, {"labels": {"LABEL0": "anger"}}).refusal())


def test_a_checkpoint_that_would_give_nonsense_is_refused(study):
    saved(study.data / "mine")
    assert "no audio classifier" in str(checkpoint(study).refusal())
    saved(study.data / "mine", head="ForSequenceClassification")
    assert "`labels: {LABEL_0: anger}`" in str(checkpoint(study).refusal())
    config = (study.data / "mine" / "config.json").read_text()
    saved(study.data / "mine")
    (study.data / "mine" / "config.json").write_text(config)
    results = checkpoint(study, {"labels": {"0": "anger", "1": "neutral"}}).run()
    assert "lacks weights that would be drawn at random" in results.scores["reason"].item()


def test_a_regression_checkpoint_gives_its_own_values(tmp_path):
    model = saved(tmp_path / "mine", head="ForSequenceClassification", id2label={0: "arousal", 1: "valence"})
    system = Registry(Environment(tmp_path)).configure(serbench.System, {"checkpoint": {"model": "mine"}}).component
    with torch.no_grad():
        expected = model(torch.from_numpy(tone())[None]).logits[0].tolist()
        assert list(system.predict(tone()).values()) == pytest.approx(expected, abs=1e-5)


def test_torchs_layers_come_back_whole_and_nothing_else_of_torch_does(tmp_path):
    nn, registry = torch.nn, Registry(Environment(tmp_path))
    shared = nn.Linear(4, 4)
    layers = [shared, nn.BatchNorm1d(4), nn.TransformerEncoderLayer(4, 2, 8, activation="gelu"), shared, nn.LSTM(4, 3)]
    network, frames = nn.Sequential(*layers).eval(), torch.randn(5, 4)
    network.extras = (torch.float32, {"steps": torch.arange(3)})
    copy = model_from(model_bytes(network), registry)
    assert torch.equal(copy(frames)[0], network(frames)[0])
    assert copy[0] is copy[3]
    assert (copy.extras[0], copy.extras[1]["steps"].tolist()) == (torch.float32, [0, 1, 2])
    for function in (torch.load, os.system):
        network.extras = function
        with pytest.raises(Untrusted, match=function.__name__):
            model_from(model_bytes(network), registry)
