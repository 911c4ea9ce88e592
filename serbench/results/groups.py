"""Dividing clips into groups by a column of the manifest."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from serbench.tasks.columns import as_text

MOST_VALUES = 12  # a numeric column with more is cut into quartiles


class Groups(NamedTuple):
    """Each clip's group as a position in the `names`, or -1 if it is not known."""

    group: np.ndarray
    names: list[str]


def groups_of(column: pd.Series, is_quantity: bool) -> Groups:
    """Many numbers go by their quartiles if they may be a quantity, and not ids."""
    codes, values = pd.factorize(column, sort=True, use_na_sentinel=False)
    names = np.array([f"{value:g}" if isinstance(value, float) else str(value) for value in values], object)
    is_known = np.array([bool(as_text(value)) for value in values])
    numbers = pd.to_numeric(np.where(is_known, names, ""), errors="coerce").astype(float)
    order = np.arange(len(names))
    if is_quantity and is_known.sum() > MOST_VALUES and np.isfinite(numbers[is_known]).all():
        quartile = np.searchsorted(np.nanquantile(numbers[codes], [0.25, 0.5, 0.75]), numbers)
        for each in np.unique(quartile[is_known]):
            inside = is_known & (quartile == each)
            names[inside] = f"{numbers[inside].min():.3g} to {numbers[inside].max():.3g}"
        order = np.argsort(numbers)
    distinct = list(dict.fromkeys(names[order][is_known[order]]))
    position = {name: number for number, name in enumerate(distinct)}
    by_value = np.array([position[name] if known else -1 for name, known in zip(names, is_known, strict=True)])
    return Groups(by_value[codes], distinct)
