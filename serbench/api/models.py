"""Saving a model, and using it."""

from pathlib import Path
from typing import Any

import pandas as pd

from serbench.api.arguments import (
    Names,
    PathLike,
    Paths,
    as_names,
    as_path,
    as_paths,
)
from serbench.api.checking import checked
from serbench.benchmark.load import data_folder, read_benchmark, standalone_registry
from serbench.benchmark.python_document import PythonDocument
from serbench.components.registry import Registry
from serbench.errors import Problems
from serbench.execution.executor import Progress
from serbench.execution.session import open_session
from serbench.models.choosing import choose_combination, narrowed_benchmark
from serbench.models.file import ModelFile
from serbench.models.loaded import LoadedModel
from serbench.models.opened import open_model
from serbench.models.predicting import predict_files
from serbench.models.training import train_model
from serbench.models.windows import Windows
from serbench.reporting.notebook import Results
from serbench.results.columns import RECORD
from serbench.tables.writing import check_new_file, check_table_path, new_file, write_table


@checked
def train(
    run: PathLike,
    *,
    out: PathLike,
    experiment: str | None = None,
    corpus: str | None = None,
    system: str | None = None,
    features: str | None = None,
    classifier: str | None = None,
    train: str | None = None,
    data: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Fit a run's leader on all its data, and save it. Names as in scores.csv narrow the choice.

    Returns the model's description. Like a run, it imports the plugin files that the run's benchmark named.
    """
    results, problems, target = Results(run), Problems(), Path(out).expanduser()
    check_new_file(target)
    wanted = {
        "experiment": experiment,
        "corpus": corpus,
        "system": system,
        "features": features,
        "classifier": classifier,
        "train": train,
    }
    combination = choose_combination(results, wanted)
    record = results.folder / RECORD
    document = PythonDocument(narrowed_benchmark(results.record, combination), str(record), problems)
    benchmark = read_benchmark(document, record, as_path(data), (), results.record["benchmark"]["defaults"])
    with open_session(
        benchmark.registry, problems, as_path(cache), jobs, progress, benchmark.skip_bad_audio
    ) as session:
        content = train_model(session, benchmark, combination, results.record)
    with new_file(target) as partial:
        partial.write_bytes(content)
    return ModelFile.open(target).about | session.notices.as_record()


@checked
def predict(
    model: PathLike,
    audio: Paths,
    *,
    out: PathLike | None = None,
    window: float | None = None,
    hop: float | None = None,
    plugins: Paths = (),
    trust: Names = (),
    data: PathLike | None = None,
    skip_bad_audio: bool = False,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Label recordings, or folders of them: a row each, with `file`, and `predicted` and its scores or the ratings.

    With a `window` in seconds, and by default for a long recording, a row is a window, with its `start` and `end`.
    `trust` names packages, such as xgboost, whose objects the model may hold. `attrs` has `left_out` and `notes`.
    """
    file, problems = ModelFile.open(Path(model).expanduser()), Problems()
    windows = Windows.of(file.about, window, hop)
    registry = _registry(file, data, plugins, problems)
    if target := as_path(out):
        with problems.gathering():
            check_table_path(target)
    with open_session(registry, problems, as_path(cache), jobs, progress, skip_bad_audio) as session:
        table = predict_files(session, file, as_paths(audio), as_names(trust), windows)
    table.attrs = session.notices.as_record()
    if target:
        write_table(table.set_index("file"), target)
    return table


@checked
def load_model(
    path: PathLike,
    *,
    plugins: Paths = (),
    trust: Names = (),
    data: PathLike | None = None,
    cache: PathLike | None = None,
) -> LoadedModel:
    """A saved model in this process, whose `predict(samples, rate)` labels an array. It is checked as by `predict`."""
    file, problems = ModelFile.open(Path(path).expanduser()), Problems()
    registry = _registry(file, data, plugins, problems)
    with open_session(registry, problems, as_path(cache), 1, None, skip_bad_audio=False) as session:
        return LoadedModel(open_model(session, file, as_names(trust)), session.notices.notes)


def _registry(file: ModelFile, data: PathLike | None, plugins: Paths, problems: Problems) -> Registry:
    folder = data_folder(as_path(data), Path(file.about.get("data", "data")))
    return standalone_registry(folder, as_paths(plugins), problems, file.about["defaults"])
