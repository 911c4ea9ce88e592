"""The main table, and what reviewers ask, against independent computations."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

import serbench
from serbench.components.parameters import parameters_of
from serbench.results.names import short_labels, without_folders
from serbench.tasks.calibration import confidence_in
from serbench.tasks.categories import Categories
from serbench.tasks.estimates import Estimate, Term, weighted_sum
from serbench.tasks.shortcuts import shortcut_scores
from serbench.tasks.values import Targets
from support import OTHER_SPEAKERS, Study, write_emodb


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("summary"))
    write_emodb(study.data / "other", OTHER_SPEAKERS, texts=4, seed=1)
    study.write(
        {"conditions": {"loud": [{"white_noise": {"snr_db": -5}}]}, "seeds": [0, 1]},
        corpora=["emodb", {"emodb": {"path": str(study.data / "other"), "name": "other"}}],
        test=["clean", "loud"],
        classifiers=["majority", {"lr": {"C": {"grid": [0.001, 1]}, "max_iter": 900}}],
    )
    study.printed = study.cli("run", study.file, "--out", "out", "--cache", "cache").stdout
    study.results = serbench.Results(study.folder / "out")
    study.page = (study.results.folder / "report.html").read_text()
    return study


def download(run, name):
    content = re.search(rf'download="{name}.csv" href="[^,]+,([^"]+)"', run.page)[1]
    return pd.read_csv(io.BytesIO(base64.b64decode(content)))


def test_the_summary_has_each_systems_mean_on_each_corpus_and_is_all_that_tables_holds(run):
    tables = run.results.folder / "tables"
    assert sorted(file.name for file in tables.iterdir()) == [f"main-summary.{kind}" for kind in ("csv", "md", "tex")]
    summary = pd.read_csv(tables / "main-summary.csv", index_col="classifier")
    names = {"lr(C=0.001, max_iter=900)": "lr(C=0.001)", "lr(max_iter=900)": "lr(C=1)"}
    expected = 100 * run.results.scores.pivot_table("uar", "classifier", "test_corpus").rename(names)
    expected["mean"] = expected.mean(axis=1)
    np.testing.assert_allclose(summary.loc[expected.index, expected.columns], expected)
    assert summary["mean"].is_monotonic_decreasing
    assert set(summary["caveats"]) == {"emodb is a subset; other is a subset"}
    best = f"{summary['mean'].iloc[0]:.1f} $\\pm$ {summary['mean_sd'].iloc[0]:.1f}"
    assert rf"\textbf{{{best}}}" in (tables / "main-summary.tex").read_text()
    assert run.printed.index("Note:") < run.printed.index("Summary of main") < run.printed.index("is best at")


def test_the_page_has_no_local_path_and_no_dead_link_and_names_each_undrawn_figure(run):
    assert str(run.folder) not in run.page
    assert set(re.findall(r'href="#([^"]+)"', run.page)) <= set(re.findall(r' id="([^"]+)"', run.page))
    assert "the figure main-emodb-sweep-c was not drawn" in run.page


def test_what_reviewers_ask_equals_a_computation_on_the_predictions(run):
    rows = run.results.predictions.query("test_corpus == 'emodb' and classifier == 'lr(max_iter=900)'")
    clean, loud = (rows[rows["test"] == test].set_index(["seed", "utterance"]) for test in ("clean", "loud"))
    own = "classifier == 'lr(C=1)'"
    unchanged = download(run, "main-emodb-robustness").query(own)["loud_unchanged"].item()
    assert unchanged == pytest.approx(clean["predicted"].eq(loud["predicted"]).mean())
    gaps = clean["truth"].eq(clean["predicted"]) - clean["confidence"]
    error = gaps.groupby((clean["confidence"] * 10).astype(int).clip(upper=9)).sum().abs().sum() / len(clean)
    assert download(run, "main-emodb-calibration").query(own)["ece"].item() == pytest.approx(error, abs=1e-6)
    weighted = [f1_score(each["truth"], each["predicted"], average="weighted") for _, each in loud.groupby("seed")]
    assert run.results.scores["weighted_f1"][loud["cell"].iloc[0]] == pytest.approx(np.mean(weighted))
    assert download(run, "main-emodb-cost").query(own)["parameters"].item() == 79 * 3 + 2 * 78
    assert list(download(run, "main-emodb-sweep-c").filter(like="C=")) == ["C=0.001", "C=1"]


def test_the_hard_clip_is_the_mislabelled_one(study):
    (study.emodb / "03a00Ta.wav").rename(study.emodb / "03a07Wa.wav")
    results = study.write(classifiers=["lr", "svm"]).run()
    study.page = (results.folder / "report.html").read_text()
    hard = download(study, "main-emodb-hard_clips")
    assert hard[["utterance", "truth", "answer"]].values.tolist() == [["03a07Wa", "anger", "sadness"]]


def test_train_takes_a_name_as_the_tables_show_it(run):
    about = serbench.train(run.results, out="model", classifier="lr(C=1)", cache=run.folder / "cache")
    assert about["system"] == "mfcc_d_a + lr(max_iter=900)"


def test_a_lead_over_two_corpora_is_tested_as_welch_would():
    rng = np.random.default_rng(0)
    gaps = [rng.normal(0.03, 0.05, 6), rng.normal(0.03, 0.1, 15)]
    terms = [
        Term(
            0.5, Estimate(each.mean(), (each.sum() - each) / (len(each) - 1), len(each) - 1), np.arange(len(each)) + at
        )
        for each, at in zip(gaps, (0, 100), strict=True)
    ]
    expected = stats.ttest_ind(gaps[0], -gaps[1], equal_var=False).pvalue
    assert weighted_sum(terms, (-1, 1)).p_value == pytest.approx(expected)


@pytest.mark.parametrize(("column", "clue"), [("rms_db", "duration and level"), ("text", "sentence"), ("speaker",) * 2])
def test_a_planted_shortcut_is_found_and_no_other(column, clue):
    rng = np.random.default_rng(0)
    labels, (seconds, level) = rng.integers(4, size=1200), rng.uniform(1, 2, (2, 1200))
    clips = pd.DataFrame({"seconds": seconds, "rms_db": level})
    clips = clips.assign(text=rng.integers(9, size=1200), speaker=rng.integers(9, size=1200))
    clips[column] += 10 * labels
    scores = shortcut_scores(Categories(), Targets(tuple("abcd"), labels), clips)
    assert scores.pop(clue) > 0.95
    assert list(scores.values()) == pytest.approx([0.25, 0.25], abs=0.06)


def test_only_probabilities_have_a_confidence():
    labels = np.array([0, 1])
    assert confidence_in(labels, np.array([[0.6, 0.2], [-np.inf, 0.5]])).tolist() == [0.75, 1]
    for scores in ([[1.5, -1], [0.1, 0.2]], [[1, 0], [0, 1]]):
        assert np.isnan(confidence_in(labels, np.array(scores))).all()


def test_names_stay_distinct_when_they_are_shortened():
    classifiers = ["svm(kernel=rbf)", "svm(C={tune: [1, 2]}, kernel=rbf)", "Mine(C=1, x=2)"]
    scores = pd.DataFrame({"features": "a(n=1)+b", "classifier": classifiers, "system": "s"})
    short = short_labels(scores, {"classifier svm": {"C": 1.0, "kernel": "linear"}, "feature set a": {}})
    assert list(short["classifier"].values()) == ["svm(C=1)", "svm(C={tune: [1, 2]})", "Mine(C=1, x=2)"]
    assert short["features"] == {"a(n=1)+b": "a+b"}
    texts = ["f(path=/srv/a/x.csv)", "f(path=/srv/b/x.csv)", "/srv/c/y.wav is bad", "https://a.org/b/c", "openai/base"]
    assert without_folders(texts) == ["f(path=a/x.csv)", "f(path=b/x.csv)", "y.wav is bad", *texts[3:]]


def test_an_array_counts_once_and_labels_do_not():
    weights = np.zeros((3, 4))
    assert parameters_of({"twice": [weights, weights], "labels": np.arange(5), "call": lambda: 0}) == 12
