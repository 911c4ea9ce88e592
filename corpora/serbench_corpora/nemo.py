from functools import cached_property

from serbench import (
    About,
    Labels,
    NamedCorpus,
    Row,
    age_of,
    by_stem,
    labels_table,
    stem_of,
)

WOMEN = ("EB0", "IC0", "KD0", "MK0")


class Nemo(NamedCorpus):
    """nEMO: nine Polish actors, six emotions."""

    about = About(
        language="pl",
        clips=4481,
        licence="CC BY-NC-SA 4.0",
        url="https://github.com/amu-cai/nEMO",
    )
    pattern = r"(?P<speaker>[A-Z]{2}\d)_(?P<emotion>anger|fear|happiness|neutral|sadness|surprised)_(?P<text>\d+)"

    def amended(self, labels: Labels) -> Labels:
        row = self._rows.get(stem_of(str(labels.utterance)), Row())
        return labels.but(
            sex="female" if str(labels.speaker).upper() in WOMEN else "male",
            age=age_of(row.get("age", "")),
            text=row.get("normalized_text") or labels.extra["text"],
        )

    @cached_property
    def _rows(self) -> dict[str, Row]:
        return by_stem(labels_table(self.path, "data.tsv", ["file_id"], is_needed=False), "file_id")
