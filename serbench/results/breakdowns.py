"""Scores within groups of clips. Groups are compared only on the emotions that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from serbench.errors import InputError, count, shorten
from serbench.options import unknown
from serbench.results.metrics import uar_estimate
from serbench.results.statistics import ALPHA, Estimate, gap_between
from serbench.spelling import is_missing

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


GAP = "gap (best less worst)"
COLUMNS = ["entry", "group", "speakers", "clips", "uar", "uar_low", "uar_high", "p_gap", "real"]


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`table` has `COLUMNS`: for each entry a row per group, and one for the `GAP`. `note` says what is left out."""

    table: pd.DataFrame
    note: str


@dataclass(frozen=True, eq=False)
class _Group:
    name: str
    speakers: np.ndarray
    clips: int
    uar: Estimate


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
        speakers = self._clips["speaker"]
        self._speaker = self._clips.groupby(["corpus", "speaker"]).ngroup().to_numpy()
        self._emotion, self._emotions = pd.factorize(self._clips["emotion"], sort=True)
        if self._clips["corpus"].nunique() > 1:
            self._clips["speaker"] = (self._clips["corpus"] + "/" + speakers).where(speakers != "", "")
        self._columns = list(manifest)
        self._groups = cache(self._grouped)

    @property
    def usual_columns(self) -> list[str]:
        """Emotion, speaker, and each other column that has a handful of groups."""
        others = [column for column in self._columns if column not in _PLAIN and self._clips[column].notna().any()]
        sizes = {column: len(self._groups(column)[1]) for column in ["speaker", *others]}
        return ["emotion", *(c for c, size in sizes.items() if size > 1 and (c == "speaker" or size <= MOST_GROUPS))]

    def by(self, column: str) -> pd.DataFrame:
        """Groups by entries: the UAR over the emotions that the groups share; by `emotion`, that one's recall."""
        table = self.in_full(column).table
        groups = table[table["speakers"].notna()]
        uars = groups.pivot(index="group", columns="entry", values="uar").reindex(groups["group"].unique())
        return uars.reindex(columns=self._names).rename_axis(index=column, columns=None)

    def in_full(self, column: str) -> Breakdown:
        """As `by`, with each group's size and interval, and whether the gap can be told from zero."""
        if column not in self._columns:
            raise InputError(unknown("column", column, self._columns))
        group, names = self._groups(column)
        entry = self._counts["entry"].to_numpy()
        kept, note = (group >= 0, "") if column == "emotion" else self._comparable(group, names, entry == 0)
        rows: list[dict[str, object]] = []
        for position, name in enumerate(self._names):
            members = pd.Series(np.flatnonzero(kept & (entry == position)))
            groups = [self._group(names[at], own.to_numpy()) for at, own in members.groupby(group[members])]
            rows += [{"entry": name} | row for row in (*map(_group_row, groups), *_gap_rows(groups))]
        return Breakdown(pd.DataFrame(rows, columns=COLUMNS).astype({"speakers": "Int64", "clips": "Int64"}), note)

    def _comparable(self, group: np.ndarray, names: list[str], once: np.ndarray) -> tuple[np.ndarray, str]:
        """A mask of the clips to compare, and a note on the others. `once` picks one row of each clip."""
        holds = np.zeros((len(names), len(self._emotions)), bool)
        holds[group[group >= 0], self._emotion[group >= 0]] = True
        # A group with few of the emotions would leave the others little to be compared on.
        compared = holds.sum(axis=1) >= max(holds.sum(axis=1).max(initial=0) / 2, 2)
        if compared.sum() < 2:
            compared[:] = True
        shared = holds[compared].all(axis=0)
        notes = []
        if not shared.any():
            notes.append("The groups share no emotion, so they cannot be compared.")
        elif not shared.all():
            notes.append(f"Over the emotions that the groups share: {', '.join(self._emotions[shared])}.")
        if unknown_clips := int((once & (group < 0)).sum()):
            notes.append(f"Not known, and left out: {count(unknown_clips, 'clip')}.")
        if narrow := [name for name, is_compared in zip(names, compared, strict=True) if not is_compared]:
            notes.append(f"Left out for having too few of the emotions: {shorten(', '.join(narrow), 200)}.")
        return np.isin(group, np.flatnonzero(compared)) & shared[self._emotion], " ".join(notes)

    def _group(self, name: str, rows: np.ndarray) -> _Group:
        speakers, speaker = np.unique(self._speaker[rows], return_inverse=True)
        sums = np.zeros((len(speakers), 3, len(self._emotions)))
        for position, key in enumerate(("right_sum", "right_count")):
            np.add.at(sums[:, position], (speaker, self._emotion[rows]), self._counts[key].to_numpy()[rows])
        return _Group(name, speakers, len(rows), uar_estimate(sums, len(rows)))

    def _grouped(self, column: str) -> tuple[np.ndarray, list[str]]:
        """Each clip's group, as a position in the groups' names, or -1 if it is not known."""
        codes, values = pd.factorize(self._clips[column], sort=True, use_na_sentinel=False)
        names = ["" if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value) for value in values]
        names = ["" if column != "emotion" and is_missing(name) else name for name in names]
        known = np.array([bool(name) for name in names])
        numbers = pd.to_numeric(np.array(names, object), errors="coerce").astype(float)
        order = np.arange(len(names))
        if column not in _KEYS and known.sum() > MOST_VALUES and np.isfinite(numbers[known]).all():
            quartile = np.searchsorted(np.nanquantile(numbers[codes], [0.25, 0.5, 0.75]), numbers)
            spans = {at: numbers[known & (quartile == at)] for at in quartile[known]}
            titles = {at: f"{span.min():.3g} to {span.max():.3g}" for at, span in spans.items()}
            names, order = [name and titles[at] for name, at in zip(names, quartile, strict=True)], np.argsort(numbers)
        groups = {name: position for position, name in enumerate(dict.fromkeys(names[at] for at in order if names[at]))}
        return np.array([groups.get(name, -1) for name in names])[codes], list(groups)


def _group_row(group: _Group) -> dict[str, object]:
    low, high = group.uar.interval()
    sizes = {"group": group.name, "speakers": len(group.speakers), "clips": group.clips}
    return sizes | {"uar": group.uar.value, "uar_low": low, "uar_high": high}


def _gap_rows(groups: list[_Group]) -> list[dict[str, object]]:
    """The best and the worst are picked by their scores, so the interval and p allow for every pair of groups."""
    if len(groups) < 2:
        return []
    worst, *_, best = sorted(groups, key=lambda group: group.uar.value)
    gap = gap_between(best.uar, best.speakers, worst.uar, worst.speakers)
    pairs = len(groups) * (len(groups) - 1) // 2
    low, high = gap.interval(lowest=-1, alpha=ALPHA / pairs)
    p = float(np.minimum(gap.p_value * pairs, 1))
    verdict = "too few speakers to tell" if np.isnan(p) else "yes" if p < ALPHA else "cannot be told from zero"
    return [{"group": GAP, "uar": gap.value, "uar_low": low, "uar_high": high, "p_gap": p, "real": verdict}]
