"""Whole studies: against the plain script, on one worker and two, and at scale. Each gives a sentence."""

import json
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from serbench_plugins.neural import has_bfloat16, is_on_gpu
from speed import inputs
from speed.cases import Bench
from speed.measure import PLAIN, PLAIN_GPU, SERBENCH, Measurement, measure

FEATURES, CLASSIFIERS = ["mfcc_d_a", "mfcc_pitch", "ec2010"], ["lr", "svm", "gmm", "ir"]
CORPORA = ["emodb", "cremad", "ravdess"]
ENCODERS = ["openai/whisper-base", "facebook/wav2vec2-base-960h"]
STAGE_3 = Path(__file__).parents[1] / "recipes" / "robustness-stage3.yaml"


def _cold(bench: Bench, file: Path, *options: str | Path) -> Measurement:
    return measure(*SERBENCH, "run", file, "--out", bench.new_path(), *options, cache=bench.new_path())


def _against(ours: float, plain: float) -> str:
    return f"{ours:.1f} s, against {plain:.1f} s plain: {plain / ours:.1f} times as fast"


def grid(bench: Bench, data: Path) -> str:
    ours = _cold(bench, bench.benchmark(corpora=CORPORA, features=FEATURES, classifiers=CLASSIFIERS), "--data", data)
    tables = (bench.table(corpus, data) for corpus in CORPORA)
    plain = measure(*PLAIN, "grid", ",".join(FEATURES), ",".join(CLASSIFIERS), *tables, cache=bench.new_path())
    return _against(ours.seconds, plain.seconds)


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


def _precisions() -> list[str]:
    return ["float32", "bfloat16"] if has_bfloat16() else ["float32"]


def _encoding_seconds(bench: Bench, corpus: dict[str, Any], model: str, precision: str) -> float:
    features = json.dumps({"pretrained": {"model": model, "precision": precision}})
    command = ("extract", json.dumps(corpus), features, "--data", bench.data, "--out", bench.new_path(".parquet"))
    return measure(*SERBENCH, *command, cache=bench.new_path()).seconds


def encoders(bench: Bench, data: Path) -> str:
    """Each precision that this machine has, and a run over every layer."""
    corpus, found = inputs.corpus(bench.data, 200), {}
    for model, precision in product(ENCODERS, _precisions()):
        found[f"{model} in {precision}"] = _encoding_seconds(bench, corpus, model, precision)
    layers = {"pretrained": {"model": ENCODERS[0], "layers": {"grid": list(range(7))}}}
    file = bench.benchmark(corpora=[corpus], features=[layers], classifiers=["lr"])
    found["a run over the first's seven layers"] = _cold(bench, file).seconds
    return "on 200 clips, " + "; ".join(f"{name} took {seconds:.1f} s" for name, seconds in found.items())


def gpu(bench: Bench, data: Path) -> str:
    """Both sides on the GPU."""
    if not (find_spec("transformers") and is_on_gpu()):
        return "needs a GPU, and the pretrained extra"
    lines = []
    for clips, model, precision in product((500, 5000), ENCODERS, _precisions()):
        corpus = inputs.corpus(bench.data, clips)
        ours = _encoding_seconds(bench, corpus, model, precision)
        folder = bench.data / corpus["folders"]["name"]
        plain = measure(*PLAIN_GPU, model, precision, folder, cache=bench.new_path()).seconds
        lines.append(f"{clips} clips, {model} in {precision}: {_against(ours, plain)}")
    return "".join(f"\n- {line}" for line in lines)


STUDIES = {study.__name__: study for study in (grid, workers, tenfold, memory, encoders, gpu)}
