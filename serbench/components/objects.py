"""Components and estimators that a benchmark written in Python holds as objects."""

import hashlib
import io
import pickle
import sys
from functools import cached_property
from importlib.machinery import PathFinder
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from serbench.errors import InputError, summary

PREFIX = "python object "


class PythonObject(str):
    """To the reader and in a run's record, it is a name. To a worker, it travels with its object pickled.

    The name has a digest of the pickle, which holds the object's state and the code of any class from a notebook.
    """

    pickled: bytes
    _alive: "WeakValueDictionary[str, PythonObject]" = WeakValueDictionary()

    @classmethod
    def of(cls, value: Any) -> "PythonObject":
        try:
            pickled = _pickled(value)
        except Exception as error:
            raise InputError(f"{type(value).__name__} cannot be sent to a worker: {summary(error)}") from None
        made = cls(f"{PREFIX}{type(value).__name__} {hashlib.sha256(pickled).hexdigest()[:32]}")
        made.pickled, made.value = pickled, value
        return cls._alive.setdefault(str(made), made)

    @classmethod
    def named(cls, written: Any) -> "PythonObject | None":
        """The object that a value stands for, if it stands for one."""
        if isinstance(written, cls):
            return written
        if not (isinstance(written, str) and written.startswith(PREFIX)):
            return None
        if written not in cls._alive:
            raise InputError(
                f"{written.split()[2]} was an object in a Python program. Train from that program, while it holds the"
                " run's results; or put it in a plugin file."
            )
        return cls._alive[written]

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.pickled)

    def __getstate__(self) -> dict[str, bytes]:
        return {"pickled": self.pickled}


class MadeFrom(NamedTuple):
    source: PythonObject
    component: Any


def _pickled(value: Any) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, obj: Any) -> Any:
            if type(obj) is cached_property:  # which holds a lock before Python 3.12
                return _cached_property, (obj.func, obj.attrname)
            return super().reducer_override(obj)

    module = sys.modules.get(type(value).__module__)
    if module and module.__name__ != "__main__" and not PathFinder.find_spec(module.__name__.partition(".")[0]):
        cloudpickle.register_pickle_by_value(module)  # a worker could not import it
    Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()


def _cached_property(function: Any, name: str) -> Any:
    made = cached_property(function)
    made.attrname = name
    return made
