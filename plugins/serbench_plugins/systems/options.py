"""The options of systems that were made elsewhere."""

from typing import Annotated

from pydantic import Field

import serbench

Labels = Annotated[dict[str, str], Field(description="What its labels stand for, as in {LABEL_0: anger}.")]
Range = Annotated[serbench.Range | None, Field(description="The ends of its ratings' scale, if not the corpus's own.")]
