"""Runs of each kind of system, target, protocol and file, on a small and a large synthetic corpus."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from speed import inputs
from speed.cases import OUT, SIZES, SLOW_SIZES, Bench, Case

BASELINE: dict[str, Any] = {"features": ["mfcc_d_a"], "classifiers": ["ridge"]}
VARIATIONS: dict[str, dict[str, Any]] = {
    "baseline": {},
    "ratings": {"target": {"ratings": ["arousal", "valence"]}},
    "votes": {"target": "votes"},
    "official": {"split": "official"},
    "leave_one_out": {"split": {"leave_one_out": {"column": "session"}}},
    "train_share": {"train_share": [0.5, 0.75, 1]},
}
TINY = {"model": "openai/whisper-tiny"}
NEURAL: dict[str, dict[str, Any]] = {
    "layer grid": {
        "features": [{"pretrained": TINY | {"layers": {"grid": [0, 1, 2, 3, 4]}}}],
        "classifiers": ["ridge"],
    },
    "attentive": {"features": [{"pretrained": TINY}], "classifiers": ["attentive"]},
    "finetune": {"systems": [{"finetune": TINY | {"layers": 1, "epochs": 2}}]},
}


def run_cases(bench: Bench) -> Iterator[Case]:
    def case(name: str, clips: int, table: Path, **lists: Any) -> Case:
        file = bench.benchmark(corpora=[{"table": {"path": str(table)}}], **lists)
        return Case(name, clips, "run", [file], {"out": OUT})

    for clips in SIZES.values():
        rows, table = _labelled(bench, clips)
        for name, keys in VARIATIONS.items():
            yield case(name, clips, table, **BASELINE | keys)
        rows.to_parquet(table.with_suffix(".parquet"))
        yield case("parquet", clips, table.with_suffix(".parquet"), **BASELINE)
        rows.assign(file=inputs.as_m4a(rows["file"])).to_csv(coded := table.with_suffix(".m4a.csv"), index=False)
        yield case("m4a", clips, coded, **BASELINE)
        rows.assign(predicted=rows["emotion"])[["file", "predicted"]].to_csv(answers := table.with_suffix(".in.csv"))
        yield case("predictions", clips, table, systems=[{"predictions": {"path": str(answers)}}])
    for clips in SLOW_SIZES.values() if find_spec("torch") else ():
        _, table = _labelled(bench, 6 * clips)
        for name, keys in NEURAL.items():
            yield case(name, 6 * clips, table, **keys)


def _labelled(bench: Bench, clips: int) -> tuple[pd.DataFrame, Path]:
    """A table with random ratings and votes, and with sets and sessions that keep speakers whole."""
    table = bench.table(inputs.corpus(bench.data, clips), bench.data)
    rows, rng = pd.read_csv(table)[["file", "speaker", "emotion"]], np.random.default_rng(0)
    speaker = pd.factorize(rows["speaker"])[0]
    rows = rows.assign(set=np.where(speaker < 3, "test", "train"), session=speaker % 3)
    rows[["arousal", "valence"]] = rng.uniform(1, 5, (len(rows), 2))
    rows[["votes_anger", "votes_neutral", "votes_sadness"]] = rng.multinomial(9, [1 / 3] * 3, len(rows))
    rows.to_csv(table, index=False)
    return rows, table
