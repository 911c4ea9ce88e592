"""Reading predictions.parquet as a task's answers."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from serbench.results.columns import CELL_COLUMNS
from serbench.results.migration import stored_name
from serbench.tasks.stored import Coded
from serbench.tasks.task import Task
from serbench.tasks.values import Answers, renumbered

_TEXT = ["corpus", "utterance", "speaker", "emotion", "truth", "predicted"]


@dataclass(frozen=True, eq=False)
class NamedAnswers:
    """With the `cell` of each row. `speakers` and `clips` have a (corpus, id) row for each number in the answers."""

    answers: Answers
    cell: np.ndarray
    speakers: np.ndarray
    clips: np.ndarray


class PredictionRows:
    """Some rows of the file, all of one experiment."""

    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def texts(self, column: str) -> Coded:
        array = self._table[stored_name(column, self._table.column_names)].combine_chunks()
        indices = array.indices.to_numpy()
        is_used = np.bincount(indices, minlength=len(array.dictionary)) > 0
        values, positions = np.unique(np.array(array.dictionary.to_pylist(), object)[is_used], return_inverse=True)
        return Coded(values.tolist(), positions[renumbered(indices)])

    def numbers(self, column: str) -> np.ndarray:
        return self._table[column].to_numpy()

    def has(self, column: str) -> bool:
        return column in self._table.column_names

    def names_after(self, prefix: str) -> tuple[str, ...]:
        columns = [name for name in self._table.column_names if name.startswith(prefix)]
        return tuple(sorted(name.removeprefix(prefix) for name in columns if not self._table[name].null_count))

    def answers(self, task: Task) -> NamedAnswers:
        truth, predicted = task.restored(self)
        corpus = self.texts("corpus")
        speakers, speaker = _within(corpus, self.texts("speaker"))
        clips, clip = _within(corpus, self.texts("utterance"))
        answers = Answers(truth.names, truth.values, predicted, speaker, self.numbers("fold"), clip)
        return NamedAnswers(answers, self.numbers("cell"), speakers, clips)


def row_groups(path: Path) -> Iterator[PredictionRows]:
    """One at a time, each with whole cells."""
    text, columns = _columns(path)
    with pq.ParquetFile(path, read_dictionary=text) as file:
        for group in range(file.num_row_groups):
            yield PredictionRows(file.read_row_group(group, columns))


def rows_of_cells(path: Path, cells: Collection[int]) -> PredictionRows:
    text, columns = _columns(path)
    with pq.ParquetFile(path, read_dictionary=text) as file:
        column = file.schema_arrow.get_field_index("cell")
        spans = [file.metadata.row_group(group).column(column).statistics for group in range(file.num_row_groups)]
        groups = [group for group, span in enumerate(spans) if any(span.min <= cell <= span.max for cell in cells)]
        table = file.read_row_groups(groups, columns)
    return PredictionRows(table.filter(np.isin(table["cell"].to_numpy(), list(cells))))


def _columns(path: Path) -> tuple[list[str], list[str]]:
    """Those of text, and all that are worth reading."""
    columns = [name for name in pq.read_schema(path).names if name not in CELL_COLUMNS]
    return [name for name in columns if name in _TEXT], columns


def _within(corpus: Coded, ids: Coded) -> tuple[np.ndarray, np.ndarray]:
    """An id belongs to its corpus: the distinct (corpus, id) rows, and each row's position in them."""
    flat = corpus.positions * len(ids.values) + ids.positions
    in_corpora, in_ids = np.divmod(np.flatnonzero(np.bincount(flat)), len(ids.values))
    pairs = np.column_stack([np.array(corpus.values, object)[in_corpora], np.array(ids.values, object)[in_ids]])
    return pairs, renumbered(flat)
