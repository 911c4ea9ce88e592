"""Finding the files in a folder, however it was unpacked."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from serbench.errors import InputError

LOSSLESS = {
    ".wav", ".wave", ".wavex", ".flac", ".aif", ".aiff", ".aifc", ".au", ".snd", ".caf", ".w64", ".rf64", ".sph",
    ".nist", ".voc", ".ircam", ".sf", ".paf", ".pvf", ".svx", ".8svx", ".avr", ".sds", ".htk", ".mat4", ".mat5",
    ".mpc2k", ".wve", ".xi", ".wv", ".ape",
}  # fmt: skip
LOSSY = {".mp3", ".mp2", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".wma", ".amr", ".gsm", ".ac3"}
VIDEO = {".webm", ".mp4", ".3gp", ".mov", ".mkv", ".avi", ".flv", ".wmv", ".mpg", ".mpeg", ".mts"}
_RANKS = {suffix: rank for rank, suffixes in enumerate([LOSSLESS, LOSSY, VIDEO]) for suffix in suffixes}
_ANNOTATIONS = {".txt", ".csv", ".json", ".lab", ".textgrid", ".phseg", ".stseg", ".syseg", ".wdseg", ".npy", ".jpg"}
# How files of sound begin, for those whose names do not say what they are.
_OPENINGS = [
    b"(RIF[FX]|RF64)....(WAVE|AVI )", b"FORM....AIF", b"fLaC", b"OggS", b"ID3[\2-\4]",
    b"[.]snd", b"caff", b"NIST_1A", b"#!AMR", b"....ftyp(?!hei|avif|mif1)", b"\x1aE\xdf\xa3", b"0&\xb2u", b"FLV\1",
    b"\0\0\1\xba", b"\x0bw", b"wvpk", b"G@..\0", b"\xff[\xe2\xe3\xf1-\xf3\xf9-\xfd]",
]  # fmt: skip
_SOUND = re.compile(b"|".join(_OPENINGS), re.DOTALL)


def find_audio(root: Path) -> list[Path]:
    """The files with sound at any depth, sorted, less hidden files and macOS litter. Links are followed, once each."""
    return audio_files(root)[0]


def audio_files(root: Path) -> tuple[list[Path], list[Path]]:
    """As `find_audio`; and the hidden ones."""
    if not root.is_dir():
        return [root] if root.is_file() and _has_sound(str(root)) else [], []
    files = [(file, is_hidden) for file, is_hidden in sorted(_walk(root, hidden_too=True)) if _has_sound(file)]
    visible = [Path(file) for file, is_hidden in files if not is_hidden]
    return visible, [Path(file) for file, is_hidden in files if is_hidden]


def find_files(root: Path, pattern: str) -> list[Path]:
    """As `find_audio`, for the files whose names fit a pattern such as `Ses*.txt`, in any case."""
    files = sorted(file for file, _ in _walk(root, hidden_too=False)) if root.is_dir() else []
    return [Path(file) for file in files if fnmatch(file.rpartition(os.sep)[2].casefold(), pattern.casefold())]


def _walk(root: Path, hidden_too: bool) -> Iterator[tuple[str, bool]]:
    """Each file, and whether it is hidden. Hidden folders come last, and links in them are not followed."""
    walked: set[str] = set()
    hidden_folders = []
    for folder, folders, files in os.walk(root, onerror=_refuse, followlinks=True):
        real = os.path.realpath(folder)
        if real in walked:
            folders.clear()
            continue
        walked.add(real)
        hidden_folders += [folder + os.sep + name for name in folders if name.startswith(".") and name != ".git"]
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        for name in files:
            if not name.startswith("._") and (hidden_too or not name.startswith(".")):
                yield folder + os.sep + name, name.startswith(".")
    for hidden in hidden_folders if hidden_too else ():
        for folder, _, files in os.walk(hidden) if os.path.realpath(hidden) not in walked else ():
            yield from ((folder + os.sep + name, True) for name in files if _suffix(name) in _RANKS)


def _has_sound(file: str) -> bool:
    if (suffix := _suffix(file)) in _RANKS:
        return True
    if suffix in _ANNOTATIONS or not os.path.isfile(file):  # noqa: PTH113
        return False
    try:
        with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
            return bool(_SOUND.match(stream.read(16)))
    except OSError:
        return False


def _suffix(file: str) -> str:
    return file[file.rfind(".") :].lower()


def format_rank(file: Path) -> int:
    """Lower is better, where a recording comes in several formats."""
    return _RANKS.get(file.suffix.lower(), 1)


def relative(file: Path | str, root: Path) -> str:
    """A file's name within its corpus, for messages and the run folder."""
    return str(file).removeprefix(f"{root}{os.sep}").replace(os.sep, "/")


def _refuse(error: OSError) -> None:
    raise InputError(f"cannot list {error.filename}: {error.strerror}")
