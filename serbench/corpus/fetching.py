"""Downloading an open corpus. Nothing appears under its name until it is checked and wholly unpacked."""

import logging
import shutil
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from serbench.components.augmenter import Augmenter
from serbench.components.corpus import About, Corpus, Download
from serbench.errors import InputError, RunError, shorten
from serbench.options import unknown
from serbench.registry import Registry
from serbench.work.executor import Progress

TIMEOUT_SECONDS = 60


def about_source(registry: Registry, name: str) -> About:
    """The facts of a corpus, or of a collection of sound that an augmenter knows."""
    known = {own: cls.about for own, cls in registry.classes[Corpus].items() if issubclass(cls, Corpus)}
    for cls in registry.classes[Augmenter].values():
        known |= cls.sources if issubclass(cls, Augmenter) else {}
    if name not in known:
        raise InputError(unknown("corpus", name, known))
    return known[name]


def download(source: Download, target: Path, progress: Progress) -> None:
    """Fill `target`, which must not exist or be empty."""
    scratch = target.with_name(f".{target.name}.partial")
    try:
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed download left
        scratch.mkdir(parents=True)
        if (free := shutil.disk_usage(scratch).free) < 2 * source.size:
            raise InputError(
                f"it takes {2 * source.size / 1e9:.1f} GB to unpack, and {scratch.parent} has {free / 1e9:.1f}"
            )
        with progress(f"Downloading {target.name}", source.size) as advance:
            archive = _retrieve(source, scratch, advance)
        unpacked = scratch / "unpacked"
        _unpack(archive, unpacked)
        # An archive that wraps everything in a folder of the same name would otherwise give musan/musan.
        wrapped = [path.name for path in unpacked.iterdir()] == [target.name]
        (unpacked / target.name if wrapped else unpacked).replace(target)
    except OSError as error:
        raise RunError(f"cannot write {target}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _retrieve(source: Download, folder: Path, advance: Callable[[float], None]) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(progressbar=_Bar(advance), chunk_size=1 << 18, timeout=TIMEOUT_SECONDS)
    try:
        return Path(pooch.retrieve(source.url, source.checksum, "archive", folder, downloader=downloader))
    except requests.RequestException as error:
        raise RunError(f"could not download {source.url}: {shorten(str(error), 200)}. Nothing was kept.") from None
    except ValueError:
        raise RunError(f"what came from {source.url} has the wrong checksum. Nothing was kept; try again.") from None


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
    folder.mkdir()

    def check(name: str) -> None:
        if not (folder / name.replace("\\", "/")).resolve().is_relative_to(folder.resolve()):
            raise RunError(f"the archive would write outside its folder ({name}). Nothing was kept.")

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
                    tarred.extract(member, folder, filter="data")  # which refuses devices, and links that lead out
    except (zipfile.BadZipFile, tarfile.TarError, EOFError) as error:
        raise RunError(f"the archive cannot be unpacked: {shorten(str(error), 200)}. Nothing was kept.") from None
