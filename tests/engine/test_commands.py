import os
import pty
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench.results.columns import CELL_COLUMNS
from support import REPOSITORY


def test_the_tour_runs_with_no_data_and_calls_its_speech_synthetic(study):
    done = study.cli("run", REPOSITORY / "benchmarks.yaml", "--data", "nothing")
    assert done.returncode == 0, done.stderr
    results = serbench.Results(next((study.folder / "runs" / "benchmarks").iterdir()))
    assert results.scores["synthetic"].all()
    assert done.stdout.count("(synthetic speech)") >= results.scores["experiment"].nunique()
    assert done.stdout.count("Skipped: emodb") == 1
    learners = results.scores.query("experiment == 'baseline' and classifier != 'majority'")
    assert learners["uar"].between(0.5, 0.95).all()


def test_init_writes_a_file_that_runs_and_never_overwrites(study):
    assert study.cli("init").returncode == 0
    assert "emodb" in set(serbench.run(study.folder / "benchmarks.yaml").scores["test_corpus"])
    (study.folder / "benchmarks.yaml").write_text("mine")
    assert study.cli("init").returncode == 2
    assert (study.folder / "benchmarks.yaml").read_text() == "mine"


def test_the_leaderboard_is_ranked_shows_chance_and_fits_80_columns_when_piped(study):
    long = {"svm": {"kernel": "rbf", "C": 12.5, "gamma": 0.001234, "class_weight": "none"}}
    study.write(split=["speaker_folds", "holdout"], features=[["mfcc_d_a", {"mfcc_d_a": {"spectrum": "power"}}]],
                classifiers=["majority", "lr", long])  # fmt: skip
    done = study.cli("run", study.file)
    unseen, shared = done.stdout.split("main: emodb")[1:]
    assert unseen.index(" lr ") < unseen.index("majority") < unseen.index("chance")
    assert "0.333" in unseen.partition("chance")[2]
    assert "Speakers shared" in shared
    assert "Speakers shared" not in unseen
    assert "\x1b" not in done.stdout + done.stderr
    assert "…" not in done.stdout
    assert max(len(line) for line in done.stdout.splitlines() if not line.startswith("Results")) <= 80


def test_a_terminal_gets_progress_bars_with_a_time_estimate(study):
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "serbench", "run", study.write().file]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        shown = b""
        while b"Fitting" not in shown:
            shown += os.read(reader, 4096)
    assert b"Extracting mfcc_d_a" in shown
    assert b"left" in shown


def test_bad_input_exits_2_without_a_traceback_or_a_run_folder(study):
    study.write(classifiers=["lrr"])
    for arguments in (["run", study.file], ["plan", study.file], ["run", "absent.yaml"], ["run", study.data]):
        done = study.cli(*arguments)
        assert (done.returncode, done.stdout) == (2, "")
        assert "Nothing was run" in done.stderr
        assert "Traceback" not in done.stderr
    assert not (study.folder / "runs").exists()


def test_only_runs_the_named_experiment(study):
    lists = {"corpora": ["emodb"], "features": ["mfcc_d_a"], "classifiers": ["majority"]}
    study.write({"experiments": {"first": lists, "second": lists}})
    assert study.run(only="second").scores["experiment"].tolist() == ["second"]
    assert "Did you mean 'second'?" in str(study.refusal(only="secnd"))


def test_a_run_never_writes_over_anything(study):
    first, second = study.write().run(), study.run()
    assert first.folder != second.folder
    with pytest.raises(serbench.InputError, match="new or empty"):
        study.run(out=first.folder)
    with pytest.raises(serbench.InputError, match="new or empty"):
        study.run(out=study.file)
    (study.folder / "empty").mkdir()
    assert {file.name for file in study.run(out="empty").folder.iterdir()} >= {"run.json", "scores.csv"}


def test_the_run_folder_has_the_documented_columns_and_keeps_text_as_text(study):
    lists = {"corpora": [{"emodb": {"name": "[red]NA"}}], "features": ["mfcc_d_a"], "classifiers": ["lr"]}
    study.write({"experiments": {"=1+1": lists | {"keep_scores": True}, "03": lists}})
    done = study.cli("run", study.file, "--out", "out")
    results = serbench.Results(study.folder / "out")
    assert "=1+1: [red]NA" in done.stdout
    assert "\n'=1+1," in (results.folder / "scores.csv").read_text()
    assert results.scores["experiment"].tolist() == ["=1+1", "03"]
    predictions = results.predictions
    of_clips = ["seed", "fold", "corpus", "utterance", "speaker", "emotion", "truth", "predicted", "cell"]
    assert [column for column in predictions if not column.startswith("score_")] == [
        *CELL_COLUMNS,
        *of_clips,
        "confidence",
    ]
    kept, unkept = (predictions[predictions["cell"] == cell] for cell in (0, 1))
    assert (kept.filter(like="score_").idxmax(axis=1) == "score_" + kept["predicted"]).all()
    assert unkept.filter(like="score_").isna().all(axis=None)
    assert results.record["benchmark"]["experiments"]["03"]["classifiers"][0]["options"]["class_weight"] == "balanced"
    assert "scikit-learn" in results.record["versions"]


def test_extract_writes_a_table_by_utterance(study):
    assert study.cli("extract", "emodb", "{mfcc_d_a: {spectrum: power}}", "--out", "a.parquet").returncode == 0
    assert study.cli("extract", "emodb", "{mfcc_d_a: {spectrum: power}}", "--out", "a.csv").returncode == 0
    parquet, csv = pd.read_parquet("a.parquet"), pd.read_csv("a.csv", index_col="utterance")
    assert parquet.shape == (36, 78)
    assert (parquet.index.name, parquet.index[0], parquet.columns[0]) == ("utterance", "03a00Na", "mfcc[0]_mean")
    np.testing.assert_allclose(csv, parquet, rtol=1e-6)
    refused = study.cli("extract", "emodb", "mfcc", "--out", "a.csv")
    assert refused.returncode == 2
    assert "a.csv exists" in refused.stderr
    assert "Did you mean 'mfcc_d_a'?" in refused.stderr


def test_list_plan_and_version_print(study):
    assert all(word in study.cli("list").stdout for word in ("emodb", "white_noise", "kernel: linear", "Synthetic"))
    assert "training examples" in study.cli("plan", study.write().file).stdout
    assert study.cli("--version").stdout == f"serbench {serbench.__version__}\n"


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "serbench", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert not any(library in imported for library in ("numpy", "pandas", "pydantic"))
