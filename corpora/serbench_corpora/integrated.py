from typing import Annotated, Any

from pydantic import Field

from serbench import About, Corpus

PAPERS_FIVE: Any = [{name: {"optional": True}} for name in ("emodb", "savee", "iitkgp", "woogles", "spanish")]


class Integrated(Corpus):
    """Several corpora as one, after Vasuki (2023): like emotions are united, and speakers stay apart."""

    about = About(how_to_get="It has no files of its own: get its members, and name them in `of`.")

    of: Annotated[list[Corpus], Field(min_length=1)] = Field(
        PAPERS_FIVE, description="Its members. By default, those of the paper's five that are present."
    )

    def members(self) -> list[Corpus]:
        return self.of
