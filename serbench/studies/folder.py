"""Making a run folder. A run never replaces a file that is already there."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from serbench.errors import InputError, RunError
from serbench.results.columns import RECORD

_UNFINISHED = ".unfinished-"


def check_out(out: Path) -> None:
    """Refuse a folder that holds anything but the scraps of a killed run."""
    try:
        if out.exists() and not (out.is_dir() and _is_empty(out)):
            raise InputError(f"--out should be a new or empty folder, and {out} is not. Name another.")
    except OSError as error:
        raise InputError(f"cannot use {out} as the run folder: {error.strerror}") from None


def make_folder(out: Path | None, stem: str, started: datetime) -> Path:
    """`out`, or else a new runs/<stem>/<timestamp>."""
    parent = Path("runs", stem)
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
            return out
        parent.mkdir(parents=True, exist_ok=True)
        for attempt in count(1):
            folder = parent / (f"{started:%Y%m%d-%H%M%S}" + (f"-{attempt}" if attempt > 1 else ""))
            with suppress(FileExistsError):
                folder.mkdir()
                break
    except OSError as error:
        raise InputError(
            f"cannot make the run folder {out or parent}: {error.strerror}. Name another with --out."
        ) from None
    return folder


@contextmanager
def filling(folder: Path, keep_empty: bool) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` if the block succeeds, run.json last."""
    try:
        scratch = Path(tempfile.mkdtemp(prefix=_UNFINISHED, dir=folder))
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}. Name another folder with --out.") from None
    try:
        yield scratch
        files = sorted(scratch.iterdir(), key=lambda file: file.name == RECORD)
        if any((folder / file.name).exists() for file in files):
            raise RunError(f"something else has written to {folder} meanwhile. Run again with another --out.")
        for file in files:
            file.rename(folder / file.name)
    except OSError as error:
        raise RunError(f"cannot write the run folder {folder}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        if not keep_empty and _is_empty(folder):
            with suppress(OSError):
                folder.rmdir()


def _is_empty(folder: Path) -> bool:
    return all(path.name.startswith(_UNFINISHED) or path.name == ".DS_Store" for path in folder.iterdir())
