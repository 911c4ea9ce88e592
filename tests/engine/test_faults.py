"""Runs that are interrupted, killed, crowded or short of room, and input past the limits."""

import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import psutil
import pytest
import soundfile

import serbench
from support import work

SLOW = """
    import os, time
    from pathlib import Path
    from serbench_plugins.classifiers.majority import Majority

    class Slow(serbench.FeatureSet):
        def extract(self, samples):
            with (Path(__file__).parent / "calls").open("a") as calls:
                print(os.getpid(), file=calls)
            time.sleep(0.03)
            return np.abs(np.fft.rfft(samples[:320]))[:20]

    class Hungry(Majority):
        def cost(self, rows, width, emotions):
            return serbench.Cost(seconds=7200, bytes=6e8)

        def fit(self, training, seed):
            (lock := Path(__file__).parent / "fitting").mkdir()  # fails if another fit is under way
            time.sleep(0.2)
            lock.rmdir()
            return super().fit(training, seed)

    @serbench.hookimpl
    def serbench_feature_sets():
        return {"slow": Slow}

    @serbench.hookimpl
    def serbench_classifiers():
        return {"hungry": Hungry}
"""
WITHOUT_FIGURES = "import serbench.cli, serbench.reporting.outline as o; o.MOST_FIGURES = 0; serbench.cli.app()"


@pytest.fixture
def slow(study):
    study.plugin(SLOW)
    top = {"conditions": {"loud": [{"white_noise": {"snr_db": -15}}]}}
    return study.write(top, train=["loud"], features=["slow"], classifiers=["lr"], keep_scores=True)


def start(study, *arguments, **options):
    command = [sys.executable, "-c", WITHOUT_FIGURES, "run", study.file, "--jobs", "2", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def mid_run(study):
    """The process of a worker, once a third of the 72 extractions have begun."""
    calls = study.folder / "calls"
    return int(until(lambda: calls.exists() and calls.read_text().split()[24:])[0])


def assert_as_undisturbed(study, *folders):
    expected = study.run(cache=study.folder / "fresh").predictions
    for folder in folders:
        pd.testing.assert_frame_equal(serbench.Results(folder).predictions, expected, check_exact=True)


def has_ended(pid):
    return not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("how", ["ctrl-c", "kill -9"])
def test_a_stopped_run_leaves_no_worker_and_the_next_resumes_to_the_same_results(slow, how):
    process = start(
        slow, "--out", "out", start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    worker = mid_run(slow)
    os.killpg(process.pid, signal.SIGINT) if how == "ctrl-c" else process.kill()
    errors = process.communicate(timeout=30)[1]
    assert process.returncode == (130 if how == "ctrl-c" else -9)
    assert "Traceback" not in errors
    until(lambda: has_ended(worker))
    assert 0 < work(slow.run(out="out"))[0] < 72
    assert_as_undisturbed(slow, "out")


def test_a_killed_worker_costs_no_finished_work(slow):
    process = start(slow, "--out", "out")
    os.kill(mid_run(slow), signal.SIGKILL)
    process.communicate(timeout=60)
    assert process.returncode == 0
    assert len((slow.folder / "calls").read_text().split()) <= 6 + 4 + 72 + 2 * 6  # probed, timed, two tasks redone
    assert_as_undisturbed(slow, "out")


def test_two_runs_share_a_cache_at_once(slow):
    processes = [start(slow, "--out", name) for name in ("one", "two")]
    assert [process.communicate(timeout=60) and process.returncode for process in processes] == [0, 0]
    assert_as_undisturbed(slow, "one", "two")


@pytest.mark.parametrize(("most_bytes", "message"), [(600, "cannot write to the cache"), (5000, "the run folder")])
def test_a_full_disk_gives_a_clear_error_and_leaves_earlier_results_whole(study, most_bytes, message):
    earlier = study.write().run()
    if "cache" in message:
        study.write(features=[{"mfcc_d_a": {"spectrum": "power"}}])
    process = start(study, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
                    env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})  # fmt: skip
    errors = process.communicate(timeout=60)[1]
    assert (process.returncode, message in errors, "Traceback" in errors) == (1, True, False), errors
    assert list(earlier.folder.parent.iterdir()) == [earlier.folder]
    assert serbench.Results(earlier.folder).totals
    assert study.run().ok


@pytest.mark.parametrize("option", ["cache", "out"])
def test_a_folder_that_cannot_be_written_is_refused(study, option):
    with pytest.raises(serbench.InputError, match=f"--{option}"):
        study.write().run(**{option: "/proc/serbench" if sys.platform == "linux" else study.file / "below"})


def test_no_more_large_fits_start_than_memory_holds_and_plan_warns(slow, monkeypatch):
    slow.write(classifiers=["hungry"])
    monkeypatch.setenv("SERBENCH_MEMORY_GB", "0.5")
    time_warning, memory_warning = slow.plan().warnings
    assert ("2.0 hours" in time_warning, "0.6 GB" in memory_warning) == (True, True)
    monkeypatch.setenv("SERBENCH_MEMORY_GB", "1")
    assert slow.run().ok


def test_the_cache_can_be_sized_and_cleared_and_nothing_beside_it_is_touched(study, tmp_path):
    study.write().run()
    (tmp_path / "cache" / "mine.txt").touch()
    assert serbench.cache_usage().parts["features"] > 36 * 78 * 4
    assert "cleared" in study.cli("cache", "--clear").stdout
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["mine.txt"]


GRID = {"grid": list(range(1, 101))}
TOO_MUCH = {
    "cells": ({"classifiers": [{"lr": {"C": GRID, "max_iter": GRID}}], "test": ["ladder"]}, "cells or more"),
    "levels": (
        {"top": {"conditions": {"a": [{"white_noise": {"snr_db": {"uniform": [0, GRID], "copies": 1000}}}]}}},
        "expands",
    ),
    "grids": ({"classifiers": [{"svm": {"C": GRID, "gamma": GRID, "kernel": {"grid": ["rbf", "poly"]}}}]}, "entries"),
    "repeats": ({"split": {"holdout": {"repeats": 10_001}}}, "10000"),
    "clip": ({}, "limit for a clip"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_input_past_a_limit_is_refused_within_2_gb(study, case):
    lists, message = TOO_MUCH[case]
    study.write(**{"top": {"conditions": {"ladder": [{"white_noise": {"snr_db": {"max": 40, "step": 1}}}]}}} | lists)
    if case == "clip":  # three hours, in a file that takes no room
        with soundfile.SoundFile(study.emodb / "03a09Wa.wav", "w", 48000, 2) as file:
            file.seek(48000 * 3 * 3600)
            file.write(np.ones((1, 2)))
    process = start(study, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9)))
    errors = process.communicate(timeout=60)[1]
    assert (process.returncode, message in errors) == (2, True), errors


@contextmanager
def dask_cluster(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", folder, *quiet]
    commands = [[*dask, "scheduler", "--port", str(port), *quiet], worker, worker]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=folder.parent) for command in commands]
    try:
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_dask_cluster_that_loses_a_worker_gives_the_local_predictions(slow):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    with dask_cluster(slow.folder / "dask") as (address, (scheduler, *workers)):
        process = start(slow, "--out", "out", "--scheduler", address)
        os.kill(victim := mid_run(slow), signal.SIGKILL)
        errors = process.communicate(timeout=90)[1]
        assert process.returncode == 0, errors
        assert victim in [worker.pid for worker in workers]

        (slow.folder / "calls").unlink()
        process = start(slow, "--cache", "other", "--scheduler", address)
        mid_run(slow)
        scheduler.kill()
        errors = process.communicate(timeout=90)[1]
        assert (process.returncode, "has gone" in errors) == (1, True), errors
    assert_as_undisturbed(slow, "out")
