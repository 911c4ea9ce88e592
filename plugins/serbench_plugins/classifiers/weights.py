"""How much each emotion counts in training."""

from typing import Annotated, Literal

from pydantic import Field

ClassWeight = Annotated[
    Literal["balanced", "none"] | None, Field(description="balanced: emotions weigh the same. none: clips do.")
]
