"""Streaming the cells' predictions from the cache to predictions.parquet."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from serbench.execution.cache.store import Store
from serbench.fitting.outcomes import Outcome, known_outcomes, read_outcomes
from serbench.planning.clips import LabelledClips
from serbench.planning.grid import Cell, FoldTest
from serbench.results.columns import CELL_COLUMNS, CLIP_COLUMNS, NUMBER_COLUMNS
from serbench.tasks.calibration import confidence_in
from serbench.tasks.stored import Coded, Predicted

GROUP_ROWS = 500_000
TEXT = pa.dictionary(pa.int32(), pa.string())


class FitFacts(NamedTuple):
    """By a fit's key: what it chose if it was tuned, its parameters, and its seconds to predict one clip."""

    chosen: dict[str, str]
    parameters: dict[str, int]
    seconds_per_clip: dict[str, float]


def write_predictions(path: Path, store: Store, cells: dict[int, Cell]) -> FitFacts:
    """`cells` are those that ran, by their row in scores.csv. A row group holds whole cells, over the same clips."""
    groups = list(_row_groups(cells))
    schema = _schema(groups)
    outcomes = _Outcomes(store, max((len(cell.folds) for cell in cells.values()), default=1))
    # Without Arrow's own schema, readers get plain text columns, not categories that cannot be compared.
    with pq.ParquetWriter(path, schema, store_schema=False, compression="zstd", write_statistics=["cell"]) as writer:
        for clips, group in groups:
            columns = _columns(clips, group, outcomes)
            rows = len(columns["cell"])
            arrays = [_array(columns.get(field.name), field.type, rows) for field in schema]
            writer.write_table(pa.table(arrays, schema=schema), row_group_size=rows)
    return outcomes.facts


def unanswered_names(store: Store, cells: dict[int, Cell]) -> dict[int, list[str]]:
    """By the cell of an untrained system, the names that it gave for no clip."""
    outcomes, unanswered = _Outcomes(store, most_folds=1), {}
    for number, cell in cells.items():
        if (fit := cell.folds[0].fit).learner.interpreter:
            answered = np.any([outcomes.of(fold).answered for fold in cell.folds], axis=0)
            unanswered[number] = np.array(fit.names)[~answered].tolist()
    return unanswered


class _Outcomes:
    """The cells of one training set follow each other and share their fits, so few are in memory at a time."""

    def __init__(self, store: Store, most_folds: int) -> None:
        self.facts = FitFacts({}, {}, {})
        self._store = store
        self._of_fit = lru_cache(most_folds)(lambda fit: read_outcomes(store, fit))

    def of(self, fold: FoldTest) -> Outcome:
        if fold.imported:
            labels, scores, _ = fold.imported
            assert scores is not None
            answered = fold.test.subset.clips.task.answered(scores)
            return Outcome(labels, scores, "", answered, confidence_in(labels, scores))
        by_test = self._of_fit(fold.fit.key)
        if fold.test.key not in by_test:
            by_test.update(known_outcomes(self._store, fold.fit.key, [fold.test.key]))
        outcome = by_test[fold.test.key]
        if outcome.chosen:
            self.facts.chosen[fold.fit.key] = outcome.chosen
        self.facts.parameters[fold.fit.key] = outcome.parameters
        self.facts.seconds_per_clip[fold.fit.key] = outcome.seconds / len(outcome.predicted)
        return outcome


def _row_groups(cells: dict[int, Cell]) -> Iterator[tuple[LabelledClips, dict[int, Cell]]]:
    group: dict[int, Cell] = {}
    current, rows = None, 0
    for number, cell in cells.items():
        clips = cell.folds[0].test.subset.clips
        if current is not None and (clips is not current or rows >= GROUP_ROWS):
            yield current, group
            group, rows = {}, 0
        current = clips
        group[number] = cell
        rows += sum(len(fold.test) for fold in cell.folds)
    if current is not None:
        yield current, group


def _schema(groups: list[tuple[LabelledClips, dict[int, Cell]]]) -> pa.Schema:
    types = {column: pa.float64() if column in NUMBER_COLUMNS else TEXT for column in CELL_COLUMNS}
    types |= {"seed": pa.int64(), "fold": pa.int32()}
    types |= dict.fromkeys((*CLIP_COLUMNS, "truth", "predicted"), TEXT)
    types["cell"] = pa.int32()
    numbers: dict[str, type] = {}
    for clips, cells in groups:
        numbers |= clips.task.number_columns(clips.targets.names, _keeps_scores(cells))
    return pa.schema(types | {column: pa.from_numpy_dtype(numbers[column]) for column in sorted(numbers)})


def _keeps_scores(cells: dict[int, Cell]) -> bool:
    return any(cell.folds[0].fit.learner.keep_scores for cell in cells.values())


def _columns(clips: LabelledClips, cells: dict[int, Cell], outcomes: _Outcomes) -> dict[str, Coded | np.ndarray]:
    folds = [fold for cell in cells.values() for fold in cell.folds]
    sizes = [len(fold.test) for fold in folds]
    cell_of_fold = np.repeat(np.arange(len(cells)), [len(cell.folds) for cell in cells.values()])
    cell = np.repeat(cell_of_fold, sizes)
    clip = np.concatenate([fold.test.clip_rows for fold in folds])
    columns: dict[str, Coded | np.ndarray] = {
        "seed": np.repeat([fold.fit.learner.seed for fold in folds], sizes),
        "fold": np.repeat([fold.fold for fold in folds], sizes),
        "cell": np.array(list(cells))[cell],
    }
    by_cell = {name: Coded([each.columns[name] for each in cells.values()], cell) for name in CELL_COLUMNS}
    by_clip = {name: Coded(clips.table[name].tolist(), clip) for name in CLIP_COLUMNS}
    predicted = _predicted(clips.targets.names, folds, outcomes, _keeps_scores(cells))
    by_task = clips.task.stored(clips.targets.take(clip), predicted, by_cell["target"])
    return {**columns, **by_cell, **by_clip, **by_task}


def _predicted(names: Sequence[str], folds: list[FoldTest], outcomes: _Outcomes, with_scores: bool) -> Predicted:
    """Over all the `names`, of which a fit may have met only some. A label of -1 stays so."""
    position = {name: number for number, name in enumerate(names)}
    positions_of = lru_cache(None)(lambda met: np.array([*(position[name] for name in met), -1], np.int32))
    labels, scores, confidence = [], [], []
    for fold in folds:
        outcome, met = outcomes.of(fold), positions_of(fold.fit.names)
        labels.append(met[outcome.predicted])
        confidence.append(outcome.confidence)
        if with_scores:
            scores.append(np.full((len(outcome.predicted), len(names)), np.nan, np.float32))
            scores[-1][:, met[:-1]] = outcome.scores
    return Predicted(
        np.concatenate(labels), np.concatenate(scores) if with_scores else None, np.concatenate(confidence)
    )


def _array(column: Coded | np.ndarray | None, kind: pa.DataType, rows: int) -> pa.Array:
    if column is None:
        return pa.nulls(rows, kind)
    if isinstance(column, Coded):
        return pa.array(column.values, kind).take(column.positions)
    return pa.array(column, kind, from_pandas=True)
