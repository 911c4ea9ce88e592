"""Counting the numbers that a model holds, whichever library made it."""

import contextlib
import io
import math
import pickle
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np


def parameters_of(model: Any) -> int:
    """The floating-point values in its arrays and tensors, and the nodes of its trees."""
    return _count(model, lambda value: _is_tensor(value) or _is_array_of_numbers(value))


def network_parameters_of(component: Any) -> int:
    """Those in torch's tensors alone, which leaves out such things as filter banks."""
    return _count(component, _is_tensor)


def _is_tensor(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor) and value.is_floating_point()


def _is_array_of_numbers(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "fV"


def _count(root: Any, is_counted: Callable[[Any], bool]) -> int:
    """Pickling is the one walk that every library supports. The arrays themselves are not copied."""
    found = {}

    class Walker(pickle.Pickler):
        def persistent_id(self, value: Any) -> str | None:
            if is_counted(value):
                found[id(value)] = value
                return ""
            return "" if isinstance(value, type | FunctionType | ModuleType | np.ndarray) else None

    with contextlib.suppress(Exception):  # a part that cannot be pickled makes the count unknown: 0
        Walker(io.BytesIO()).dump(root)
        return sum(math.prod(value.shape) for value in found.values())
    return 0
