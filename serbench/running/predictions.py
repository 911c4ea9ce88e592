"""Streaming the cells' predictions from the cache to predictions.parquet."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from serbench.cache.outcomes import Outcome, known_outcomes, read_outcomes
from serbench.cache.store import Store
from serbench.planning.grid import Cell, Part
from serbench.planning.pools import Pool
from serbench.results.columns import CELL_COLUMNS, CLIP_COLUMNS, score_column

GROUP_ROWS = 500_000


def write_predictions(path: Path, store: Store, cells: dict[int, Cell]) -> dict[str, str]:
    """`cells` are those that ran, by their row in scores.csv. A row group holds whole cells.

    Returns what each tuned fit chose, by its key.
    """
    fits = {part.fit for cell in cells.values() for part in cell.parts}
    emotions = sorted({emotion for fit in fits for emotion in fit.targets.emotions})
    scored = sorted({emotion for fit in fits if fit.learner.keep_scores for emotion in fit.targets.emotions})
    text = pa.dictionary(pa.int32(), pa.string())
    schema = pa.schema(
        [(column, pa.float64() if column == "snr_db" else text) for column in CELL_COLUMNS]
        + [("fold", pa.int32()), *((column, text) for column in (*CLIP_COLUMNS, "predicted")), ("cell", pa.int32())]
        + [(score_column(emotion), pa.float32()) for emotion in scored]
    )
    # The cells of one training set follow each other, and share their fits.
    most_folds = max((len(cell.parts) for cell in cells.values()), default=1)
    outcomes = lru_cache(most_folds)(lambda fit: read_outcomes(store, fit))

    chosen: dict[str, str] = {}

    @cache
    def positions(own: tuple[str, ...]) -> np.ndarray:
        return np.array([emotions.index(emotion) for emotion in own], np.int32)

    def outcome(part: Part) -> Outcome:
        if part.test.key not in (found := outcomes(part.fit.key)):
            found.update(known_outcomes(store, part.fit.key, [part.test.key]))
        if found[part.test.key].chosen:
            chosen[part.fit.key] = found[part.test.key].chosen
        return found[part.test.key]

    # Without Arrow's own schema, readers get plain text columns, not categories that cannot be compared.
    with pq.ParquetWriter(path, schema, store_schema=False, compression="zstd", write_statistics=["cell"]) as writer:
        for pool, group in _row_groups(cells):
            parts = [part for cell in group.values() for part in cell.parts]
            answers = [outcome(part) for part in parts]
            sizes = [len(answer.predicted) for answer in answers]
            cell = np.repeat(np.repeat(np.arange(len(group)), [len(cell.parts) for cell in group.values()]), sizes)
            clip = np.concatenate(
                [np.resize(part.test.side.rows, size) for part, size in zip(parts, sizes, strict=True)]
            )
            predicted = [positions(p.fit.targets.emotions)[a.predicted] for p, a in zip(parts, answers, strict=True)]
            columns = [
                *(_spread([c.columns[name] for c in group.values()], schema, name, cell) for name in CELL_COLUMNS),
                np.repeat([part.fold for part in parts], sizes).astype(np.int32),
                *(_spread(pool.clips[name].tolist(), schema, name, clip) for name in CLIP_COLUMNS),
                _spread(emotions, schema, "predicted", np.concatenate(predicted)),
                np.array(list(group), np.int32)[cell],
                *(_scores(emotion, parts, answers) for emotion in scored),
            ]
            writer.write_table(pa.table(columns, schema=schema), row_group_size=len(cell))
    return chosen


def _row_groups(cells: dict[int, Cell]) -> Iterator[tuple[Pool, dict[int, Cell]]]:
    group: dict[int, Cell] = {}
    pool, rows = None, 0
    for number, cell in cells.items():
        own = cell.parts[0].test.side.pool
        if pool and (own is not pool or rows >= GROUP_ROWS):
            yield pool, group
            group, rows = {}, 0
        pool, group[number] = own, cell
        rows += sum(len(part.test) for part in cell.parts)
    if pool:
        yield pool, group


def _spread(values: Sequence[object], schema: pa.Schema, column: str, positions: np.ndarray) -> pa.Array:
    return pa.array(values, schema.field(column).type).take(positions)


def _scores(emotion: str, parts: list[Part], answers: list[Outcome]) -> pa.Array:
    """Null where the fit kept no scores or never met the emotion."""
    stretches = [
        answer.scores[:, part.fit.targets.emotions.index(emotion)]
        if answer.scores.size and emotion in part.fit.targets.emotions
        else np.full(len(answer.predicted), np.nan, np.float32)
        for part, answer in zip(parts, answers, strict=True)
    ]
    return pa.array(np.concatenate(stretches), from_pandas=True)
