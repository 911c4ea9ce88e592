from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins.clip_index import CLIP_COLUMNS, TIME_COLUMNS, ClipIndex, Listed, listed_in
from serbench_plugins.systems.answer_columns import LABEL_COLUMNS, answers_in
from serbench_plugins.systems.options import Labels, Range

if TYPE_CHECKING:
    import pandas as pd

OTHER_COLUMNS = (*CLIP_COLUMNS, *TIME_COLUMNS, "corpus", "test", "condition", "snr_db")
MOST_NAMED = 5


class Predictions(serbench.System):
    """A table of predictions that were made elsewhere. Its scores are marked as unaudited."""

    example = {"path": "predictions.csv"}

    path: Path = Field(description="A table with file or utterance; and predicted, score_<emotion> or the ratings.")
    labels: Labels = {}
    range: Range = None
    encoding: str | None = Field(None, description="Such as cp949. Default: UTF-8, UTF-16 or Windows-1252.")

    def rating_range(self) -> tuple[float, float] | None:
        return self.range

    def look_up(self, clips: "pd.DataFrame") -> Iterator[serbench.Imported]:
        optional = [*OTHER_COLUMNS, *LABEL_COLUMNS]
        rows = serbench.read_table(self.path, [], optional, any_of=CLIP_COLUMNS, encoding=self.encoding)
        if not rows:
            raise serbench.InputError(f"{self.path} has no rows")
        answers: dict[tuple[int, str, float | None], dict[str, float]] = {}
        first_rows: dict[tuple[object, ...], serbench.Row] = {}
        given = answers_in(self.path, rows, OTHER_COLUMNS, self.labels)
        for row, clip, answer in zip(rows, self._clips_of(rows, clips), given, strict=True):
            if clip is None or not answer:
                continue
            place = clip, row.get("test") or row.get("condition") or "clean", serbench.number_in(row, "snr_db")
            first = first_rows.setdefault((*place, row.get("target")), row)
            if first is not row and not answer.items() <= answers[place].items():
                raise serbench.InputError(
                    f"{row.where}: this clip has another prediction above ({first.where.rpartition(', ')[2]}). Keep"
                    " one, or give each one's condition in a column `test`."
                )
            answers.setdefault(place, {}).update(answer)
        return (serbench.Imported(clip, answer, test, snr_db) for (clip, test, snr_db), answer in answers.items())

    def _clips_of(self, rows: list[serbench.Row], clips: "pd.DataFrame") -> list[int | None]:
        """Each row's position in `clips`. None if it is for a corpus that the experiment does not have."""
        column = next(name for name in CLIP_COLUMNS if name in rows[0])
        by_corpus: dict[str, dict[int, Listed]] = defaultdict(dict)
        for position, row in enumerate(rows):
            by_corpus[serbench.corpus_key(row.get("corpus", ""))][position] = listed_in(row, column)
        corpora = clips["corpus"].map(serbench.corpus_key).to_numpy()
        if "" not in by_corpus and by_corpus.keys().isdisjoint(corpora):
            raise serbench.InputError(
                f"{rows[0].where}: {serbench.unknown('corpus', rows[0]['corpus'], clips['corpus'].unique())}"
            )
        found: list[int | None] = [None] * len(rows)
        strangers = []
        for corpus, listed in by_corpus.items():
            members = np.flatnonzero(corpora == corpus) if corpus else np.arange(len(clips))
            matched = ClipIndex(clips.iloc[members]).rows_of(list(listed.values())) if len(members) else None
            for position, clip in listed.items() if matched is not None else ():
                if matched and clip in matched:
                    found[position] = int(members[matched[clip]])
                else:
                    strangers.append(position)
        if strangers:
            names = ", ".join(f"'{rows[position][column]}'" for position in strangers[:MOST_NAMED])
            others = f" and {len(strangers) - MOST_NAMED:,} more" if len(strangers) > MOST_NAMED else ""
            raise serbench.InputError(
                f"{rows[strangers[0]].where}: no clip of the experiment is {names}{others}. Correct or remove those"
                " rows; or, if they are of another corpus, name each row's in a column `corpus`."
            )
        return found
