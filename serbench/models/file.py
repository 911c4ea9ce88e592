"""The model file: a skops archive with one more member, serbench.json, that describes it.

Opening one runs no code of the file's choosing. skops rebuilds only types that are vouched for, and here those are
scikit-learn's classes, the built-in models, and those of the plugins and packages that the user names.
"""

import importlib
import io
import json
import zipfile
import zlib
from collections.abc import Collection
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any

from serbench.components.classifier import Classifier, Model
from serbench.components.estimators import EstimatorModel, RegressorModel, VoteModel
from serbench.components.registry import Registry
from serbench.components.scaling import Scaler
from serbench.components.tuning import TunedModel
from serbench.errors import InputError, summary
from serbench.models.migration import migrated_about, migrated_archive

FORMAT_VERSION = 2
ABOUT = "serbench.json"
KEYS = {"emotions", "features", "classifier", "normalize", "frames", "plugins", "versions", "synthetic"}
KEYS |= {"ingredients", "answers", "defaults", "target"}
_ENGINES_OWN = {
    f"{cls.__module__}.{cls.__name__}" for cls in (EstimatorModel, RegressorModel, VoteModel, Scaler, TunedModel)
}


def model_bytes(model: Model) -> bytes:
    import skops.io

    return bytes(skops.io.dumps(model, compression=zipfile.ZIP_DEFLATED, compresslevel=1))


def described(content: bytes, about: dict[str, Any]) -> bytes:
    """A model file, from `model_bytes`."""
    buffer = io.BytesIO(content)
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(ABOUT, json.dumps({**about, "format_version": FORMAT_VERSION}, default=str))
    return buffer.getvalue()


@dataclass(frozen=True)
class ModelFile:
    path: Path
    about: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFile":
        try:
            with zipfile.ZipFile(path) as archive:
                about = migrated_about(json.loads(archive.read(ABOUT)))
                damaged, newer = archive.testzip() or KEYS - about.keys(), about["format_version"] > FORMAT_VERSION
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror or 'it is damaged'}") from None
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            ValueError,
            TypeError,
            AttributeError,
            RuntimeError,
        ):
            raise InputError(f"{path} is damaged, or is not a model written by `serbench train`") from None
        if newer or damaged:
            raise InputError(
                f"{path} was written by a newer serbench. Upgrade to open it." if newer else f"{path} is damaged"
            )
        return cls(path, about)

    def model(self, registry: Registry, trusted_packages: Collection[str]) -> Model:
        import skops.io

        homes = {cls.__module__.partition(".")[0] for cls in registry.classes[Classifier].values()}
        try:
            content = migrated_archive(self.path, self.about["format_version"])
            types = skops.io.get_untrusted_types(data=content)
            strangers = [name for name in types if not _is_vouched_for(name, homes, {"sklearn", *trusted_packages})]
            if not strangers:
                model: Model = skops.io.loads(content, trusted=types)
                return model
        except Exception as error:
            raise InputError(f"{self.path} cannot be loaded: {summary(error)}") from None
        raise InputError(
            f"{self.path} holds {', '.join(strangers)}, which serbench does not vouch for. If you trust the file,"
            f" name its plugin with --plugin, or the package with --trust {strangers[0].partition('.')[0]}."
        )


def _is_vouched_for(name: str, plugins: set[str], packages: set[str]) -> bool:
    """A class that is defined in a trusted place, not something that such a place happens to import."""
    module, _, attribute = name.rpartition(".")
    package = module.partition(".")[0]
    if name in _ENGINES_OWN or package in packages - {"sklearn"}:
        return True
    if package not in plugins | packages or "__main__" in module:
        return False
    found = getattr(importlib.import_module(module), attribute, None)
    is_model = hasattr(found, "predict") or hasattr(found, "get_params") or is_dataclass(found)
    return (
        isinstance(found, type) and found.__module__.partition(".")[0] == package and (is_model or package == "sklearn")
    )
