"""Whole studies: against the plain script, on one worker and two, and at scale. Each gives a sentence."""

import json
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from serbench_plugins.neural import has_bfloat16
from speed import inputs
from speed.cases import Bench
from speed.measure import PLAIN, SERBENCH, Measurement, measure

FEATURES, CLASSIFIERS = ["mfcc_d_a", "mfcc_pitch", "ec2010"], ["lr", "svm", "gmm", "ir"]
CORPORA = ["emodb", "cremad", "ravdess"]
ENCODERS = ["openai/whisper-base", "facebook/wav2vec2-base-960h"]
STAGE_3 = Path(__file__).parents[1] / "recipes" / "robustness-stage3.yaml"


def _cold(bench: Bench, file: Path, *options: str | Path) -> Measurement:
    return measure(*SERBENCH, "run", file, "--out", bench.new_path(), *options, cache=bench.new_path())


def grid(bench: Bench, data: Path) -> str:
    ours = _cold(bench, bench.benchmark(corpora=CORPORA, features=FEATURES, classifiers=CLASSIFIERS), "--data", data)
    tables = (bench.table(corpus, data) for corpus in CORPORA)
    plain = measure(*PLAIN, "grid", ",".join(FEATURES), ",".join(CLASSIFIERS), *tables, cache=bench.new_path())
    return (
        f"{ours.seconds:.1f} s, against {plain.seconds:.1f} s plain: {plain.seconds / ours.seconds:.1f} times as fast"
    )


def _stage_3(bench: Bench, corpus: dict[str, Any]) -> Path:
    recipe = yaml.safe_load(STAGE_3.read_text("utf-8").replace("&noise musan", "&noise noise"))
    return bench.benchmark(recipe["conditions"], **recipe["experiments"]["stage3"] | {"corpora": [corpus]})


def workers(bench: Bench, data: Path) -> str:
    file = _stage_3(bench, inputs.corpus(bench.data, 1000, 10))
    one, two = (_cold(bench, file, "--jobs", jobs).seconds for jobs in "12")
    return f"{one:.1f} s on one worker and {two:.1f} s on two: {one / two:.2f} times as fast"


def tenfold(bench: Bench, data: Path) -> str:
    corpora = [inputs.corpus(bench.data, 535 * scale, 10 * scale) for scale in (1, 10)]
    files = [bench.benchmark(corpora=[corpus], features=FEATURES, classifiers=["lr"]) for corpus in corpora]
    small, large = (_cold(bench, file).seconds for file in files)
    return f"{small:.1f} s for 535 clips and {large:.1f} s for 5,350: {large / small:.1f} times as long"


def memory(bench: Bench, data: Path) -> str:
    found = _cold(bench, _stage_3(bench, inputs.corpus(bench.data, 7442, 91)))
    return f"stage 3 on 7,442 clips took {found.seconds:.0f} s and {found.megabytes / 1000:.2f} GB in all its processes"


def encoders(bench: Bench, data: Path) -> str:
    """Each precision that this machine has, and a run over every layer."""
    corpus, found = inputs.corpus(bench.data, 200), {}
    for model, precision in product(ENCODERS, ("float32", "bfloat16") if has_bfloat16() else ("float32",)):
        features = json.dumps({"pretrained": {"model": model, "precision": precision}})
        command = ("extract", json.dumps(corpus), features, "--data", bench.data, "--out", bench.new_path(".parquet"))
        found[f"{model} in {precision}"] = measure(*SERBENCH, *command, cache=bench.new_path()).seconds
    layers = {"pretrained": {"model": ENCODERS[0], "layers": {"grid": list(range(7))}}}
    file = bench.benchmark(corpora=[corpus], features=[layers], classifiers=["lr"])
    found["a run over the first's seven layers"] = _cold(bench, file).seconds
    return "on 200 clips, " + "; ".join(f"{name} took {seconds:.1f} s" for name, seconds in found.items())


STUDIES = {study.__name__: study for study in (grid, workers, tenfold, memory, encoders)}
