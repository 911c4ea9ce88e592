import dataclasses
import io
import os
import zipfile

import numpy as np
import pandas as pd
import pytest
import skops.io
import soxr
from sklearn.preprocessing import FunctionTransformer

import serbench
from serbench.components.estimators import RegressorModel, VoteModel
from serbench.components.registry import Environment, Registry
from serbench.components.tuning import TunedModel
from serbench.fitting.archive import model_bytes
from serbench.models.file import ModelFile, described
from support import Study, write_audio

CLASSIFIERS = [
    "lr",
    "svm",
    "gmm",
    "ir",
    "majority",
    {"svm": {"kernel": "rbf", "C": {"tune": [1, 10]}}},
    {"sklearn": {"estimator": "sklearn.ensemble.RandomForestClassifier", "options": {"n_estimators": 5}}},
    {"sklearn": {"estimator": "sklearn.neighbors.KNeighborsClassifier"}},
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("models"))
    study.write({"conditions": {"noisy": ["white_noise"]}}, train=[["clean", "noisy"]], classifiers=["majority", "ir"])
    study.run(out=study.folder / "run", cache=study.folder / "cache")
    study.file.unlink()
    study.model = study.folder / "emotion.skops"
    study.printed = study.cli("train", "run", "--out", study.model, "--cache", "cache").stdout
    return study


@pytest.mark.parametrize("written", CLASSIFIERS, ids=str)
def test_every_built_in_classifier_predicts_the_same_after_saving(trained, tmp_path, written):
    rng, registry = np.random.default_rng(0), Registry(Environment(tmp_path))
    frames = list(rng.standard_normal((60, 20, 3), "f4") + np.arange(60, dtype="f4")[:, None, None] % 3)
    features = serbench.Features(np.mean(frames, axis=1), frames)
    training = serbench.Training(features, np.array(["anger", "fear", "calm"] * 20), np.arange(60), np.arange(60))
    model = registry.configure(serbench.Classifier, written).component.fit(training, 0)
    (tmp_path / "model").write_bytes(described(model_bytes(model), ModelFile.open(trained.model).about))
    loaded = ModelFile.open(tmp_path / "model").model(registry, ())
    for before, after in zip(*(dataclasses.astuple(own.predict(features)) for own in (model, loaded)), strict=True):
        np.testing.assert_array_equal(before, after)


def test_the_leader_is_trained_on_all_its_data_and_labels_in_a_new_process(trained, tmp_path):
    assert "main: mfcc_d_a + ir" in trained.printed
    assert "36 clips of emodb, clean+noisy" in trained.printed
    original = trained.emodb / "08a01Ta.wav"
    stereo = np.tile(soxr.resample(serbench.read_audio(original), 16000, 48000), (2, 1)).T
    copy = write_audio(tmp_path / "copy.flac", stereo, 48000, "PCM_24")
    assert trained.cli("predict", trained.model, trained.emodb, copy, "--out", tmp_path / "labels.csv").returncode == 0
    table = pd.read_csv(tmp_path / "labels.csv")
    assert list(table) == ["file", "predicted", "score_anger", "score_neutral", "score_sadness"]
    truth = [{"W": "anger", "N": "neutral", "T": "sadness"}[file[-6]] for file in table["file"][:-1]]
    assert table["predicted"].tolist() == [*truth, "sadness"]
    assert "08a01Ta.wav sadness" in " ".join(trained.cli("predict", trained.model, original).stdout.split())


def test_names_narrow_the_choice_and_nothing_is_overwritten(trained):
    with pytest.raises(serbench.InputError, match="Did you mean 'majority'"):
        serbench.train(trained.folder / "run", out="other", classifier="majorty")
    with pytest.raises(serbench.InputError, match="exists"):
        serbench.train(trained.folder / "run", out=trained.model)


def test_a_damaged_or_foreign_file_gets_a_clear_error(trained, tmp_path):
    content, about = trained.model.read_bytes(), ModelFile.open(trained.model).about
    newer = io.BytesIO()
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("serbench.json", '{"format_version": 99}')
    files = {
        content[: len(content) // 2]: "damaged",
        content[:500] + bytes(50) + content[550:]: "damaged",
        b"words": "not a model",
        skops.io.dumps(FunctionTransformer()): "not a model",
        newer.getvalue(): "newer serbench",
        described(
            model_bytes(TunedModel(FunctionTransformer(os.system), "")), about
        ): "system, which serbench does not vouch for",
        described(
            model_bytes(Environment(None)), about
        ): "serbench.components.configured.Environment, .*does not vouch for",
    }
    for content, message in files.items():
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(serbench.InputError, match=message):
            serbench.predict(tmp_path / "model", trained.emodb, cache=trained.folder / "cache")


def test_a_model_of_a_plugin_needs_it_named_and_never_imports_it_unasked(study):
    study.plugin("""
        class Level(serbench.FeatureSet):
            def extract(self, samples):
                return [samples.std()]

        class Constant:
            def predict(self, features):
                scores = np.eye(3)[[2] * len(features.vectors)]
                return serbench.Prediction.of_highest(np.array(["anger", "neutral", "sadness"]), scores)

        class Gloomy(serbench.Classifier):
            def fit(self, training, seed):
                return Constant()

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"level": Level}

        @serbench.hookimpl
        def serbench_classifiers():
            return {"gloomy": Gloomy}
    """)
    serbench.train(study.write(features=["level"], classifiers=["gloomy"]).run().folder, out="model")
    with pytest.raises(serbench.InputError, match=r"mine\.py\. Name them with --plugin"):
        serbench.predict("model", study.emodb)
    (study.data / "mine.py").write_bytes((study.folder / "mine.py").read_bytes())
    assert set(serbench.predict("model", study.emodb, plugins=[study.data / "mine.py"])["predicted"]) == {"sadness"}


def test_the_classes_that_model_files_name_keep_their_places_and_fields():
    """Changing one of these breaks saved models, and so needs a new format version with a migration."""
    from serbench_plugins.classifiers import any_sklearn, gmm, ir, lr, majority, ridge, svm

    classes = {
        serbench.EstimatorModel: "serbench.components.estimators estimator emotions",
        TunedModel: "serbench.components.tuning model chosen",
        any_sklearn.SklearnModel: "emotions labels scaler model",
        gmm.GmmModel: "emotions scaler mixtures uses_frames",
        ir.IrModel: "first inputs second",
        ir.Inputs: "responses features weight",
        lr.LogisticModel: "emotions scaler weights one_vs_rest",
        majority.MajorityModel: "emotions shares",
        serbench.Scaler: "serbench.components.scaling mean deviation",
        RegressorModel: "serbench.components.estimators regressors names task",
        VoteModel: "serbench.components.estimators classifier names",
        ridge.RidgeModel: "task names scaler weights intercepts",
        svm.SvrModel: "task names scaler kernel support weights intercepts",
        svm.SvmModel: "emotions scaler kernel support weights intercepts",
        svm.Kernel: "name gamma",
    }
    for cls, expected in classes.items():
        assert " ".join([cls.__module__, *(field.name for field in dataclasses.fields(cls))]).endswith(expected)
