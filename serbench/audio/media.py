"""Compressed audio and video, through FFmpeg.

A time is a count of decoded samples, so a stretch is that part of what decoding the whole file gives.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np

from serbench.audio.samples import AudioError, Decoded, at_full_scale, check_size
from serbench.stamps import file_stamp

# FFmpeg also reads playlists, which lead to other files and to addresses. These formats hold their own sound.
FORMATS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dts,eac3,flac,flv,gsm,loas,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,rm,tta,"
    "voc,w64,wav,wv"
)
SEEK_AFTER_SECONDS = 5
LEAD_SECONDS = 0.5  # decoded before a stretch, for the decoder to settle
SLACK_SECONDS = 0.25  # between the length that a header gives and that of the sound
_SAFELY = {"format_whitelist": FORMATS, "protocol_whitelist": "none"}
_FULL_SCALE = {"u8": 2**7, "s16": 2**15, "s32": 2**31, "s64": 2**63}


@contextmanager
def open_media(path: Path) -> Iterator["MediaFile"]:
    try:
        yield _media_file(os.path.abspath(path), file_stamp(path))  # noqa: PTH100
    except (av.FFmpegError, OSError) as error:
        raise AudioError(f"is unreadable ({error.strerror}); replace it") from None


class MediaFile:
    """It remembers where its packets lie, since a table may ask for thousands of its stretches."""

    def __init__(self, path: str, stamp: str) -> None:
        self._path = path
        self._samples_after: dict[tuple[int | None, int], int] = {}

    def duration(self) -> float:
        if self._seeker.is_mp3:
            with closing(_Track(self._path)) as track:
                *_, last = chain([0], map(track.mp3_samples_after, track.packets()))
                return last / track.rate
        return self._seeker.without_padding(self._index_packets()) / self._seeker.rate

    def decode(self, start: float, end: float | None) -> Decoded:
        if start > SEEK_AFTER_SECONDS and (decoded := self._decode_after_seeking(start, end)):
            return decoded
        with closing(_Track(self._path)) as track:
            return _stretch(track.decoded(), track, start, end)

    def _decode_after_seeking(self, start: float, end: float | None) -> Decoded | None:
        """None if the seek lands too late, or on a packet that cannot be placed."""
        seeker = self._seeker
        if seeker.is_mp3:  # its decoder forgets all that it has heard; others draw their noise from a running seed
            return self._seek_and_decode(seeker, start, end)
        self._index_packets()
        with closing(_Track(self._path)) as fresh:
            return self._seek_and_decode(fresh, start, end)

    def _seek_and_decode(self, decoder: "_Track", start: float, end: float | None) -> Decoded | None:
        seeker = self._seeker
        for lead in (LEAD_SECONDS + 0.1, SEEK_AFTER_SECONDS):
            packets = seeker.packets_from(start - lead)
            for packet in packets:
                position = self._position_after(packet)
                if position is None or position > (start - LEAD_SECONDS / 2) * seeker.rate:
                    break
                if position > (start - LEAD_SECONDS) * seeker.rate:
                    return _stretch(self._placed(decoder, chain([packet], packets), start), seeker, start, end)
        return None

    def _placed(self, decoder: "_Track", packets: Iterator[Any], start: float) -> Iterator[tuple[int, list[Any]]]:
        """A fresh decoder may give nothing for its first packets, so counting starts at the last before the stretch."""
        for packet in packets:
            decoder.frames(packet)
            position = self._position_after(packet)
            if position is not None and position > (start - LEAD_SECONDS / 2) * decoder.rate:
                yield from decoder.decoded(packets, position)
                return

    def _position_after(self, packet: Any) -> int | None:
        if self._seeker.is_mp3:
            return self._seeker.mp3_samples_after(packet)
        return self._samples_after.get((packet.pts, packet.size))

    def _index_packets(self) -> int:
        """Containers round their timestamps, so the file is decoded once. Returns its count of samples."""
        if not self._samples_after:
            found, position = {}, 0
            with closing(_Track(self._path)) as track:
                for packet in chain(track.packets(), [None]):
                    position += sum(frame.samples for frame in track.frames(packet))
                    found[(packet.pts, packet.size) if packet else (None, 0)] = position
                track.check_length(position)
            self._samples_after = {key: samples for key, samples in found.items() if key[0] is not None or not key[1]}
        return self._samples_after[None, 0]

    @cached_property
    def _seeker(self) -> "_Track":
        return _Track(self._path)


_media_file = lru_cache(8)(MediaFile)


class _Track:
    """A file's sound track, open, with a decoder of its own."""

    def __init__(self, path: str) -> None:
        self._file = open(os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")  # noqa: PTH123, SIM115
        self._container: Any = None
        try:
            self._container = av.open(self._file, container_options=_SAFELY)
        except UnicodeDecodeError:  # in a tag. Only the versions of PyAV that raise this have the option
            self._file.seek(0)
            leniently: dict[str, Any] = {"metadata_errors": "ignore"}
            self._container = av.open(self._file, container_options=_SAFELY, **leniently)
        tracks = [stream for stream in self._container.streams.audio if stream.codec_context]
        if not tracks:
            raise AudioError("has no sound track that can be decoded")
        if len(tracks) > 1:
            raise AudioError(f"has {len(tracks)} sound tracks; keep one, as with `ffmpeg -i OLD -map 0:a:0 NEW`")
        self.stream = tracks[0]
        self.rate: int = self.stream.codec_context.sample_rate
        self.is_mp3 = self._container.format.name == "mp3"
        if not self.rate:
            raise AudioError("is unreadable (it gives no sample rate); replace it")
        self._origin = self.stream.start_time or 0
        self._seconds_per_tick = float(self.stream.time_base)
        self._damaged_after_sound = self._has_sounded = False

    def close(self) -> None:
        if self._container:
            self._container.close()
        self._container = None
        self._file.close()

    __del__ = close

    def packets(self) -> Iterator[Any]:
        return (packet for packet in self._container.demux(self.stream) if packet.size)

    def packets_from(self, seconds: float) -> Iterator[Any]:
        """From that time or before it. None at all if the file cannot be searched."""
        self._damaged_after_sound = self._has_sounded = False
        try:
            self._container.seek(self._origin + int(seconds / self._seconds_per_tick), stream=self.stream)
        except av.FFmpegError:
            return iter(())
        return self.packets()

    def mp3_samples_after(self, packet: Any) -> int:
        """An MP3 holds no timestamps, so FFmpeg's come from counting its frames, and are exact."""
        return round((packet.pts + packet.duration - self._origin) * self._seconds_per_tick * self.rate)

    def frames(self, packet: Any) -> list[Any]:
        """A packet that cannot be decoded is damage, unless it is a tag, or a scrap at either end."""
        try:
            frames: list[Any] = self.stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._damaged_after_sound |= self._has_sounded and not bytes(packet or b"").startswith((b"ID3", b"TAG"))
            return [self._silence(packet)] if self.is_mp3 and packet else []
        if frames and packet is not None and self._damaged_after_sound:
            raise AudioError(f"is damaged near {(packet.pts or 0) * self._seconds_per_tick:.1f} s; replace it")
        self._has_sounded |= bool(frames)
        return frames

    def _silence(self, packet: Any) -> Any:
        """In place of a packet, so that the counts of frames and of samples still agree."""
        layout = self.stream.codec_context.layout
        zeros = np.zeros((layout.nb_channels, round(packet.duration * self._seconds_per_tick * self.rate)), np.float32)
        frame = av.AudioFrame.from_ndarray(zeros, format="fltp", layout=layout.name)
        frame.sample_rate = self.rate
        return frame

    def decoded(self, packets: Iterable[Any] | None = None, position: int = 0) -> Iterator[tuple[int, list[Any]]]:
        """Each packet's frames, with the count of samples up to their end."""
        for packet in chain(self.packets() if packets is None else packets, [None]):
            frames = self.frames(packet)
            position += sum(frame.samples for frame in frames)
            yield position, frames
        self.check_length(position)

    def check_length(self, samples: int) -> None:
        stated = self._stated_seconds()
        if samples / self.rate < 0.98 * stated - SLACK_SECONDS:
            raise AudioError(f"is cut short: it has {samples / self.rate:.2f} of its {stated:.2f} s of sound")

    def without_padding(self, samples: int) -> int:
        """An AAC encoder fills up its last frame with silence, which only MP4's header tells from the sound."""
        stated = round(self._stated_seconds() * self.rate) if "mp4" in self._container.format.name else 0
        return stated if stated and 0 < samples - stated < 2048 else samples

    def _stated_seconds(self) -> float:
        """0 where FFmpeg only guesses it from the file's size."""
        container, stream = self._container, self.stream
        name = container.format.name.partition(",")[0]
        if name in ("mov", "flac") or (self.is_mp3 and self._origin):  # an encoder's header gives its delay too
            return (stream.duration or 0) * self._seconds_per_tick
        if name == "matroska" and "DURATION" in stream.metadata:
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
            return 3600 * hours + 60 * minutes + seconds - self._origin * self._seconds_per_tick
        return 0


def _stretch(decoded: Iterator[tuple[int, list[Any]]], track: _Track, start: float, end: float | None) -> Decoded:
    rate = track.rate
    first, last = round(start * rate), None if end is None else round(end * rate)
    kept, position, channel_count = av.AudioFifo(), 0, max(track.stream.codec_context.channels, 1)
    for position, frames in decoded:
        for frame in frames if position > first else ():
            frame.pts = None
            try:
                kept.write(frame)
            except ValueError:
                raise AudioError("changes its sample rate or its channels part-way; convert it to WAV") from None
        check_size(min(position, last or position) - first, rate, channel_count)
        if last is not None and position >= last:
            break
    if not kept.samples:
        return Decoded(np.zeros((0, channel_count), np.float32), rate)
    if kept.sample_rate != rate:
        raise AudioError("changes its sample rate part-way; convert it to WAV")
    channels = _as_array(kept.read())
    opening = position - len(channels)
    last = min(track.without_padding(position), position if last is None else last)
    return Decoded(channels[max(first - opening, 0) : max(last - opening, 0)], rate)


def _as_array(frame: Any) -> np.ndarray:
    """(samples, channels) float32."""
    if frame.format.is_planar and frame.layout.nb_channels > 1:
        (frame,) = av.AudioResampler(frame.format.packed).resample(frame)
    kind = frame.format.packed.name
    values = frame.to_ndarray().reshape(frame.samples, -1).astype(np.float32, copy=False)
    if kind not in _FULL_SCALE:
        return at_full_scale(values)
    return (values - (128 if kind == "u8" else 0)) / np.float32(_FULL_SCALE[kind])
