"""Every command, feature set, augmenter and classifier, on a small and a large synthetic corpus."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any

import serbench
from speed import inputs
from speed.measure import PLAIN, SERBENCH, api_seconds, measure

SIZES = {"small": 60, "large": 1000}
SLOW_SIZES = {"small": 10, "large": 60}  # for `pretrained`, whose plain form takes half a second a clip
OPTIONS = {
    "noise_files": {"path": "noise"},
    "room_files": {"path": "rooms"},
    "sklearn": {"estimator": "sklearn.ensemble.RandomForestClassifier"},
}
EXTRAS = {"opensmile": "opensmile", "pretrained": "transformers", "attentive": "torch"}
HEADINGS = ("case", "clips", "CLI cold", "CLI warm", "API cold", "API warm", "peak MB", "plain", "plain / cold")
OUT = "<a new path>"


@dataclass(frozen=True)
class Case:
    """A command, which is also the name of its function unless that is given, with the arguments that both take."""

    name: str
    clips: int | None
    command: str
    arguments: list[Any] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    plain: list[Any] | None = None
    function: str = ""


class Bench:
    """A scratch folder with its data."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.data, self._numbers = folder, folder / "data", count()
        inputs.sounds(self.data)

    def new_path(self, suffix: str = "") -> Path:
        (self.folder / "scratch").mkdir(exist_ok=True)
        return self.folder / "scratch" / f"{next(self._numbers)}{suffix}"

    def benchmark(self, conditions: dict[str, Any] | None = None, **lists: Any) -> Path:
        (path := self.folder / f"{next(self._numbers)}.yaml").write_text(
            json.dumps({"data": "data", "conditions": conditions, "experiments": {"timed": lists}})
        )
        return path

    def table(self, corpus: Any, data: Path) -> Path:
        """A corpus as the plain script takes it."""
        clips = serbench.inspect(corpus, data=data, cache=self.folder / "listing").clips
        clips.assign(file=str(data) + "/" + clips["corpus"] + "/" + clips["file"]).to_csv(
            path := self.folder / f"{next(self._numbers)}.csv"
        )
        return path

    def row(self, case: Case) -> list[str]:
        """Cold is with an empty cache, and warm is the same call again."""
        cache = self.new_path()
        cold, warm = (measure(*SERBENCH, *self._command_line(case), cache=cache) for _ in range(2))
        cache = self.new_path()
        calls = [api_seconds(case.function or case.command, self._call(case), cache) for _ in range(2)]
        plain = measure(*PLAIN, *map(self._filled, case.plain), cache=cache).seconds if case.plain else None
        shutil.rmtree(self.folder / "scratch")
        times = [f"{seconds:.2f}" for seconds in (cold.seconds, warm.seconds, *calls)]
        against = [f"{plain:.2f}", f"{plain / cold.seconds:.1f}"] if plain else ["", ""]
        return [case.name, str(case.clips or ""), *times, f"{cold.megabytes:.0f}", *against]

    def _filled(self, value: Any) -> str:
        if isinstance(value, str) and value.startswith(OUT):
            return str(self.new_path(value.removeprefix(OUT)))
        return json.dumps(value) if isinstance(value, dict) else str(value)

    def _command_line(self, case: Case) -> list[str]:
        options = [part for option, value in case.options.items() for part in (f"--{option}", self._filled(value))]
        return [*case.command.split(), *map(self._filled, case.arguments), *options]

    def _call(self, case: Case) -> str:
        options = [f"{option}={self._filled(value)!r}" for option, value in case.options.items()]
        return ", ".join([*(repr(self._filled(value)) for value in case.arguments), *options])


def component_cases(bench: Bench, kind: str) -> Iterator[Case]:
    listed = serbench.list_components()
    for name in listed["name"][listed["kind"] == kind]:
        if not find_spec(EXTRAS.get(name, "serbench")):
            continue
        for clips in (SLOW_SIZES if name == "pretrained" else SIZES).values():
            corpus, folder = inputs.corpus(bench.data, clips), bench.data / f"synthetic{clips}"
            component = {name: OPTIONS.get(name, {})}
            if kind == "feature set":
                options = {"data": bench.data, "out": f"{OUT}.parquet"}
                yield Case(name, clips, "extract", [corpus, name], options, ["features", name, folder])
            elif kind == "augmenter":
                arguments = [bench.benchmark({"timed": [component]}), "timed", folder]
                yield Case(name, clips, "augment", arguments, {"out": OUT}, ["augment", name, folder, OUT])
            else:
                file = bench.benchmark(corpora=[corpus], features=["mfcc_d_a"], classifiers=[component])
                has_plain = name != "attentive" and (name != "ir" or clips >= 100)
                plain = ["grid", "mfcc_d_a", name, bench.table(corpus, bench.data)] if has_plain else None
                yield Case(name, clips, "run", [file], {"out": OUT}, plain)


def command_cases(bench: Bench) -> Iterator[Case]:
    """`run`, `extract` and `augment` are timed with each component. `fetch` waits on the network."""
    yield Case("list", None, "list", function="list_components")
    yield Case("init", None, "init", [f"{OUT}.yaml"])
    yield Case("schema", None, "schema")
    yield Case("cache", None, "cache", function="cache_usage")
    yield Case("plugin new", None, "plugin new", [f"{OUT}/mine"], function="new_plugin")
    yield Case("plugin check", None, "plugin check", ["mfcc_d_a"], function="check_plugins")
    for clips in SIZES.values():
        corpus = inputs.corpus(bench.data, clips)
        file = bench.benchmark(corpora=[corpus], features=["mfcc_d_a"], classifiers=["lr", "svm"])
        run, model = bench.folder / f"run{clips}", bench.folder / f"model{clips}"
        serbench.train(
            serbench.run(file, out=run, cache=bench.folder / "listing").folder,
            out=model,
            cache=bench.folder / "listing",
        )
        yield Case("plan", clips, "plan", [file])
        yield Case("inspect", clips, "inspect", [corpus], {"data": bench.data})
        yield Case("report", clips, "report", [run], {"out": OUT})
        yield Case("compare", clips, "compare", [run, run])
        yield Case("train", clips, "train", [run], {"out": OUT})
        yield Case("predict", clips, "predict", [model, bench.data / f"synthetic{clips}"], {"out": f"{OUT}.csv"})
