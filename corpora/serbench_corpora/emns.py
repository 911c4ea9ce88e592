from functools import cached_property
from pathlib import Path

from serbench import (
    About,
    Corpus,
    Labels,
    Row,
    age_of,
    by_stem,
    labels_table,
    stem_of,
)


class Emns(Corpus):
    """Emotive Narrative Storytelling: one woman, eight emotions at several intensities."""

    about = About(
        language="en",
        clips=1181,
        licence="see the terms with the data",
        url="https://www.openslr.org/136/",
        how_to_get="Unpack cleaned_webm and metadata.csv from https://www.openslr.org/136/ there.",
    )

    def describe(self, path: Path) -> Labels | None:
        """The same takes come uncleaned too, under the same names."""
        if path.parent.name.startswith("raw_") or not (row := self._rows.get(stem_of(path))):
            return None
        labels = Labels("1", row["emotion"], sex="female", age=age_of(row.get("age", "")))
        return labels.but(text=row.get("utterance"), intensity=row.get("level"))

    @cached_property
    def _rows(self) -> dict[str, Row]:
        file = ("audio_recording", "file", "file_name", "path")
        return by_stem(labels_table(self.path, "metadata.csv", [file, "emotion"]), file[0])
