from collections.abc import Sequence
from pathlib import Path

from serbench import (
    About,
    Clip,
    NamedCorpus,
    with_usual_sex,
)
from serbench_corpora.cafe import FRENCH_CODES


class Oreau(NamedCorpus):
    """The French emotional speech database Oréau: 32 speakers, seven emotions."""

    about = About(
        language="fr",
        clips=434,
        licence="none stated; ask its makers",
        url="https://zenodo.org/records/4405783",
        how_to_get="Unpack one of the two versions at https://zenodo.org/records/4405783 there.",
    )
    pattern = (  # f/sessj/10a02Ja, and in two names 07z
        r"(?:(?P<sex>[fm])/sess\w/)?(?P<speaker>\d\d)[a-z]+(?P<text>\d\d)(?P<emotion>[CDJNPST])[a-z]?"
    )
    codes = FRENCH_CODES

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        return with_usual_sex(super().find_clips(files))
