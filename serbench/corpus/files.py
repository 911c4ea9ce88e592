"""Finding the audio files in a folder, however it was unpacked."""

import os
from pathlib import Path

from serbench.errors import InputError

LOSSLESS = {
    ".wav", ".wave", ".wavex", ".flac", ".aif", ".aiff", ".aifc", ".au", ".snd", ".caf", ".w64", ".rf64", ".sph",
    ".nist", ".voc", ".ircam", ".sf", ".paf", ".pvf", ".svx", ".8svx", ".avr", ".sds", ".htk", ".mat4", ".mat5",
    ".mpc2k", ".wve", ".xi",
}  # fmt: skip
LOSSY = {".mp3", ".mp2", ".ogg", ".oga", ".opus"}
# These are beyond libsndfile. They are found so that they are reported, not passed over.
FOREIGN = {".m4a", ".aac", ".wma", ".amr", ".webm", ".mp4", ".3gp", ".mov", ".mkv", ".avi", ".flv", ".wv", ".ape"}
_RANKS = {suffix: rank for rank, suffixes in enumerate([LOSSLESS, LOSSY, FOREIGN]) for suffix in suffixes}


def find_audio(root: Path) -> list[Path]:
    """The audio files at any depth, sorted, less hidden files and macOS litter. Links are followed, once each."""
    if not root.is_dir():
        return [root] if root.is_file() and is_audio(root.name) else []
    found: list[str] = []
    walked: set[str] = set()
    for folder, folders, files in os.walk(root, onerror=_refuse, followlinks=True):
        real = os.path.realpath(folder)
        if real in walked:
            folders.clear()
            continue
        walked.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        found += [folder + os.sep + name for name in files if is_audio(name)]
    return [Path(file) for file in sorted(found)]


def is_audio(name: str) -> bool:
    suffix = name[name.rfind(".") :].lower()
    return not name.startswith(".") and suffix in _RANKS


def format_rank(file: Path) -> int:
    """Lower is better, where a recording comes in several formats."""
    return _RANKS.get(file.suffix.lower(), 0)


def relative(file: Path | str, root: Path) -> str:
    """A file's name within its corpus, for messages and the run folder."""
    return str(file).removeprefix(f"{root}{os.sep}").replace(os.sep, "/")


def _refuse(error: OSError) -> None:
    raise InputError(f"cannot list {error.filename}: {error.strerror}")
