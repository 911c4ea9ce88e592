"""The job that writes augmented copies as audio files, for a person to hear."""

import io
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from serbench.audio.samples import RATE
from serbench.audio.spans import Span
from serbench.errors import RunError
from serbench.features.augmenting import ComponentFailure, Copier
from serbench.planning.links import Link


class Writing(NamedTuple):
    """A recording, and the chain and choices of each file to make of it."""

    span: Span
    audio: str
    files: dict[Path, tuple[tuple[Link, ...], tuple[Hashable, ...]]]


@dataclass(frozen=True)
class WriteJob:
    """Returns the reason for each file that it could not make.

    None of its files was there when the command began. It may run twice, after another job's crash.
    """

    writings: list[Writing]

    @property
    def weight(self) -> float:
        return sum(len(writing.files) for writing in self.writings)

    def __call__(self) -> list[str]:
        return [reason for writing in self.writings for reason in _write(writing)]


def _write(writing: Writing) -> Iterator[str]:
    import soundfile

    copier = Copier(writing.span.read(), writing.audio)
    for path, (links, choices) in writing.files.items():
        try:
            wav = io.BytesIO()  # in floating point, which holds samples beyond full scale
            soundfile.write(wav, copier.copy(links, choices), RATE, "FLOAT", format="WAV")
            path.write_bytes(wav.getbuffer())
        except ComponentFailure as failure:
            yield f"{failure} on {writing.span.file}"
        except OSError as error:
            raise RunError(f"cannot write {path}: {error.strerror}") from None
