from collections.abc import Iterable, Sequence
from pathlib import Path

from serbench import (
    About,
    Clip,
    NamedCorpus,
)


class JlCorpus(NamedCorpus):
    """JL-Corpus: four New Zealand speakers, five primary and five secondary emotions."""

    about = About(
        language="en",
        clips=2400,
        licence="see the terms with the data",
        url="https://www.kaggle.com/tli725/jl-corpus",
    )
    pattern = r"(?P<speaker>(?P<sex>female|male)\d)_(?P<emotion>[a-z]+)_(?P<text>\d+)[a-z]?_\d+"  # male2_concerned_6b_1

    def find_clips(self, files: Sequence[Path]) -> Iterable[Clip]:
        """Where the corpus's own folder is there, its other folders hold the material of listening tests."""
        return super().find_clips([file for file in files if file.parent.name == "JL(wav+txt)"] or files)
