"""Downloading an open corpus. Nothing appears under its name until it is checked and wholly unpacked."""

import logging
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from serbench.components.augmenter import Augmenter
from serbench.components.corpus import About, Corpus, Download
from serbench.components.registry import Registry
from serbench.errors import InputError, RunError, shorten, unknown
from serbench.execution.executor import Progress

TIMEOUT_SECONDS = 60


def about_source(registry: Registry, name: str) -> About:
    """The facts of a corpus, or of a collection of sound that an augmenter knows."""
    known = {corpus: cls.about for corpus, cls in registry.classes[Corpus].items() if issubclass(cls, Corpus)}
    for cls in registry.classes[Augmenter].values():
        known |= cls.sources if issubclass(cls, Augmenter) else {}
    if name not in known:
        raise InputError(unknown("corpus", name, known))
    return known[name]


def download(source: Download, target: Path, progress: Progress) -> None:
    """Fill `target`, which must not exist or be empty. A whole archive is kept until it has been unpacked."""
    name, target = target.name, target.resolve()  # a link leads to where there is room
    archive, unpacked = (target.with_name(f".{target.name}.{stage}") for stage in ("download", "unpacking"))
    try:
        shutil.rmtree(unpacked, ignore_errors=True)  # what a killed fetch left
        unpacked.mkdir(parents=True)
        needed = source.size * (1 if archive.exists() else 2)
        if (free := shutil.disk_usage(unpacked).free) < needed:
            raise InputError(f"it takes {needed / 1e9:.1f} GB to unpack, and {target.parent} has {free / 1e9:.1f}")
        with progress(f"Downloading {name}", source.size) as advance:
            _retrieve(source, archive, advance)
        _unpack(archive, unpacked)
        # An archive that wraps everything in a folder of the same name would otherwise give musan/musan.
        wrapped = [path.name for path in unpacked.iterdir()] == [name]
        if target.exists():
            target.rmdir()
        (unpacked / name if wrapped else unpacked).rename(target)
        archive.unlink()
    except (OSError, RunError) as error:
        reason = str(error) if isinstance(error, RunError) else f"cannot write {target}: {error.strerror or error}."
        kept = f"The download is kept in {archive}, for the next try." if archive.exists() else "Nothing was kept."
        raise RunError(f"{reason} {kept}") from None
    finally:
        shutil.rmtree(unpacked, ignore_errors=True)


def _retrieve(source: Download, archive: Path, advance: Callable[[float], None]) -> None:
    """Unless it is there already, with the right checksum."""
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(progressbar=_Bar(advance), chunk_size=1 << 18, timeout=TIMEOUT_SECONDS)
    try:
        pooch.retrieve(source.url, source.checksum, archive.name, archive.parent, downloader=downloader)
    except requests.RequestException as error:
        raise RunError(f"could not download {source.url}: {shorten(str(error), 200)}.") from None
    except ValueError:
        raise RunError(f"what came from {source.url} has the wrong checksum. Try again.") from None


class _Bar:
    """A progress bar as pooch expects one. At the end it resets the bar and reports the whole size again."""

    total = 0

    def __init__(self, advance: Callable[[float], None]) -> None:
        self.update = advance

    def reset(self) -> None:
        self.update = lambda size: None

    def close(self) -> None:
        pass


def _unpack(archive: Path, folder: Path) -> None:
    def check(name: str) -> None:
        if not (folder / name.replace("\\", "/")).resolve().is_relative_to(folder.resolve()):
            raise RunError(f"the archive would write outside its folder ({name}).")

    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                for name in zipped.namelist():
                    check(name)
                zipped.extractall(folder)
        else:
            with tarfile.open(archive) as tarred:
                for member in tarred:
                    check(member.name)
                    _extract(tarred, member, folder / member.name)
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error) as error:
        raise RunError(f"the archive cannot be unpacked: {shorten(str(error), 200)}.") from None


def _extract(tarred: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    """Only plain files are made, and a link becomes a copy of its member. Not every Python 3.11 has tar filters."""
    if member.isdir():
        return
    try:
        content = tarred.extractfile(member)
    except (KeyError, RecursionError):
        content = None
    if content is None:
        raise tarfile.TarError(f"{member.name} is not a file, or a link to one in the archive")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
