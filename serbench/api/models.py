"""Saving a model, and using it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from serbench.api.arguments import PathLike, as_names, as_path, as_paths
from serbench.benchmark.load import data_folder, parse_benchmark, standalone_registry
from serbench.errors import Problems
from serbench.execution.executor import Progress
from serbench.execution.session import open_session
from serbench.models.choosing import benchmark_source, choose_combination
from serbench.models.file import ModelFile
from serbench.models.predicting import predict_files
from serbench.models.training import train_model
from serbench.results.columns import RECORD
from serbench.results.results import Results
from serbench.tables.writing import check_new_file, check_table_path, new_file, write_table


def train(
    run: PathLike,
    *,
    out: PathLike,
    experiment: str | None = None,
    corpus: str | None = None,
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
        "features": features,
        "classifier": classifier,
        "train": train,
    }
    combination = choose_combination(results, wanted)
    source = benchmark_source(results.record, combination)
    defaults = results.record["benchmark"]["defaults"]
    benchmark = parse_benchmark(source, results.folder / RECORD, as_path(data), (), problems, defaults)
    with open_session(
        benchmark.registry, problems, as_path(cache), jobs, progress, benchmark.skip_bad_audio
    ) as session:
        content = train_model(session, benchmark, combination, results.record)
    with new_file(target) as partial:
        partial.write_bytes(content)
    return ModelFile.open(target).about | session.notices.as_record()


def predict(
    model: PathLike,
    audio: PathLike | Iterable[PathLike],
    *,
    out: PathLike | None = None,
    plugins: Iterable[PathLike] = (),
    trust: Iterable[str] = (),
    data: PathLike | None = None,
    skip_bad_audio: bool = False,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Label recordings, or folders of them: a row each, with `file`, and `predicted` and its scores or the ratings.

    `trust` names packages, such as xgboost, whose objects the model may hold. `attrs` has `left_out` and `notes`.
    """
    file, problems = ModelFile.open(Path(model).expanduser()), Problems()
    folder = data_folder(as_path(data), Path(file.about.get("data", "data")))
    registry = standalone_registry(folder, map(Path, plugins), problems, file.about["defaults"])
    if target := as_path(out):
        with problems.gathering():
            check_table_path(target)
    with open_session(registry, problems, as_path(cache), jobs, progress, skip_bad_audio) as session:
        table = predict_files(session, file, as_paths(audio), as_names(trust))
    table.attrs = session.notices.as_record()
    if target:
        write_table(table.set_index("file"), target)
    return table
