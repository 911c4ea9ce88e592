"""Synthetic input for the contract checks."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.audio.samples import RATE
from serbench.components.corpus import About
from serbench.components.training import Features, Training, TrainingLabels
from serbench.corpus.dataset import Dataset
from serbench.corpus.manifest import COLUMNS, Manifest
from serbench.planning.clips import LabelledClips
from serbench.tasks.categories import Categories
from serbench.tasks.kinds import TASKS
from serbench.tasks.values import Targets, TaskKind

EMOTIONS = ("anger", "fear", "neutral")


def training(task: TaskKind, names: int) -> Training:
    """Six speakers' clips, twice over, with frames and a constant column."""
    rng, recordings = np.random.default_rng(0), np.arange(60)
    classes = recordings % names
    frames = [
        (rng.standard_normal((10 + row % 7, 4)) + label).astype(np.float32)
        for row, label in enumerate(np.tile(classes, 2))
    ]
    vectors = np.column_stack([[clip.mean(axis=0) for clip in frames], np.ones(len(frames))]).astype(np.float32)
    shares = 0.7 * np.eye(names)[classes] + 0.3 * rng.dirichlet(np.ones(names), len(classes))
    targets = Targets(EMOTIONS[:names], shares if TASKS[task].scores_are_answers else classes)
    labels = TrainingLabels(task, targets, recordings, recordings // 10)
    return labels.training(Features(vectors, frames), TASKS[task].default_metric.name)


def labelled_clips(corpora: int) -> LabelledClips:
    manifests = [_manifest(f"corpus{number}") for number in range(corpora)]
    datasets = [Dataset(manifest.name, (manifest,), np.arange(len(manifest.clips))) for manifest in manifests]
    table = pd.concat([dataset.clips for dataset in datasets], ignore_index=True)
    corpus, row = np.divmod(np.arange(len(table)), len(table) // corpora)
    targets = Targets(EMOTIONS, table["emotion"].map(EMOTIONS.index).to_numpy(int))
    return LabelledClips(datasets, table, Categories(), targets, corpus, corpus, row, np.arange(len(table)))


def write_data(folder: Path) -> None:
    """What components' `example` options may name."""
    import soundfile

    (folder / "sounds").mkdir()
    for number in range(3):
        decay = np.random.default_rng(number).standard_normal(RATE) * np.exp(-np.arange(RATE) / 3000)
        soundfile.write(folder / "sounds" / f"{number}.wav", decay / 5, RATE)
    listed = _manifest("corpus0").clips.rename(columns={"speaker": "fold", "emotion": "predicted"})
    listed[["utterance", "fold"]].to_csv(folder / "folds.csv", index=False)
    listed[["utterance", "predicted"]].to_csv(folder / "predictions.csv", index=False)


def _manifest(name: str) -> Manifest:
    rows = [
        {"utterance": (utterance := f"{speaker}_{emotion}_{take}"), "speaker": f"{speaker:02}", "emotion": str(emotion),
         "sex": ("female", "male")[speaker % 2], "age": 20 + 5 * speaker, "file": f"{utterance}.wav",
         "audio": name + utterance}
        for speaker, emotion, take in product(range(8), EMOTIONS, range(4))
    ]  # fmt: skip
    facts = {"corpus": name, "start": 0.0, "end": np.nan, "seconds": 1.0, "rate": RATE, "channels": 1, "clipped": False}
    clips = pd.DataFrame(rows).assign(**facts, rms_db=-20.0)[list(COLUMNS)]
    clips["set"] = np.array(["train", "train", "dev", "test"])[clips["speaker"].astype(int) // 2]
    return Manifest(name, About(synthetic=True), clips, [], len(rows))
