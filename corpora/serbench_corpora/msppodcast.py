import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from serbench import (
    About,
    Clip,
    Corpus,
    InputError,
    Labels,
    Row,
    by_stem,
    find_files,
    is_missing,
    labels_table,
    number_in,
    read_text,
    sex_of,
    stem_of,
    with_usual_sex,
)
from serbench_corpora.msp import CODES, NO_AGREEMENT, votes

RATINGS = {"emoact": "arousal", "emoval": "valence", "emodom": "dominance"}


class MspPodcast(Corpus):
    """MSP-Podcast: natural speech with eight emotions, ratings, votes and official sets. It also reads WHiSER."""

    about = About(
        language="en",
        licence="research, by request",
        url="https://ecs.utdallas.edu/research/researchlabs/msp-lab/MSP-Podcast.html",
        how_to_get="Request it from the MSP laboratory, and unpack its Audios and Labels there.",
        ranges=dict.fromkeys(RATINGS.values(), (1, 7)),
    )

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        return with_usual_sex(super().find_clips(files))

    def describe(self, path: Path) -> Labels | None:
        """Test3 has no row, since its labels are hidden."""
        if not (row := self._consensus.get(name := stem_of(path))):
            return None
        speaker = None if is_missing(row.get("spkrid", "")) else row["spkrid"]
        emotion, subset = CODES.get(row["emoclass"], row["emoclass"]), row.get("split_set", "").lower()
        labels = Labels(speaker, emotion, sex=sex_of(row.get("gender", "")), no_emotion=NO_AGREEMENT)
        ratings = {rating: number_in(row, column) for column, rating in RATINGS.items()}
        subset = "dev" if subset in ("development", "validation") else subset
        return labels.but(set=None if is_missing(subset) else subset, **ratings, **votes(self._choices.get(name, ())))

    @cached_property
    def _consensus(self) -> dict[str, Row]:
        table = "labels_con[sc]ensus"  # releases spell it in both ways
        if find_files(self.path, f"{table}.csv") or not (files := find_files(self.path, f"{table}.json")):
            return by_stem(labels_table(self.path, f"{table}.csv", ["filename", "emoclass"]), "filename")
        rows = {}
        for file, fields in _json_by_file(files[0]).items():
            rows[file] = Row({"emoclass": ""} | {column.lower(): str(value) for column, value in fields.items()})
            rows[file].where = f"{files[0]}, {file}"
        return rows

    @cached_property
    def _choices(self) -> dict[str, list[str]]:
        """By file, each rater's first choice. A row of the table is `worker; primary; secondary; ...`."""
        choices: dict[str, list[str]] = defaultdict(list)
        for row in labels_table(self.path, "labels_detailed.csv", ["filename", "emodetail"], is_needed=False):
            choices[stem_of(row["filename"])] += row["emodetail"].split(";")[1:2]
        if choices or not (files := find_files(self.path, "labels_detailed.json")):
            return choices
        by_file = _json_by_file(files[0]).items()
        return {file: [str(rater.get("EmoClass_Major", "")) for rater in raters.values()] for file, raters in by_file}


def _json_by_file(path: Path) -> dict[str, dict[str, Any]]:
    try:
        return {stem_of(file): dict(fields) for file, fields in json.loads(read_text(path)).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not as the corpus ships it ({error}). Restore it.") from None
