from functools import cached_property
from pathlib import Path

from serbench import (
    About,
    Corpus,
    Labels,
    by_stem,
    labels_table,
    stem_of,
)


class Resd(Corpus):
    """Russian Emotional Speech Dialogs: seven emotions and official sets, with no speaker ids."""

    about = About(
        language="ru",
        clips=1396,
        licence="see the terms with the data",
        url="https://huggingface.co/datasets/Aniemore/resd_annotated",
        how_to_get="Put its audio there as files, with its train.csv and test.csv.",
    )

    def describe(self, path: Path) -> Labels | None:
        """A name holds the emotions of both people in its dialogue, so only the tables can say."""
        return self._labels.get(stem_of(path))

    @cached_property
    def _labels(self) -> dict[str, Labels]:
        labels = {}
        for subset in ("train", "test"):
            for name, row in by_stem(labels_table(self.path, f"{subset}.csv", ["path", "emotion"]), "path").items():
                labels[name] = Labels(None, row["emotion"]).but(set=subset, text=row.get("text"))
        return labels
