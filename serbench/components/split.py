"""A split: from a table of recordings to training and test folds."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from numpy.typing import ArrayLike

from serbench.components.base import Component

if TYPE_CHECKING:
    import pandas as pd

Fold = tuple[ArrayLike, ArrayLike] | tuple[ArrayLike, ArrayLike, ArrayLike]


class Split(Component):
    """Subclass this and write `split`. The engine checks every fold against what the class claims."""

    speaker_independent: ClassVar[bool] = True
    """No speaker is on both sides of a fold."""

    across_corpora: ClassVar[bool] = False
    """`split` sees all of an experiment's corpora in one table, in place of each in turn."""

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterable[Fold]:
        """Each fold as (training rows, test rows), or with dev rows as a third: boolean masks or row positions.

        `clips` has a row per distinct recording, with `corpus`, `utterance`, `speaker`, `emotion`, `sex`, `age`, the
        loader's own columns, and `target_class`: the class to stratify by, or "" for ratings and votes. Raise
        `InputError` if the corpus cannot give this split.
        """
        raise NotImplementedError(f"{type(self).__name__} must define split()")
