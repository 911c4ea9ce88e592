"""Scores within groups of clips."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from serbench.errors import InputError
from serbench.options import unknown

MOST_VALUES = 12  # a numeric column with more is cut into quartiles
MOST_GROUPS = 40
_KEYS = ["corpus", "utterance", "speaker", "emotion"]
_PLAIN = {
    "corpus",
    "utterance",
    "speaker",
    "emotion",
    "file",
    "start",
    "end",
    "seconds",
    "rate",
    "channels",
    "clipped",
    "audio",
}


class Breakdowns:
    """Some entries' predictions, pooled over their cells and joined to the manifest."""

    def __init__(self, predictions: Path, manifest: pd.DataFrame, cells: Mapping[str, Sequence[int]]) -> None:
        entry_of = {cell: entry for entry, own in enumerate(cells.values()) for cell in own}
        rows = pq.read_table(
            predictions, columns=["cell", *_KEYS, "predicted"], filters=[("cell", "in", list(entry_of))]
        )
        entry = pa.array(entry_of.values()).take(pc.index_in(rows["cell"], pa.array(entry_of, pa.int32())))
        rows = rows.append_column("entry", entry).append_column("right", pc.equal(rows["emotion"], rows["predicted"]))
        counts = rows.group_by(["entry", *_KEYS], use_threads=False).aggregate([("right", "sum"), ("right", "count")])
        self._names = list(cells)
        self._counts = counts.to_pandas()  # kept apart from the manifest, whose columns may have any name
        self._clips = self._counts[_KEYS].merge(
            manifest.drop(columns=["speaker", "emotion"]), "left", ["corpus", "utterance"]
        )
        if self._clips["corpus"].nunique() > 1:
            self._clips["speaker"] = self._clips["corpus"] + "/" + self._clips["speaker"]
        self._columns = list(manifest)
        self._groups = cache(self._grouped)

    @property
    def usual_columns(self) -> list[str]:
        """Emotion, speaker, and each other column that has a handful of groups."""
        others = [column for column in self._columns if column not in _PLAIN and self._clips[column].notna().any()]
        sizes = {column: len(self._groups(column)[1]) for column in ["speaker", *others]}
        return ["emotion", *(c for c, size in sizes.items() if size > 1 and (c == "speaker" or size <= MOST_GROUPS))]

    def by(self, column: str) -> pd.DataFrame:
        """Groups by entries: the UAR over the emotions that a group holds, so by `emotion` it is that one's recall."""
        if column not in self._columns:
            raise InputError(unknown("column", column, self._columns))
        group, names = self._groups(column)
        emotion, emotions = pd.factorize(self._clips["emotion"])
        shape = (len(names), len(self._names), len(emotions))
        flat = np.ravel_multi_index((group, self._counts["entry"].to_numpy(), emotion), shape)
        right, true = (
            np.bincount(flat, self._counts[key], np.prod(shape)).reshape(shape) for key in ("right_sum", "right_count")
        )
        uars = (right / np.maximum(true, 1)).sum(axis=2) / (true > 0).sum(axis=2)
        return pd.DataFrame(uars, pd.Index(names, name=column), self._names)

    def _grouped(self, column: str) -> tuple[np.ndarray, list[str]]:
        """Each clip's group, as a position in the groups' names."""
        codes, values = pd.factorize(self._clips[column], sort=True, use_na_sentinel=False)
        names = ["" if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value) for value in values]
        known = np.array([bool(name) for name in names])
        numbers = pd.to_numeric(np.array(names, object), errors="coerce").astype(float)
        order = np.arange(len(names))
        if column not in _KEYS and known.sum() > MOST_VALUES and np.isfinite(numbers[known]).all():
            quartile = np.searchsorted(np.nanquantile(numbers[codes], [0.25, 0.5, 0.75]), numbers)
            spans = {at: numbers[known & (quartile == at)] for at in quartile[known]}
            titles = {at: f"{span.min():.3g} to {span.max():.3g}" for at, span in spans.items()}
            names, order = [name and titles[at] for name, at in zip(names, quartile, strict=True)], np.argsort(numbers)
        groups = {name: position for position, name in enumerate(dict.fromkeys(names[at] for at in order))}
        return np.array([groups[name] for name in names])[codes], [name or "unknown" for name in groups]


def gap(breakdown: pd.DataFrame) -> pd.Series:
    """For each entry, its best group's score less its worst's."""
    return breakdown.max() - breakdown.min()
