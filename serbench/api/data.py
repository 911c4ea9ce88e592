"""Getting corpora, looking into them, and taking features or audio out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from serbench.api.arguments import (
    PathLike,
    Paths,
    Written,
    as_benchmark,
    as_path,
    as_paths,
    sound_registry,
)
from serbench.api.checking import checked
from serbench.benchmark.chains import Condition
from serbench.benchmark.conditions import conditions_named
from serbench.benchmark.load import inline_value, load_benchmark, standalone_registry
from serbench.components.augmenter import Role
from serbench.components.corpus import About, Corpus
from serbench.components.features import FeatureSet
from serbench.corpus.datasets import Datasets
from serbench.corpus.fetching import about_source, download
from serbench.corpus.files import find_audio
from serbench.corpus.inspection import Inspection, inspection
from serbench.errors import InputError, Problems, blaming, unknown
from serbench.execution.executor import Progress, no_progress
from serbench.execution.session import open_session
from serbench.features.augmented_audio import write_copies
from serbench.features.table import feature_table
from serbench.tables.writing import check_table_path, write_table


@checked
def fetch(
    name: str,
    *,
    data: PathLike | None = None,
    url: str | None = None,
    plugins: Paths = (),
    announce: Callable[[About], None] | None = None,
    progress: Progress | None = None,
) -> Path:
    """Download an open corpus into the data folder, unless it is there, and return its folder.

    `url` names a mirror of the same archive. `announce` is given the corpus's facts before the download starts.
    """
    registry = sound_registry(data, plugins)
    about, target = about_source(registry, name), registry.data / name
    if about.download is None:
        licence = f" Licence: {about.licence}." if about.licence else ""
        raise InputError(f"{name} cannot be downloaded from here. Its place is {target}. {about.remedy}{licence}")
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        if not find_audio(target):
            raise InputError(f"{target} exists, and holds no audio. Move it away, or name another folder with --data.")
        return target
    if announce:
        announce(about)
    download(replace(about.download, url=url or about.download.url), target, progress or no_progress)
    return target


@checked
def inspect(
    corpus: Written | Corpus,
    *,
    data: PathLike | None = None,
    plugins: Paths = (),
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Inspection:
    """Summarise and audit a corpus. Unusable recordings are reported, not refused."""
    problems = Problems()
    registry = standalone_registry(as_path(data), as_paths(plugins), problems)
    with open_session(registry, problems, as_path(cache), jobs, progress, skip_bad_audio=True) as session:
        with problems.gathering():
            dataset = Datasets(session).require(registry.configure(Corpus, inline_value(corpus)).component)
        problems.refuse_if_any()
    return inspection(dataset, session.notices)


@checked
def extract(
    corpus: Written | Corpus,
    features: Written | FeatureSet,
    *,
    out: PathLike | None = None,
    data: PathLike | None = None,
    plugins: Paths = (),
    skip_bad_audio: bool = False,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A corpus's features, indexed by `utterance`, and written to `out` (.parquet or .csv) if that is given.

    The table's `attrs` hold `corpus`, `synthetic`, `left_out` and `notes`.
    """
    problems = Problems()
    registry = standalone_registry(as_path(data), as_paths(plugins), problems)
    if target := as_path(out):
        with problems.gathering():
            check_table_path(target)
    with open_session(registry, problems, as_path(cache), jobs, progress, skip_bad_audio) as session:
        with problems.gathering():
            feature_set = registry.configure(FeatureSet, inline_value(features))
            with blaming(feature_set.spec.name):
                feature_set.component.check()
        with problems.gathering():
            dataset = (
                Datasets(session).require(registry.configure(Corpus, inline_value(corpus)).component).unless_empty()
            )
        problems.refuse_if_any()
        table = feature_table(session, dataset, feature_set)
    table.attrs = {"corpus": dataset.name, "synthetic": dataset.synthetic, **session.notices.as_record()}
    if target:
        write_table(table, target)
    return table


@checked
def augment(
    path: PathLike | Mapping[str, Any],
    condition: str,
    audio: Paths,
    *,
    out: PathLike,
    role: Role = "test",
    data: PathLike | None = None,
    cache: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Write recordings, or folders of them, under a condition of a benchmark file: a WAV file per SNR level.

    Returns a row per file written. The table's `attrs` hold `left_out` and `notes`.
    """
    problems = Problems()
    benchmark = load_benchmark(as_benchmark(path), as_path(data), None, problems)
    conditions: list[Condition] = []
    with problems.gathering():
        conditions = conditions_named(condition, benchmark.conditions)
    if role not in get_args(Role):
        problems.add(unknown("role", role, get_args(Role)))
    with open_session(
        benchmark.registry, problems, as_path(cache), jobs, progress, benchmark.skip_bad_audio
    ) as session:
        written = write_copies(session, conditions, as_paths(audio), Path(out).expanduser(), benchmark.seeds[0], role)
    written.attrs = session.notices.as_record()
    return written
