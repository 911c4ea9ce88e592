"""Small generated corpora, and a folder to run benchmarks in."""

import csv
import io
import os
import textwrap
from contextlib import chdir, contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
import soundfile
import soxr
import yaml
from typer.testing import CliRunner

import serbench
from serbench.cli import app
from serbench.components.registry import Environment, Registry
from serbench.corpus.datasets import Datasets
from serbench.errors import Problems
from serbench.execution.session import open_session
from serbench.execution.workers import LocalWorkers
from serbench.reporting.write import MOST_FIGURES
from serbench_corpora.demo.studios import STUDIOS
from serbench_corpora.demo.voice import STYLES, Voice, speak

REPOSITORY = Path(__file__).parents[1]
SPEAKERS = ("03", "08", "09", "10")
OTHER_SPEAKERS = ("11", "12", "13", "14")
PITCH_HZ = {"W": 300, "N": 200, "T": 120}


def tone(hz=200, seconds=0.3, seed=0, rate=serbench.RATE):
    """A synthetic buzz over a little noise."""
    rng = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate)) / rate
    buzz = sum(np.sin(2 * np.pi * hz * harmonic * time) / harmonic for harmonic in range(1, 6))
    return (0.2 * buzz + 0.01 * rng.standard_normal(len(time))).astype(np.float32)


def sentence(speaker, take):
    """Synthetic speech, in a voice of the speaker's own."""
    rng = np.random.default_rng([speaker, take])
    voice = Voice.draw(np.random.default_rng(speaker), female=speaker % 2 == 0)
    speech = speak(voice, STYLES["neutral"].varied(rng, 0.5), rng)
    return STUDIOS["a"].record(speech, rng).astype(np.float32)


def _through(samples, rate, kind, subtype):
    soundfile.write(coded := io.BytesIO(), soxr.resample(samples, serbench.RATE, rate), rate, subtype, format=kind)
    return soxr.resample(soundfile.read(io.BytesIO(coded.getvalue()), dtype="float32")[0], rate, serbench.RATE)


RECODINGS = {
    "mp3": lambda samples: _through(samples, 22050, "MP3", "MPEG_LAYER_III"),
    "gsm": lambda samples: _through(samples, 8000, "WAV", "GSM610"),
    "resampled": lambda samples: _through(samples, 44100, "WAV", "PCM_16"),
    "quieter and inverted": lambda samples: -0.2 * samples,
    "trimmed": lambda samples: samples[3001:-2500],
    "padded": lambda samples: np.pad(samples, (12345, 40000)),
}


def recoded(samples, way):
    return RECODINGS[way](samples)


def write_table(path, rows, header=("file", "emotion", "speaker")):
    """Returns the corpus, as a benchmark file names it."""
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return {"table": {"path": path.name, "name": path.stem}}


def write_audio(path, samples, rate=serbench.RATE, subtype=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, subtype)
    return path


def write_emodb(folder, speakers=SPEAKERS, texts=3, seed=0):
    """Files named as EMO-DB's are, in which pitch gives the emotion away."""
    rng = np.random.default_rng(seed)
    for speaker in speakers:
        for letter, hz in PITCH_HZ.items():
            for text in range(texts):
                samples = tone(hz * rng.uniform(0.97, 1.03), seed=rng.integers(2**32))
                write_audio(folder / f"{speaker}a{text:02}{letter}a.wav", samples)
    return folder


class Study:
    """A folder with a benchmark file, a data folder and a cache of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.file = folder / "study.yaml"
        self.emodb = write_emodb(self.data / "emodb")
        self.plugins = []

    def plugin(self, source, name="mine.py"):
        (self.folder / name).write_text("import numpy as np\nimport serbench\n" + textwrap.dedent(source))
        self.plugins = sorted({*self.plugins, name})

    def write(self, top=None, **experiment):
        experiment = {"corpora": ["emodb"], "features": ["mfcc_d_a"], "classifiers": ["majority"]} | experiment
        benchmark = {"data": "data", "plugins": self.plugins, "experiments": {"main": experiment}} | (top or {})
        self.file.write_text(yaml.safe_dump(benchmark, sort_keys=False))
        return self

    def text(self, source):
        self.file.write_text(textwrap.dedent(source).lstrip("\n"))
        return self

    def run(self, **options):
        return serbench.run(self.file, **{"jobs": 2} | options)

    def plan(self, **options):
        return serbench.plan(self.file, **{"jobs": 1} | options)

    def refusal(self, **options):
        with pytest.raises(serbench.InputError) as raised:
            self.plan(**options)
        return raised.value

    def cli(self, *arguments):
        with chdir(self.folder):
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "80"})
        return SimpleNamespace(returncode=done.exit_code, stdout=done.stdout, stderr=done.stderr)


class SharedWorker(LocalWorkers):
    """One process that outlives each command, as a cluster's worker does."""

    workers = LocalWorkers(1)

    def submit(self, function, *arguments):
        return self.workers.submit(_as_if_started_here, Path.cwd(), dict(os.environ), function, arguments)

    def restart(self):
        self.workers.restart()


def _as_if_started_here(folder, environment, function, arguments):
    os.chdir(folder)
    os.environ.update(environment)
    return function(*arguments)


def drawing_figures():
    return mock.patch("serbench.reporting.write.MOST_FIGURES", MOST_FIGURES)


def work(results):
    """How many extractions and fits a run did."""
    return results.record["work"]["extractions_run"], results.record["work"]["fits_run"]


def measured_snr_db(clean, noisy):
    clean, noisy = clean.astype(float), noisy.astype(float)
    return 10 * np.log10(np.sum(clean**2) / np.sum((noisy - clean) ** 2))


@contextmanager
def open_datasets(data):
    """A function from a corpus as written to its members' manifests and the notices, on one set of workers."""
    registry = Registry(Environment(data))
    with open_session(registry, Problems(), None, 1, None, skip_bad_audio=False) as session:

        def load(written):
            dataset = Datasets(session).require(registry.configure(serbench.Corpus, written).component)
            session.problems.refuse_if_any()
            return dataset.members, session.notices

        yield load
