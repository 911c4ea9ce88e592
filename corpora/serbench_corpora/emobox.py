import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from pydantic import Field

from serbench import About, Clip, Corpus, InputError, Labels, Row, find_files, read_table, read_text, read_time, stem_of
from serbench_corpora.public import PUBLIC

FOLD_LIST = re.compile(r".+_(?P<set>train|valid|test)_fold_?(?P<fold>\d+)\.jsonl")
# The lists name no speakers. These are in the names of corpora that have no loader, or whose loader needs more files.
SPEAKERS = {
    "asvpesd": r"actor_(\d+)/",
    "emns": r"(recorded)_audio",
    "iemocap": r"(Ses\d\d)[FM]_[^/]*_([FM])\d+\.\w+$",
    "pavoque": r"(pavoque)-",
    "polish": r"(?:^|/)(m\d)\.[^/]*$",
}
NO_LABEL = ("no-agreement", "unknown")


class EmoBox(Corpus):
    """Any of EmoBox's 32 corpora, with the clips and labels of your copy of its lists."""

    about = About(
        url="https://github.com/emo-box/EmoBox",
        citation="Ma et al., EmoBox: multilingual multi-corpus speech emotion recognition toolkit and benchmark, 2024",
        how_to_get="Clone https://github.com/emo-box/EmoBox. Set `lists` to a corpus in it, and `path` to its audio.",
    )

    lists: Path = Field(description="One corpus's folder of EmoBox's lists, such as EmoBox/data/emodb.")

    def population(self, labels: Labels) -> str:
        return self._corpus

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        if not files or not self.lists.exists():
            return []
        matched = _matched({row["wav"] for row in self._rows}, files)
        found = [(row, matched.get(row["wav"])) for row in self._rows]
        if not any(file for _, file in found):
            return []
        known = self._known(files)
        return [self._clip(row, file or self.path / row["wav"], known) for row, file in found]

    def _clip(self, row: Row, file: Path, known: dict[Path, Labels]) -> Clip:
        labels = known.get(file) or Labels(None, "")
        if not labels.speaker and (speaker := re.search(SPEAKERS.get(self._corpus, "$^"), row["wav"])):
            labels = labels.but(speaker="".join(speaker.groups()))
        emotion = self._emotions.get(row["emo"].casefold(), row["emo"]).partition(",")[0]
        start, end = (read_time(row.get(edge, "")) for edge in ("start_time", "end_time"))
        emotion = "" if emotion.casefold() in NO_LABEL else emotion
        return Clip(file, labels.but(emotion=emotion, utterance=row["key"], set=row.get("set")), start or 0, end)

    def _known(self, files: Sequence[Path]) -> dict[Path, Labels]:
        """What the corpus's own loader says of each file, if it has one and the files that it needs."""
        with suppress(InputError, KeyError):
            loader = PUBLIC[self._corpus].model_validate({"path": self.path})
            return {clip.path: clip.labels for clip in loader.find_clips(files)}
        return {}

    @cached_property
    def _corpus(self) -> str:
        """As its lists are named."""
        names = {re.split("[_.]", file.name)[0] for file in find_files(self.lists, "*.jsonl")}
        if len(names) != 1:
            raise InputError(f"{self.lists} should hold the lists of one corpus, as EmoBox/data/emodb does")
        return names.pop()

    @cached_property
    def _rows(self) -> list[Row]:
        """Of the whole list and the folds' lists. If there is one fold, each has its `set`."""
        names = {file: FOLD_LIST.fullmatch(file.name) for file in find_files(self.lists, f"{self._corpus}*.jsonl")}
        has_sets = len({name["fold"] for name in names.values() if name}) == 1
        rows: dict[str, Row] = {}
        for file, name in names.items():
            for row in read_table(file, ["key", "wav", "emo"]) if file.stat().st_size else ():
                first = rows.setdefault(row["key"], row)
                if name and has_sets:
                    first["set"] = name["set"].replace("valid", "dev")
        return list(rows.values())

    @cached_property
    def _emotions(self) -> dict[str, str]:
        """By their code in lower case, since the lists and the map may differ in that."""
        for file in find_files(self.lists, "label_*.json")[:1]:
            try:
                return {code.casefold(): str(name) for code, name in json.loads(read_text(file)).items()}
            except (ValueError, AttributeError) as error:
                raise InputError(f"{file} is not a map of labels ({error}). Restore it.") from None
        return {}


def _matched(listed: set[str], files: Sequence[Path]) -> dict[str, Path]:
    """Each listed path's file, in any format, by an ending that no other listed path has."""
    uses = Counter(ending for path in listed for ending in _endings(path))
    on_disk = defaultdict(list)
    for file in files:
        for ending in _endings(file.as_posix()):
            on_disk[ending].append(file)
    matched = {}
    for path in listed:
        telling = [ending for ending in _endings(path) if uses[ending] == 1 and ending in on_disk]
        if telling:  # the longest tells a file from others on disk too
            matched[path] = max(on_disk[telling[-1]], key=lambda file: path.endswith(file.suffix))
    return matched


def _endings(path: str) -> list[str]:
    """From its stem alone to the whole."""
    *folders, name = unicodedata.normalize("NFC", path).casefold().split("/")
    return list(accumulate(reversed(folders), lambda ending, folder: f"{folder}/{ending}", initial=stem_of(name)))
