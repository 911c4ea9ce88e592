"""Synthetic input for the contract checks."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.audio import RATE, SHORTEST_SAMPLES
from serbench.components.classifier import Features, Training
from serbench.components.corpus import About
from serbench.corpus.datasets import Dataset
from serbench.corpus.manifest import COLUMNS, Manifest
from serbench.planning.pools import Pool

EMOTIONS = np.array(["anger", "fear", "neutral"])


def clips() -> dict[str, np.ndarray]:
    """By what is hard about each."""
    time, rng = np.arange(2 * RATE) / RATE, np.random.default_rng(0)
    noise = 0.1 * rng.standard_normal(len(time))
    voice = 0.3 * ((140 * time + 20 * time**2) % 1 - 0.5) + noise / 30
    sounds = {
        "voiced": voice,
        "unvoiced": noise[:RATE],
        "short": voice[:SHORTEST_SAMPLES],
        "quiet": 1e-6 * voice[:RATE],
        "loud": 20 * voice[:RATE],
        "mostly silent": np.pad(voice[:2000], 6000),
    }
    return {name: samples.astype(np.float32) for name, samples in sounds.items()}


def training(emotions: int) -> Training:
    """Six speakers' clips, twice over, with frames and a constant column."""
    rng, recordings = np.random.default_rng(0), np.tile(np.arange(60), 2)
    labels = recordings % emotions
    frames = [(rng.standard_normal((10 + row % 7, 4)) + label).astype(np.float32) for row, label in enumerate(labels)]
    vectors = np.column_stack([[own.mean(axis=0) for own in frames], np.ones(len(frames))]).astype(np.float32)
    return Training(Features(vectors, frames), EMOTIONS[labels], recordings, recordings // 10)


def pool(corpora: int) -> Pool:
    datasets = tuple(Dataset(f"corpus{number}", (_manifest(f"corpus{number}"),)) for number in range(corpora))
    table = pd.concat([dataset.clips for dataset in datasets], ignore_index=True)
    corpus, row = np.divmod(np.arange(len(table)), len(table) // corpora)
    return Pool(datasets, table, corpus, corpus, row, "none")


def write_data(folder: Path) -> None:
    """What components' `example` options may name."""
    import soundfile

    (folder / "sounds").mkdir()
    for number in range(3):
        decay = np.random.default_rng(number).standard_normal(RATE) * np.exp(-np.arange(RATE) / 3000)
        soundfile.write(folder / "sounds" / f"{number}.wav", decay / 5, RATE)
    _manifest("corpus0").clips[["utterance", "speaker"]].rename(columns={"speaker": "fold"}).to_csv(
        folder / "folds.csv", index=False
    )


def _manifest(name: str) -> Manifest:
    rows = [
        {"utterance": (utterance := f"{speaker}_{emotion}_{take}"), "speaker": f"{speaker:02}", "emotion": str(emotion),
         "sex": ("female", "male")[speaker % 2], "age": 20 + 5 * speaker, "file": f"{utterance}.wav",
         "audio": name + utterance}
        for speaker, emotion, take in product(range(8), EMOTIONS, range(4))
    ]  # fmt: skip
    facts = {"corpus": name, "start": 0.0, "end": np.nan, "seconds": 1.0, "rate": RATE, "channels": 1, "clipped": False}
    return Manifest(name, About(synthetic=True), pd.DataFrame(rows).assign(**facts)[list(COLUMNS)], [], len(rows))
