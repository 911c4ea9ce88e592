"""The job that writes augmented copies as audio files, for a person to hear."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from serbench.audio.samples import RATE
from serbench.audio.spans import Span
from serbench.errors import RunError
from serbench.features.augmenting import ComponentFailure, Copier
from serbench.planning.links import Link


@dataclass(frozen=True)
class WriteJob:
    """Returns the reason for each file that it could not make."""

    span: Span
    audio: str
    files: dict[Path, tuple[tuple[Link, ...], tuple[Hashable, ...]]]

    @property
    def weight(self) -> float:
        return len(self.files)

    def __call__(self) -> list[str]:
        import soundfile

        copier, reasons = Copier(self.span.read(), self.audio), []
        for path, (links, choices) in self.files.items():
            try:
                samples = copier.copy(links, choices)
                with path.open("xb") as file:  # in floating point, which holds samples beyond full scale
                    soundfile.write(file, samples, RATE, "FLOAT", format="WAV")
            except ComponentFailure as failure:
                reasons.append(f"{failure} on {self.span.file}")
            except OSError as error:
                raise RunError(f"cannot write {path}: {error.strerror}") from None
        return reasons
