"""The model file: a model's archive, with one more member, serbench.json, that describes it."""

import io
import json
import zipfile
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from serbench.components.learning import Model
from serbench.components.registry import Registry
from serbench.errors import InputError
from serbench.fitting.archive import Untrusted, model_from
from serbench.models.migration import migrated_about, migrated_archive

FORMAT_VERSION = 2
ABOUT = "serbench.json"
KEYS = {"emotions", "features", "classifier", "normalize", "frames", "plugins", "versions", "synthetic"}
KEYS |= {"ingredients", "answers", "defaults", "target", "system", "whole_system", "audio", "window", "windows_beyond"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, AttributeError, RuntimeError)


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
        except _DAMAGED:
            raise InputError(f"{path} is damaged, or is not a model written by `serbench train`") from None
        if newer or damaged:
            raise InputError(
                f"{path} was written by a newer serbench. Upgrade to open it." if newer else f"{path} is damaged"
            )
        return cls(path, about)

    def model(self, registry: Registry, trusted_packages: Collection[str]) -> Model:
        try:
            return model_from(migrated_archive(self.path, self.about["format_version"]), registry, trusted_packages)
        except Untrusted as error:
            raise InputError(
                f"{self.path}: {error}. If you trust the file, name its plugin with --plugin, or the package with"
                f" --trust {error.types[0].partition('.')[0]}."
            ) from None
        except _DAMAGED as error:
            raise InputError(f"{self.path}: {error if isinstance(error, InputError) else 'it is damaged'}") from None
