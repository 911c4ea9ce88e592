"""WAV, FLAC, AIFF and the like, through libsndfile, which believes whatever length a header claims."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from serbench.audio.samples import AudioError, Decoded, at_full_scale, check_size

SLACK_BYTES = 512  # for padding and small tags
_NO_LENGTH = 2**62
_STREAMED_BYTES = 2**31 - 2**24  # a recorder that cannot know the size writes one of about this or more
_SIZES = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)  # its log
_SAMPLE_BYTES = {"PCM_S8": 1, "PCM_U8": 1, "ULAW": 1, "ALAW": 1, "PCM_16": 2, "PCM_24": 3, "PCM_32": 4, "FLOAT": 4}
_CHUNK_HEADERS = {b"RIFF": "<4sI", b"RIFX": ">4sI", b"FORM": ">4sI"}
_CHUNK_NAME = re.compile(rb"(?!RIFF)[\w][\w (). -]{3}")
_TAGS = (b"ID3", b"APETAGEX")
_LARGEST_HEADER = {"AU": 2**12, "W64": 2**16, "RF64": 2**16, "CAF": 2**16}


class PlainFile:
    def __init__(self, sound: Any) -> None:
        self._sound = sound

    def duration(self) -> float:
        return self._sound.frames / self._sound.samplerate

    def decode(self, start: float, end: float | None) -> Decoded:
        sound, rate = self._sound, self._sound.samplerate
        first = min(round(start * rate), sound.frames)
        last = sound.frames if end is None else min(round(end * rate), sound.frames)
        check_size(last - first, rate, sound.channels)
        if first:
            sound.seek(first)
        if sound.subtype == "PCM_16":  # NumPy converts faster than libsndfile, and to the same values
            channels = sound.read(max(last - first, 0), dtype="int16", always_2d=True) * np.float32(2**-15)
        else:
            channels = sound.read(max(last - first, 0), dtype="float32", always_2d=True)
        if len(channels) < last - first:
            raise AudioError(f"is cut short: its sound ends at {(first + len(channels)) / rate:.2f} s")
        return Decoded(at_full_scale(channels) if sound.subtype in ("FLOAT", "DOUBLE") else channels, rate)


@contextmanager
def open_plain(file: BinaryIO) -> Iterator[PlainFile | None]:
    """None unless libsndfile can read any stretch of it."""
    import soundfile

    file.seek(0)
    try:
        sound = soundfile.SoundFile(os.dup(file.fileno()))  # with no name to guess a format from
    except soundfile.SoundFileError:
        yield None
        return
    with sound:
        position = file.tell()  # which libsndfile shares
        _check_header(sound, file)
        is_plain = sound.seekable() and sound.frames < _NO_LENGTH and not sound.subtype.startswith("MPEG")
        is_plain = is_plain and not (sound.format == "OGG" and _has_several_parts(file))
        file.seek(position)
        try:
            yield PlainFile(sound) if is_plain else None
        except soundfile.SoundFileError as error:
            reason = getattr(error, "error_string", str(error)).rstrip(".")
            raise AudioError(f"is damaged or cut short ({reason}); replace it") from None


def _check_header(sound: Any, file: BinaryIO) -> None:
    for claimed, held in _SIZES.findall(sound.extra_info):
        if int(held) + SLACK_BYTES < int(claimed) < _STREAMED_BYTES:
            raise AudioError(f"is cut short: it has {int(held):,} of its {int(claimed):,} bytes of sound")
    size = os.fstat(file.fileno()).st_size
    sample_bytes = 8 if sound.subtype == "DOUBLE" else _SAMPLE_BYTES.get(sound.subtype, 0)
    unread = size - sound.frames * sound.channels * sample_bytes
    if unread <= SLACK_BYTES or sound.format in ("FLAC", "OGG"):
        return
    if sound.format in _LARGEST_HEADER and sound.subtype in _SAMPLE_BYTES:
        unclaimed = unread - _LARGEST_HEADER[sound.format]
    else:
        unclaimed = min(unread, _bytes_outside_chunks(file, size))
    if unclaimed > SLACK_BYTES:
        raise AudioError(
            f"is unfinished: its header covers {sound.frames / sound.samplerate:.2f} s, and leaves out"
            f" {unclaimed:,} bytes. For a WAV file, `ffmpeg -ignore_length 1 -i OLD NEW` recovers them"
        )


def _has_several_parts(file: BinaryIO) -> bool:
    """Ogg files may be joined end to end, and libsndfile reads only the first. Each page names its part."""
    file.seek(0)
    first = file.read(18)[14:]
    file.seek(max(os.fstat(file.fileno()).st_size - 2**16, 0))
    return any(part != first for part in re.findall(rb"OggS\0.{9}(.{4})", file.read(), re.DOTALL))


def _bytes_outside_chunks(file: BinaryIO, size: int) -> int:
    """What follows the last well-formed chunk of a WAV or AIFF file, unless it is a tag or padding."""
    file.seek(0)
    if not (header := _CHUNK_HEADERS.get(file.read(4))):
        return 0
    position, has_sound = 12, False
    while position + 8 <= size:
        file.seek(position)
        opening = file.read(8)
        name, length = struct.unpack(header, opening)
        if has_sound and opening.startswith(_TAGS):
            return 0
        if has_sound and not (_CHUNK_NAME.fullmatch(name) and position + 8 + length <= size + SLACK_BYTES):
            return size - position if file.read(2**20).strip(b"\0") else 0
        has_sound |= name in (b"data", b"SSND")
        position += 8 + length
        file.seek(position)
        position += length % 2 and file.read(1) == b"\0"  # not every writer pads a chunk of odd length
    return 0
