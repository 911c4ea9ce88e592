import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from serbench import SEXES, About, Clip, Corpus, InputError, Labels, age_of, is_known_emotion, sex_of

TOKEN = re.compile(r"(\{[A-Za-z][A-Za-z0-9_]*(?::[1-9][0-9]?)?\}|\*\*/|\*)")
SEX_WORDS = "|".join(sorted(SEXES, key=len, reverse=True))


def _valid(pattern: str) -> str:
    pattern = unicodedata.normalize("NFC", pattern).replace("\\", "/").removeprefix("./")
    literals, tokens = TOKEN.split(pattern)[::2], TOKEN.split(pattern)[1::2]
    fields = Counter(_field(token)[0] for token in tokens if token.startswith("{"))
    if fields["emotion"] != 1 or max(fields.values()) > 1 or re.search("[{}]", "".join(literals)):
        raise ValueError("needs {emotion} once, and no field twice, as in '{speaker}/{emotion}/*'")
    for first, between, second in zip(tokens, literals[1:], tokens[1:], strict=False):
        is_open = not (between or first == "**/" or _is_bounded(first) or _is_bounded(second))
        if is_open and "{" in first + second:
            field = _field(first if first.startswith("{") else second)[0]
            raise ValueError(
                f"has {first}{second}, in which it is unclear where one ends. Give the number of characters, as in"
                f" {{{field}:2}}"
            )
    return pattern + "*" * pattern.endswith("/")


def _field(token: str) -> tuple[str, str]:
    """`{speaker:2}` → its name and its width, which may be empty."""
    name, _, width = token[1:-1].lower().partition(":")
    return name, width


def _is_bounded(token: str) -> bool:
    """Whether a field's own form says where it ends."""
    name, width = _field(token)
    return bool(width) or name == "sex"


Pattern = Annotated[str, AfterValidator(_valid)]


class Folders(Corpus):
    """Your own recordings, labelled by the names of their folders and files."""

    about = About(how_to_get="Set `path` to your recordings' folder, and `pattern` to fit their paths.")

    pattern: Pattern = Field(
        "{speaker}/{emotion}/*",
        description="Fields: {emotion}, {speaker}, {sex}, {age} or your own; {age:2} is 2 characters. * is any text.",
    )

    def population(self, labels: Labels) -> None:
        return None

    def find_clips(self, files: Sequence[Path]) -> list[Clip]:
        clips = match_clips(files, self.path, self.pattern)
        if files and not clips:
            example = files[0].relative_to(self.path if self.path.is_dir() else self.path.parent).as_posix()
            raise InputError(
                f"the pattern '{self.pattern}' fits no path in {self.path}, such as {example}. Set `pattern`."
            )
        if "{sex}{speaker" in self.pattern.lower():
            clips = _numbered_within_sex(clips)
        speakers, emotions = ({str(getattr(clip.labels, key)) for clip in clips} for key in ("speaker", "emotion"))
        if sum(map(is_known_emotion, speakers)) > sum(map(is_known_emotion, emotions)):
            raise InputError(
                f"by the pattern '{self.pattern}', the speakers are {', '.join(sorted(speakers)[:4])} and the emotions"
                f" {', '.join(sorted(emotions)[:4])}. Swap them in `pattern`."
            )
        return clips


def match_clips(files: Sequence[Path], root: Path, pattern: str) -> list[Clip]:
    """The pattern fits the end of a path, with or without its extension, so the tree may lie at any depth."""
    regex = _regex(pattern)
    matches = {}
    for file in files:
        path = unicodedata.normalize("NFC", file.relative_to(root).as_posix())
        if match := regex.search(path.removesuffix(file.suffix)) or regex.search(path):
            matches[file] = (path, match)
    _refuse_unmatched_folders(list(matches.values()), pattern)
    names: dict[str, str] = {}
    clips = []
    for file, (path, match) in matches.items():
        name = path[match.start() :]
        fields = {key: value.strip() for key, value in match.groupdict().items()}
        labels = Labels(
            speaker=fields.pop("speaker", None),
            emotion=fields.pop("emotion"),
            utterance=names.setdefault(name.removesuffix(file.suffix), name),  # a WAV and its FLAC are one utterance
            sex=sex_of(fields.pop("sex", "")),
            age=age_of(fields.pop("age", "")),
            extra=fields,
        )
        clips.append(Clip(file, labels))
    return clips


def _numbered_within_sex(clips: list[Clip]) -> list[Clip]:
    """If there is an F01 and an M01, the letter is part of the id."""
    people = {(clip.labels.speaker, clip.labels.sex) for clip in clips}
    if len(people) == len({speaker for speaker, _ in people}):
        return clips
    ids = [f"{(clip.labels.sex or '')[:1].upper()}{clip.labels.speaker}" for clip in clips]
    return [
        replace(clip, labels=replace(clip.labels, speaker=speaker)) for clip, speaker in zip(clips, ids, strict=True)
    ]


def _refuse_unmatched_folders(matches: list[tuple[str, re.Match[str]]], pattern: str) -> None:
    """Above the tree there may be wrappers and copies. Folders that differ otherwise might be the real speakers."""
    endings: dict[str, set[str]] = defaultdict(set)
    for path, match in matches:
        endings[path[: match.start()]].add(path[match.start() :].rpartition(".")[0])
    main = max(endings, key=lambda above: len(endings[above]), default="")
    for above, below in endings.items():
        if strays := below - endings[main]:
            raise InputError(
                f"the pattern '{pattern}' covers only the ends of paths that start differently, such as"
                f" {main}{min(endings[main])} and {above}{min(strays)}. Write the whole path in `pattern`, with * for a"
                " folder that means nothing and ** for any number of them."
            )


def _regex(pattern: str) -> re.Pattern[str]:
    """A field runs up to the character that follows it in the pattern."""
    literals, tokens = TOKEN.split(pattern)[::2], TOKEN.split(pattern)[1::2]
    regex = "(?:^|(?<=/))" + re.escape(literals[0])
    for position, (token, after) in enumerate(zip(tokens, literals[1:], strict=True)):
        if token.startswith("{"):
            name, width = _field(token)
            before = literals[position]
            touches = (not after and position + 1 < len(tokens)) or (not before and position > 0)
            stop = after[:1] or (before[-1:] if position and tokens[position - 1] == "*" else "")
            text = SEX_WORDS if name == "sex" and touches else f"[^/{re.escape(stop)}]+"
            regex += f"(?P<{name}>{f'[^/]{{{width}}}' if width else text})"
        else:
            regex += "[^/]*" if token == "*" else "(?:[^/]+/)*"
        regex += re.escape(after)
    return re.compile(regex + "$", re.IGNORECASE)
