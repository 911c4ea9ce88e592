"""A run folder and a model of each classifier, as release 0.1.0 wrote them from format1/study.yaml.

Each model's CSV has that release's labels for ten synthetic clips.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench_corpora.demo import Demo

FOLDER = Path(__file__).with_name("format1")
MODELS = sorted(file.stem for file in FOLDER.glob("*.skops"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    (folder / "new").mkdir()
    Demo(seed=1).generate(folder / "new")
    return folder


def assert_labels_as_released(folder, model, name):
    expected = pd.read_csv(FOLDER / f"{name}.csv")
    found = serbench.predict(model, [folder / file for file in expected["file"]], cache=folder / "cache")
    assert list(found) == list(expected)
    assert found["predicted"].tolist() == expected["predicted"].tolist()
    np.testing.assert_allclose(found.filter(like="score_"), expected.filter(like="score_"), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_same_answers(folder, name):
    assert_labels_as_released(folder, FOLDER / f"{name}.skops", name)


def test_a_run_opens_whole_and_is_not_changed(tmp_path):
    run = shutil.copytree(FOLDER / "run", tmp_path / "run")
    results = serbench.report(run)
    written = pd.read_csv(run / "scores.csv")
    pd.testing.assert_frame_equal(results.scores[["uar", "f1"]], written[["uar", "f1"]])
    assert set(results.scores) >= set(written)
    assert set(results.predictions) >= {"system", "target", "seed", "truth"}
    assert results.scores["score"].tolist() == results.scores["uar"].tolist()
    assert len(results.predictions) == 21 * len(results.manifest)
    assert results.boards[0].ranking["uar"].round(3).tolist() == [0.621, 0.617, 0.605, 0.591, 0.591, 0.579, 0.333]
    assert "leads with a mean UAR of 0.621" in (run / "report.html").read_text()
    assert set(serbench.compare(run, run)["difference"]) == {0}
    assert all((run / file.name).read_bytes() == file.read_bytes() for file in (FOLDER / "run").iterdir())


@pytest.mark.parametrize(
    ("name", "classifier"),
    [("lr", "lr"), ("svm", "svm"), ("ir", "ir(first=[svm, gmm(components=2)])"), ("tuned", "lr(C={tune: [0.1, 10]})")],
)
def test_train_on_the_run_builds_the_model_that_was_scored(folder, name, classifier):
    """Its emotions are lopsided, and its classifiers did not balance them."""
    about = serbench.train(FOLDER / "run", out="model", classifier=classifier, cache=folder / "cache", data=folder)
    assert about["uar_in_run"] > 0.5
    assert_labels_as_released(folder, "model", name)
