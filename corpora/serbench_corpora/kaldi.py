import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from serbench import About, Clip, Corpus, InputError, Labels, read_text, read_time, sex_of
from serbench_corpora.channels import channel_of
from serbench_corpora.finding import Finder
from serbench_corpora.table import Encoding

LABEL_FILES = ("utt2emo", "utt2emotion", "utt2label", "text")


class Entry(NamedTuple):
    """What follows a line's key."""

    value: str
    where: str


class Kaldi(Corpus):
    """Your own recordings, from a Kaldi or ESPnet data folder: wav.scp, utt2spk, labels, and optionally segments."""

    about = About(how_to_get="Set `path` to a folder with wav.scp, utt2spk, and the labels in utt2emo or text.")

    labels: str | None = Field(None, description=f"The file of labels. Default: the first of {', '.join(LABEL_FILES)}.")
    root: Path | None = Field(None, description="Where wav.scp's paths start. Default: the folder, or one above it.")
    encoding: Encoding = None

    def population(self, labels: Labels) -> None:
        return None

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        if not (self.path / "wav.scp").is_file():
            raise InputError(f"{self.path} has no wav.scp. {self.about.remedy}")
        recordings, emotions = self._recordings(), self._emotions()
        speakers, sexes, channels = map(self._entries, ("utt2spk", "spk2gender", "reco2file_and_channel"))
        segments = self._entries("segments") or {key: Entry(f"{key} 0 -1", "") for key in recordings}
        if stranger := next((key for key in emotions if key not in segments), None):
            raise InputError(f"{emotions[stranger].where}: '{stranger}' is in neither wav.scp nor segments")
        # By Kaldi's convention, an utterance whose speaker is not known is its own speaker.
        are_known = any(key != entry.value for key, entry in speakers.items())
        clips = []
        for utterance, segment in segments.items():
            recording, start, end = _segment(segment)
            if recording not in recordings:
                raise InputError(f"{segment.where}: '{recording}' is not in wav.scp")
            speaker = speakers[utterance].value if are_known and utterance in speakers else None
            sex = sex_of(sexes[speaker].value) if speaker in sexes else None
            labels = Labels(speaker, emotions[utterance].value if utterance in emotions else "", utterance, sex)
            channel = _channel(channels[recording]) if recording in channels else None
            clips.append(Clip(recordings[recording], labels, start, end, channel=channel))
        return clips

    def _recordings(self) -> dict[str, Path]:
        entries = self._entries("wav.scp")
        for entry in entries.values():
            if entry.value.endswith("|") or entry.value.startswith("|"):
                raise InputError(f"{entry.where}: this is a command, which is never run. Name the audio file itself.")
            if not entry.value or re.search(r"\.ark:\d+", entry.value):
                raise InputError(f"{entry.where}: this names no audio file. Give each recording a file of its own.")
        paths = {key: entry.value.strip("\"'").replace("\\", "/") for key, entry in entries.items()}
        # Kaldi's paths start where its recipe runs, which is usually two folders up.
        for finder in map(Finder, [self.root] if self.root else [self.path, *self.path.resolve().parents[:3]]):
            found = {key: finder.find(path)[0] for key, path in paths.items()}
            if finder.has_found_any or not found:
                return found
        first = next(iter(entries.values()))
        raise InputError(f"{first.where}: there is no {first.value}, nor any other of its files. Set `root`.")

    def _emotions(self) -> dict[str, Entry]:
        names = [self.labels] if self.labels else LABEL_FILES
        if not (name := next((name for name in names if (self.path / name).is_file()), None)):
            raise InputError(f"{self.path} has no {' or '.join(names)}. Name the file of labels with `labels`.")
        entries = self._entries(name)
        if not self.labels and (wordy := [entry for entry in entries.values() if len(entry.value.split()) > 2]):
            raise InputError(f"{wordy[0].where}: this is a transcript. Name the file of labels with `labels`.")
        return entries

    def _entries(self, name: str) -> dict[str, Entry]:
        """By key. None at all if there is no such file."""
        file = self.path / name
        entries: dict[str, Entry] = {}
        for number, line in enumerate(
            re.split("\r\n|\r|\n", read_text(file, self.encoding)) if file.is_file() else (), 1
        ):
            if words := line.split(maxsplit=1):
                entry = Entry("".join(words[1:]).strip(), f"{file}, line {number}")
                if entries.setdefault(words[0], entry).value != entry.value:
                    raise InputError(f"{entry.where}: '{words[0]}' is given twice, differently. Keep one.")
        return entries


def _segment(entry: Entry) -> tuple[str, float, float | None]:
    """Its recording, start and end. An end of -1 is the recording's."""
    try:
        recording, first, last = entry.value.split()
        start, end = read_time(first) or 0.0, None if re.fullmatch(r"-1(\.0*)?", last) else read_time(last)
    except ValueError:
        raise InputError(f"{entry.where}: expected an utterance, a recording, a start and an end in seconds") from None
    if end is not None and end <= start:
        raise InputError(f"{entry.where}: its end ({end:g} s) is not after its start ({start:g} s)")
    return recording, start, end


def _channel(entry: Entry) -> int | None:
    """Telephone corpora call the two sides of a call A and B."""
    side = entry.value.split()[-1:]
    return channel_of(side[0]) if side in (["A"], ["B"]) else None
