"""Ratings, votes and other columns through whole runs. In the synthetic clips, pitch gives every target away."""

import numpy as np
import pandas as pd
import pytest
from scipy import spatial
from sklearn.metrics import f1_score

import serbench
from support import Study, drawing_figures, tone, write_audio, write_table

HEADER = ["file", "speaker", "sex", "Arousal", "valence", "votes_angry", "votes_sad", "votes_neutral", "band"]
RATINGS = {"ratings": ["arousal", "valence"]}
FOREST = {"sklearn": {"estimator": "sklearn.ensemble.ExtraTreesRegressor", "options": {"n_estimators": 5}}}


def rated_corpus(study, name="rated", top=5, seed=0):
    rng, rows = np.random.default_rng(seed), []
    for speaker in range(4):
        for height in rng.permutation(np.linspace(0.05, 0.95, 12)):
            file = write_audio(
                study.data / name / f"{len(rows)}.wav", tone(120 + 180 * height, seed=rng.integers(2**32))
            )
            angry = round(6 * height)
            ratings = [1 + (top - 1) * height, top - (top - 1) * height**2]
            rows.append([file, f"{name}{speaker}", "fm"[speaker % 2], *ratings, angry, 6 - angry, 2, height > 0.5])
    rows[0][3] = "NA"
    corpus = write_table(study.data / f"{name}.csv", rows, HEADER)
    corpus["table"]["ranges"] = {"arousal": [1, top], "valence": [1, top]}
    return corpus


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("tasks"))
    study.corpus = rated_corpus(study)
    lists = {"corpora": [study.corpus], "features": ["mfcc_d_a"], "split": "leave_one_speaker_out"}
    tuned = {"svm": {"C": {"tune": [1e-6, 1]}}}
    experiments = {
        "ratings": lists | {"target": RATINGS, "test": ["clean", "noisy"], "train": [["clean", "noisy"]]},
        "votes": lists | {"target": "votes", "classifiers": ["ridge", "lr", "svm", FOREST, "majority"]},
        "band": lists | {"target": "band", "classifiers": ["ridge"], "split": "holdout"},
    }
    experiments["ratings"]["classifiers"] = ["ridge", tuned, FOREST, "majority"]
    study.write({"conditions": {"noisy": [{"white_noise": {"snr_db": 20}}]}, "experiments": experiments})
    with drawing_figures():
        study.printed = study.cli("run", study.file, "--out", "out", "--cache", "cache").stdout
    study.results = serbench.Results(study.folder / "out")
    return study


def test_every_learner_beats_the_baseline_of_its_task(run):
    assert run.results.ok
    for board in run.results.boards[:2]:
        assert board.entries[-1].classifier == "majority"
        assert board.ranking["score"].iloc[-2] > board.ranking["score"].iloc[-1] + 0.1
    assert run.results.boards[2].ranking["uar"].item() > 0.8
    assert "chose C=1 in 4 folds" in run.printed
    assert "CCC for each rating" in run.printed


def test_each_rating_has_a_row_that_equals_a_computation_on_its_predictions(run):
    scores = run.results.scores.query("experiment == 'ratings'")
    assert scores["target"].tolist()[:2] == ["arousal", "valence"]
    for cell, rows in run.results.predictions.query("experiment == 'ratings'").groupby("cell"):
        x, y = rows["rating"], rows["predicted_rating"]
        ccc = 2 * x.cov(y, ddof=0) / (x.var(ddof=0) + y.var(ddof=0) + (x.mean() - y.mean()) ** 2)
        assert scores.loc[cell, ["score", "mae", "n"]].tolist() == pytest.approx([ccc, (x - y).abs().mean(), 47])
    assert [entry.reason for entry in run.results.notices.left_out] == ["has no arousal or no valence"]
    assert 'download="ratings-rated-scatter-valence.svg"' in (run.results.folder / "report.html").read_text()


def test_the_scores_of_votes_equal_a_computation_on_their_predictions(run):
    for cell, rows in run.results.predictions.query("experiment == 'votes'").groupby("cell"):
        true, predicted = (rows.filter(like=prefix).to_numpy(float) for prefix in ("votes_", "score_"))
        soft_f1 = f1_score(true > 1 / 3, predicted > 1 / 3, average="macro", zero_division=0)
        divergence = np.mean(spatial.distance.jensenshannon(true, predicted, base=2, axis=1) ** 2)
        assert run.results.scores.loc[cell, ["soft_f1", "js_divergence"]].tolist() == pytest.approx(
            [soft_f1, divergence], abs=1e-6
        )


def test_breakdowns_and_compare_work_for_each_task(run):
    for board, metric in zip(run.results.boards, ("ccc", "soft_f1", "uar"), strict=True):
        by_sex = board.breakdowns(1).in_full("sex")
        assert by_sex.table[metric][:2].min() > 0.8
    assert run.results.boards[1].breakdowns(1).in_full("sex").table["clips"][:2].tolist() == [24, 24]
    differences = serbench.compare(run.results.folder, run.results.folder)
    assert set(differences["metric"]) == {"ccc", "soft_f1", "uar"}
    assert set(differences["p"]) == {1}


@pytest.mark.parametrize(
    ("experiment", "columns"),
    [
        ("ratings", ["arousal", "valence"]),
        ("votes", ["predicted", "score_anger", "score_neutral", "score_sadness"]),
        ("band", ["predicted", "score_False", "score_True"]),
    ],
)
def test_a_model_of_each_task_predicts_its_own_columns(run, experiment, columns):
    cache = run.folder / "cache"
    assert serbench.train(run.results.folder, out="model", experiment=experiment, cache=cache)["score_in_run"] > 0.5
    files = [write_audio(run.folder / f"{hz}.wav", tone(hz)) for hz in (130, 290)]
    table = serbench.predict("model", files, cache=cache)
    assert list(table) == ["file", *columns]
    rising = table[{"ratings": "arousal", "votes": "score_anger", "band": "score_True"}[experiment]]
    assert rising[1] > rising[0] + 0.3


def test_across_corpora_ratings_share_one_scale_and_a_changed_rating_voids_the_score(study):
    corpora = [rated_corpus(study), rated_corpus(study, "other", top=100, seed=1)]
    results = study.write(corpora=corpora, target=RATINGS, split="leave_one_corpus_out", classifiers=["ridge"]).run()
    assert results.predictions["rating"].between(0, 1).all()
    assert (results.scores["ccc"] > 0.8).all()
    table = pd.read_csv(study.data / "other.csv")
    table.assign(valence=table["valence"][::-1].to_numpy()).to_csv(study.data / "other.csv", index=False)
    about = serbench.train(results.folder, out="model")
    assert about["score_in_run"] is None
    assert "the arousal, valence of other has changed" in about["notes"][-1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"target": RATINGS, "classifiers": ["lr"]},
            "lr cannot learn ratings. Choose from: attentive, majority, ridge, sklearn, svm",
        ),
        ({"target": "votes", "classifiers": ["gmm"]}, "gmm cannot learn votes"),
        ({"target": "band", "classifiers": [FOREST]}, "cannot learn categories"),
        ({"target": "votes", "metric": "uar"}, "uar is no metric of votes"),
        ({"target": {"ratings": ["arousel"]}}, "Did you mean 'arousal'?"),
        ({"target": "arousal"}, "target: {ratings: [arousal]}"),
        ({"target": ["arousal", "valence"]}, "{ratings: [arousal, valence]}"),
        ({"target": "speaker"}, "Use a split that shares speakers"),
        ({}, "{columns: {emotion: mood}}"),
    ],
)
def test_a_target_that_does_not_suit_is_refused_by_plan(run, study, keys, message):
    assert message in str(study.write(corpora=[run.corpus], **keys).refusal(data=run.data, cache=run.folder / "cache"))


def test_a_table_with_a_row_per_rater_is_refused_and_not_scored_by_its_first_rows(study):
    corpus = rated_corpus(study)
    table = pd.read_csv(study.data / "rated.csv")
    pd.concat([table, table.assign(valence=1)]).to_csv(study.data / "rated.csv", index=False)
    assert "listed twice, with different values of valence" in str(
        study.write(corpora=[corpus], target=RATINGS).refusal()
    )
