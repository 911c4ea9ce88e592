"""A split: from a table of recordings to training and test folds."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from numpy.typing import ArrayLike

from serbench.components.base import Component

if TYPE_CHECKING:
    import pandas as pd

Tested = ArrayLike | Mapping[str, ArrayLike]
Fold = tuple[ArrayLike, Tested] | tuple[ArrayLike, Tested, ArrayLike]


class Split(Component):
    """Subclass this and write `split`. The engine checks every fold against what the class claims."""

    most_folds: ClassVar[int] = 10_000
    """The engine's limit."""

    speaker_independent: ClassVar[bool] = True
    """No speaker is on both sides of a fold."""

    across_corpora: ClassVar[bool] = False
    """`split` sees all of an experiment's corpora in one table, in place of each in turn."""

    by_its_makers: ClassVar[bool] = False
    """The sets are the corpus's own. `split` then sees every clip, with a number in `recording` that copies share, and
    a few unknown speakers are taken to have been kept apart as the known ones were."""

    def split(self, clips: "pd.DataFrame", seed: int) -> Iterable[Fold]:
        """Each fold as (training rows, test rows), or with dev rows as a third: boolean masks or row positions.

        Test rows may be a mapping of named sets, which are scored apart.

        `clips` has a row per distinct recording, with `corpus`, `utterance`, `speaker`, `emotion`, `sex`, `age`, the
        loader's own columns, and `target_class`: the class to stratify by, or "" for ratings and votes. Raise
        `InputError` if the corpus cannot give this split.
        """
        raise NotImplementedError(f"{type(self).__name__} must define split()")
