"""`attentive`, `finetune`, `checkpoint` and saved torch models, on tiny encoders with random weights."""

import os
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench.components.registry import Environment, Registry
from serbench.fitting.archive import Untrusted, model_bytes, model_from
from serbench.fitting.probe import Shape
from serbench_plugins.classifiers.attentive import Attentive
from serbench_plugins.classifiers.ridge import Ridge
from serbench_plugins.features.pretrained import Pretrained
from support import tone, work

torch = pytest.importorskip("torch", reason="needs the pretrained extra")
transformers = pytest.importorskip("transformers", reason="needs the pretrained extra")

SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
LARGE = {"do_stable_layer_norm": True, "feat_extract_norm": "layer"}
FAMILIES = [(family, style) for family in ("Wav2Vec2", "Hubert", "WavLM") for style in ({}, LARGE)]


def saved(folder, family="Wav2Vec2", head="Model", **options):
    torch.manual_seed(0)
    config = getattr(transformers, f"{family}Config")(conv_dim=[8] * 7, initializer_range=0.2, **SIZES, **options)
    model = getattr(transformers, family + head)(config).eval()
    model.save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(folder)
    return model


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
    written = {"finetune": {"model": "tiny", "learning_rate": 1e-3}}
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
