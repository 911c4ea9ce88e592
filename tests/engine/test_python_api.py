"""Benchmarks as dictionaries with objects in them, wrong arguments, and labelling arrays and long recordings."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soxr
from hypothesis import given, strategies as st
from sklearn.ensemble import ExtraTreesClassifier

import serbench
from serbench.models.windows import Windows
from support import PITCH_HZ, Study, tone, write_audio


def benchmark(**keys):
    return {"data": "data", "experiments": {"main": {"corpora": ["emodb"], "features": ["mfcc_d_a"]} | keys}}


def test_a_dictionary_with_an_estimator_gives_what_the_file_does(study):
    written = {"estimator": "sklearn.ensemble.ExtraTreesClassifier", "options": {"n_estimators": 3}, "scale": False}
    expected = study.write(classifiers=[{"sklearn": written}], keep_scores=True).run().predictions
    trees = ExtraTreesClassifier(np.int64(3).item())
    results = serbench.run(
        benchmark(classifiers=(trees,), keep_scores=np.True_, corpora=[{"emodb": {"path": study.emodb}}])
    )
    pd.testing.assert_frame_equal(results.predictions.filter(like="score_"), expected.filter(like="score_"))
    assert results.scores["classifier"].item() == "ExtraTreesClassifier(n_estimators=3)"
    assert not hasattr(trees, "estimators_")
    assert "<td>ExtraTreesClassifier(n_estimators=3)</td>" in results._repr_html_()
    trees.n_estimators = 4
    assert serbench.plan(benchmark(classifiers=[trees], keep_scores=True)).fits_to_run == 4
    assert "was an object in a Python program" in subprocess.run(
        [sys.executable, "-m", "serbench", "train", results.folder, "--out", "model"], capture_output=True, text=True
    ).stderr.replace("\n", " ")


NOTEBOOK = """
from functools import cached_property
import numpy as np, serbench
from sklearn.base import BaseEstimator, ClassifierMixin

class Spectrum(serbench.FeatureSet):
    bins: int = 10

    @cached_property
    def window(self):
        return np.hanning(800)

    def extract(self, samples):
        return GAIN * np.abs(np.fft.rfft(np.resize(samples, 800) * self.window))[: self.bins]

class Centroid(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def predict(self, X):
        return self.classes_[((X[:, None] - self.means_) ** 2).sum(axis=2).argmin(axis=1)]

for GAIN in (1, 1, 0):
    pair = {"pair": {"features": Spectrum(bins=20), "classifier": Centroid()}}
    results = serbench.run({"data": "data", "experiments": {"a": {"corpora": "emodb", "systems": pair}}}, jobs=2)
    print(*results.scores.loc[0, ["system", "accuracy"]], results.record["work"]["fits_run"])
"""


def test_classes_of_a_notebook_reach_two_workers_and_are_cached_by_all_that_they_hold(study):
    source = "import serbench.reporting.outline as o; o.MOST_FIGURES = 0\n" + NOTEBOOK
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=False)
    name = "Spectrum(bins=20) + Centroid"
    assert done.stdout.splitlines() == [f"{name} 1.0 4", f"{name} 1.0 0", f"{name} {1 / 3} 4"], done.stderr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: serbench.run(3), "path should be a path or a dictionary, not 3"),
        (lambda: serbench.run("a.yaml", jobs="2"), "jobs should be a whole number"),
        (lambda: serbench.run("a.yaml", job=2), "Did you mean 'jobs'"),
        (lambda: serbench.run("a.yaml", only=[1]), "only should be text or a list"),
        (lambda: serbench.train("run"), "missing a required.* 'out'"),
        (lambda: serbench.predict("model", np.zeros(3)), "audio should be a path"),
        (lambda: serbench.Results(None), "folder's path"),
        (lambda: serbench.plan(benchmark(classifiers=[ExtraTreesClassifier])), "is a class. Give an instance"),
        (lambda: serbench.plan(benchmark(classifiers=[len])), r"\['classifiers'\]\[0\]: a builtin"),
        (lambda: serbench.plan(benchmark(classifiers="lr", split=ExtraTreesClassifier())), "is no split"),
        (lambda: serbench.plan(benchmark(classifiers=["lrr"])), r"\['classifiers'\]\[0\]: unknown classifier"),
    ],
)
def test_a_wrong_argument_is_an_input_error(study, call, message):
    with pytest.raises(serbench.InputError, match=message):
        call()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("loaded"))
    results = study.write(classifiers=["lr"]).run(out=study.folder / "run", cache=study.folder / "cache")
    serbench.train(results, out=study.folder / "model", cache=study.folder / "cache")
    return study.folder / "model"


ARRAYS = {
    "float64": lambda samples: (samples.astype(float), 16_000),
    "a list": lambda samples: (samples.tolist(), 16_000.0),
    "int16": lambda samples: ((samples * 2**15).astype(np.int16), 16_000),
    "int32": lambda samples: ((samples * 2**31).astype(np.int32), 16_000),
    "channels last": lambda samples: (np.column_stack([samples, samples]), 16_000),
    "channels first": lambda samples: (np.vstack([samples, samples]), 16_000),
    "48 kHz": lambda samples: (soxr.resample(samples, 16_000, 48_000), 48_000),
}


@pytest.mark.parametrize("form", ARRAYS)
def test_an_array_in_any_form_gets_the_scores_of_its_file(model, tmp_path, form):
    file = write_audio(tmp_path / "clip.wav", tone(PITCH_HZ["T"]))
    table = serbench.load_model(model).predict(*ARRAYS[form](serbench.read_audio(file)))
    expected = serbench.predict(model, file).assign(file="")
    pd.testing.assert_frame_equal(table, expected, atol=0.1 if "kHz" in form else 1e-5)


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        ("a.wav", 16_000, "serbench.predict"),
        (np.ones(800), 16_000, "silence"),
        (tone(), 16, "rate"),
        (tone()[:9], 16_000, "too short"),
        ([], 16_000, "empty"),
    ],
    ids=range(5),
)
def test_a_bad_array_is_refused(model, samples, rate, message):
    with pytest.raises(serbench.InputError, match=message):
        serbench.load_model(model).predict(samples, rate)


def test_a_long_recording_is_labelled_in_windows_and_its_silence_is_listed(model, tmp_path):
    parts = [tone(PITCH_HZ["W"], 4), np.zeros(32_000, "f4"), tone(PITCH_HZ["T"], 6.5)]
    file = write_audio(tmp_path / "long.wav", samples := np.concatenate(parts), subtype="FLOAT")
    table = serbench.predict(model, file)
    assert table[["start", "end", "predicted"]].values.tolist() == [
        [0, 2, "anger"], [2, 4, "anger"], [6, 8, "sadness"], [8, 10, "sadness"], [10, 12.5, "sadness"],
    ]  # fmt: skip
    assert [entry["item"].rpartition("/")[2] for entry in table.attrs["left_out"]] == ["long.wav from 4 s"]
    pd.testing.assert_frame_equal(serbench.load_model(model).predict(samples, 16_000), table.assign(file=""), atol=1e-5)
    assert list(serbench.predict(model, file, window=0))[:2] == ["file", "predicted"]
    assert serbench.predict(model, file, window=8, hop=2)["end"].tolist() == [8, 10, 12, 12.5]


def test_with_windows_a_recording_may_be_longer_than_a_clip(model, tmp_path):
    file = write_audio(tmp_path / "long.wav", np.tile(tone(seconds=1, rate=8000), 700), 8000)
    assert serbench.predict(model, file, window=1, hop=100)["start"].tolist() == list(range(0, 700, 100))


@given(st.floats(0.03, 500), st.floats(0.05, 30), st.floats(0.1, 1))
def test_windows_cover_the_recording_and_none_is_a_sliver(seconds, window, overlap):
    starts, ends = np.array(Windows.of({}, window, overlap * window)(seconds)).T
    assert (starts[0], ends[-1]) == pytest.approx((0, seconds), abs=1e-5)
    assert (starts[1:] <= ends[:-1] + 1e-5).all()
    assert (ends - starts).min() >= min(seconds, window / 2) - 1e-5
    assert (ends - starts).max() <= 1.5 * window + 1e-5
