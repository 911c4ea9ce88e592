"""A cluster whose workers are on other hosts: network namespaces that the test makes, joined by a bridge."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import pytest

import serbench
from support import work

SCHEDULER = "tcp://10.77.0.1:8786"
SIGNING = """
    import os
    from pathlib import Path

    class Signing(serbench.Augmenter):
        def apply(self, samples, draw):
            (Path(__file__).parent / f"host-{os.stat('/proc/self/ns/net').st_ino}").touch()
            return samples + draw.rng.normal(0, 0.1, len(samples))

    @serbench.hookimpl
    def serbench_augmenters():
        return {"signing": Signing}
"""


def ip(line):
    subprocess.run(["ip", *line.split()], check=True, capture_output=True)


@pytest.fixture
def hosts():
    """The command that enters each of three namespaces, by its address. None has a route to anywhere else."""
    hub, *others = names = [f"serbench-{os.getpid()}-{number}" for number in range(3)]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", hub], capture_output=True).returncode:
        pytest.skip("needs iproute2, and the right to make network namespaces")
    with ExitStack() as stack:
        stack.callback(ip, f"netns delete {hub}")
        ip(f"-n {hub} link add net0 type bridge")
        for number, name in enumerate(others):
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
            ip(f"-n {hub} link add port{number} type veth peer name net0 netns {name}")
            ip(f"-n {hub} link set port{number} master net0 up")
        for number, name in enumerate(names, 1):
            ip(f"-n {name} address add 10.77.0.{number}/24 dev net0")
            ip(f"-n {name} link set net0 up")
            ip(f"-n {name} link set lo up")
        yield {f"10.77.0.{number}": ["ip", "netns", "exec", name] for number, name in enumerate(names, 1)}


def test_workers_on_two_hosts_give_the_local_predictions_of_a_neural_system(study, hosts):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    pytest.importorskip("transformers", reason="needs the pretrained extra")
    from tiny_models import saved

    saved(study.data / "tiny")
    study.plugin(SIGNING)
    systems = [{"finetune": {"model": "tiny", "epochs": 2}}, {"pair": {"features": "mfcc_d_a", "classifier": "lr"}}]
    keys = {"features": [], "classifiers": [], "split": {"speaker_folds": {"folds": 2}}, "keep_scores": True}
    study.write({"conditions": {"noisy": ["signing"]}}, systems=systems, train=[["clean", "noisy"]], **keys)

    (hub, in_hub), *workers = hosts.items()
    dask, quiet = [sys.executable, "-m", "dask"], ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [[*in_hub, *dask, "scheduler", "--host", hub, *quiet]]
    for address, inside in workers:
        commands.append(
            [*inside, *dask, "worker", SCHEDULER, "--host", address, "--nthreads", "1", "--no-nanny", *quiet]
        )
    with ExitStack() as stack:
        for command in commands:
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
        script = (
            f"import distributed, serbench; distributed.Client({SCHEDULER!r}, timeout=60).wait_for_workers(2, 60);"
            f" serbench.run({str(study.file)!r}, out='out', scheduler={SCHEDULER!r})"
        )
        subprocess.run([*in_hub, sys.executable, "-c", script], check=True, timeout=180)
    assert len(list(study.folder.glob("host-*"))) == 2

    local = study.run(cache=study.folder / "fresh")
    assert (local.ok, work(local)) == (True, work(serbench.Results("out")))
    pd.testing.assert_frame_equal(serbench.Results("out").predictions, local.predictions, check_exact=True)
