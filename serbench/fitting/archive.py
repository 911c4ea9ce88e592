"""A fitted model as bytes: a skops archive, with any torch tensors in a safetensors member.

Reading one runs no code of its choosing. skops rebuilds only types that are vouched for, and here those are the classes
of scikit-learn and torch.nn, the built-in models, and those of the plugins and packages that the user names.
"""

import importlib
import io
import zipfile
from collections.abc import Collection
from dataclasses import is_dataclass

from serbench.components.answers import AudioModel, Interpreter, UntrainedModel
from serbench.components.classifier import Classifier
from serbench.components.estimators import EstimatorModel, RegressorModel, VoteModel
from serbench.components.learning import Model
from serbench.components.registry import Registry
from serbench.components.scaling import Scaler
from serbench.components.system import System
from serbench.components.tuning import TunedModel
from serbench.errors import InputError, summary
from serbench.fitting.tensors import TorchValue, is_torchs_layer, tensors_taken_out, with_tensors

TENSORS = "tensors.safetensors"
_MODELS = (EstimatorModel, RegressorModel, VoteModel, TunedModel, AudioModel, UntrainedModel)
_ENGINES_OWN = {f"{cls.__module__}.{cls.__name__}" for cls in (*_MODELS, Interpreter, Scaler, TorchValue)}


class Untrusted(InputError):
    """An archive that holds these `types`."""

    def __init__(self, types: list[str]) -> None:
        super().__init__(f"it holds {', '.join(types)}, which serbench does not vouch for")
        self.types = types


def model_bytes(model: Model) -> bytes:
    import skops.io

    with tensors_taken_out(model) as tensors:
        buffer = io.BytesIO(skops.io.dumps(model, compression=zipfile.ZIP_DEFLATED, compresslevel=1))
    if tensors:
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.writestr(TENSORS, tensors)
    return buffer.getvalue()


def model_from(content: bytes, registry: Registry, trusted_packages: Collection[str] = ()) -> Model:
    """Raises `InputError`, with a clause about `it`."""
    import skops.io

    learners = [*registry.classes[Classifier].values(), *registry.classes[System].values()]
    homes = {cls.__module__.partition(".")[0] for cls in learners} - {"serbench"}
    try:
        types = skops.io.get_untrusted_types(data=content)
        if strangers := [name for name in types if not _is_vouched_for(name, homes, trusted_packages)]:
            raise Untrusted(strangers)
        model: Model = skops.io.loads(content, trusted=types)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return with_tensors(model, archive.read(TENSORS)) if TENSORS in archive.namelist() else model
    except Untrusted:
        raise
    except Exception as error:
        raise InputError(f"it cannot be loaded: {summary(error)}") from None


def _is_vouched_for(name: str, plugins: set[str], trusted_packages: Collection[str]) -> bool:
    """A class that is defined in a trusted place, not something that such a place happens to import."""
    module, _, attribute = name.rpartition(".")
    package = module.partition(".")[0]
    if name in _ENGINES_OWN or (package in trusted_packages and package != "sklearn"):
        return True
    if package == "torch":
        return is_torchs_layer(module, attribute)
    if package not in {*plugins, "sklearn"} or "__main__" in module:
        return False
    found = getattr(importlib.import_module(module), attribute, None)
    is_model = any(hasattr(found, method) for method in ("predict", "get_params", "forward")) or is_dataclass(found)
    return (
        isinstance(found, type) and found.__module__.partition(".")[0] == package and (is_model or package == "sklearn")
    )
