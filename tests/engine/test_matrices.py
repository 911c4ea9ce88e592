"""Training conditions crossed with test conditions: matrices, tests, figures and listening."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy import stats

import serbench
from serbench.results.training_sets import against_largest
from support import SPEAKERS, measured_snr_db, tone, write_audio

CONDITIONS = {
    "loud": [{"white_noise": {"snr_db": -12}}],
    "ladder": [{"white_noise": {"snr_db": {"min": -20, "max": 10, "step": {"grid": [5, 30]}}}}],
    "levels": [{"white_noise": {"snr_db": [-20, -15, 0]}}],
}
LISTS = {"corpora": ["emodb"], "features": ["mfcc_d_a"], "classifiers": ["lr"], "metric": "fold_error"}


def test_the_matrix_has_row_means_and_takes_its_best_case_from_a_like_experiment(study, figures):
    both = ["clean", "loud"]
    experiments = {
        "matched": LISTS | {"train": both, "test": both},
        "stacked": LISTS | {"train": [both], "test": both},
        "other_labels": LISTS | {"train": [both], "test": both, "emotions": ["anger", "neutral"]},
    }
    done = study.write({"conditions": CONDITIONS, "experiments": experiments}).cli("run", study.file, "--out", "out")
    scores = serbench.report("out").scores.set_index(["experiment", "train", "test"])["fold_error"]
    table = pd.read_csv("out/tables/stacked-emodb-errors.csv", index_col="train")[["clean", "loud", "mean"]]
    best = [100 * scores["matched", name, name] for name in both]
    assert table.loc["best case"].tolist() == pytest.approx([*best, np.mean(best)])
    stacked = [scores["stacked", "clean+loud", name] for name in both]
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["clean+loud", *(f"{100 * error:.2f}" for error in (*stacked, np.mean(stacked)))] in rows
    assert sum(row[:2] == ["best", "case"] for row in rows) == 2
    assert (study.folder / "out/figures/stacked-emodb-confusion-loud.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.filterwarnings("ignore:Precision loss")
def test_a_sweep_is_tested_against_its_largest_training_set_and_drawn(study, figures):
    results = study.write({"conditions": CONDITIONS}, train=["clean", "ladder"], test=["levels"], **LISTS).run()
    (board,) = results.boards
    wrong = results.predictions.assign(wrong=lambda rows: rows["emotion"] != rows["predicted"])
    folds = wrong.groupby(["train", "snr_db", "fold"])["wrong"].mean()
    speakers = wrong.groupby(["train", "speaker"])["wrong"].mean()
    found = against_largest(board).droplevel(["system", "features", "classifier", "train_share"])
    assert found["train_patterns"].to_dict() == {"clean": 27, "ladder(step=5)": 189, "ladder(step=30)": 54}
    assert np.isnan(found["p_z_test"]["ladder(step=5)"])
    for train in ("clean", "ladder(step=30)"):
        z = stats.ttest_ind(folds[train], folds["ladder(step=5)"], equal_var=False).statistic
        paired = stats.ttest_rel(speakers[train], speakers["ladder(step=5)"], alternative="greater")
        assert found["p_z_test"][train] == pytest.approx(stats.norm.sf(z))
        assert paired.pvalue - 1e-9 <= found["p_speakers"][train] < 0.5  # four speakers may agree by chance
    assert board.by_snr("levels").shape == (3, 3)
    assert board.confusion(board.entries[0], "levels").sum(axis=1).tolist() == pytest.approx([1, 1, 1])
    serbench.report(results)
    assert (results.folder / "figures/main-emodb-errors_by_snr-levels.svg").read_text().count("ladder(step=") == 2


def test_a_failed_level_is_never_dropped_from_a_mean(study):
    study.plugin("""
        class Fussy(serbench.Augmenter):
            snr_db: serbench.SnrDb = [0, 10]

            def apply(self, samples, draw):
                return samples / int(draw.snr_db) ** -1

        @serbench.hookimpl
        def serbench_augmenters():
            return {"fussy": Fussy}
    """)
    done = study.write({"conditions": {"$odd^": ["fussy"]}}, test=["clean", "$odd^"]).cli(
        "run", study.file, "--out", "out"
    )
    results = serbench.Results("out")
    assert done.returncode == 1
    assert results.scores["status"].tolist() == ["ok", "failed", "ok"]
    assert results.boards[0].ranking["uar"].isna().all()
    assert ["mfcc_d_a", "majority", "0.333", "failed", "failed"] in [line.split() for line in done.stdout.splitlines()]


def test_a_wide_matrix_goes_on_in_a_second_table(study):
    conditions = {f"condition_number_{level}": [{"white_noise": {"snr_db": level}}] for level in range(8)}
    done = study.write({"conditions": conditions}, test=list(conditions)).cli("run", study.file, "--out", "o")
    assert all(name in done.stdout for name in conditions)
    assert max(len(line) for line in done.stdout.splitlines() if not line.startswith("Results")) <= 80


def test_augment_writes_each_level_unclipped_and_overwrites_nothing(study):
    source = write_audio(study.folder / "my voice.flac", tone(rate=48000), 48000)
    study.text("conditions: {noisy: [{white_noise: {snr_db: [-10, 20]}}]}")
    assert study.cli("augment", study.file, "noisy", source, "--out", "heard").returncode == 0
    for level in (-10, 20):
        samples, rate = soundfile.read(f"heard/my voice_noisy_{level}dB.wav")
        assert rate == 16000
        assert measured_snr_db(serbench.read_audio(source), samples) == pytest.approx(level, abs=0.01)
    again = study.cli("augment", study.file, "noisy", source, "--out", "heard")
    assert (again.returncode, "exists" in again.stderr) == (2, True)
    wrong = study.cli("augment", study.file, "noisey", "absent.wav", "--out", "heard")
    assert (wrong.returncode, "Did you mean 'noisy'?" in wrong.stderr, "absent.wav" in wrong.stderr) == (2, True, True)


@pytest.mark.parametrize(("metric", "named"), [("uar", "UAR"), ("f1", "F1"), ("accuracy", "Accuracy")])
def test_every_table_shows_the_ranked_score_by_name(study, metric, named):
    for file in study.emodb.glob("0[38]a0[01][NT]a.wav"):
        file.unlink()
    study.write(
        {"conditions": CONDITIONS}, train=["clean", "loud"], test=["clean", "levels"], **LISTS | {"metric": metric}
    )
    printed = study.cli("run", study.file, "--out", "out").stdout
    scores = serbench.report("out").scores
    assert scores["score"].tolist() == scores[metric].tolist()
    assert f"{named} by test condition" in printed
    assert "rror" not in printed
    table = pd.read_csv(f"out/tables/main-emodb-{metric}_by_condition.csv", index_col="train")
    assert table["levels"]["loud"] == pytest.approx(scores.query("train == 'loud' and test == 'levels'")[metric].mean())
    assert f"mean {named} of {table['mean'][:2].max():.3f}".lower() in Path("out/report.html").read_text().lower()


def test_the_lowest_error_leads_and_its_interval_is_the_jackknifes(study):
    top = {"conditions": CONDITIONS}
    results = study.write(top, split="speaker_pairs", train=["clean", "loud"], test=["loud"], **LISTS).run()
    (board,) = results.boards
    assert board.ranking["score"].is_monotonic_increasing
    assert board.entries[0].train == serbench.train(results.folder, out="model")["train"] == "loud"
    rows = results.predictions.query("train == 'loud'").assign(wrong=lambda rows: rows["emotion"] != rows["predicted"])
    without = [rows[rows["speaker"] != own].groupby("fold")["wrong"].mean().mean() for own in SPEAKERS]
    np.testing.assert_allclose(board.estimate(board.entries[0]).without, without)
