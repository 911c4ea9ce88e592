"""Reading published folds."""

import json
import re
from collections import defaultdict
from pathlib import Path

import serbench

Published = dict[str, tuple[list[str], list[str]]]
"""By the fold's name: the clips to train on, and those to test on."""

EMOBOX = re.compile(r"(?P<corpus>[^.].*)_(?P<side>train|test)_fold_(?P<fold>\d+)\.jsonl")
SIDES = {"train": 0, "training": 0, "test": 1, "testing": 1}
UNUSED = {"dev", "devel", "development", "val", "valid", "validation"}
CLIP_COLUMNS, SIDE_COLUMNS = ("utterance", "file"), ("set", "split", "part", "partition", "subset", "side", "role")


def read_emobox(folder: Path) -> list[Published]:
    """The folds of each corpus under the folder."""
    corpora: dict[str, Published] = defaultdict(dict)
    names = {file: name for file in sorted(folder.rglob("*.jsonl")) if (name := EMOBOX.fullmatch(file.name))}
    for file, name in sorted(names.items(), key=lambda item: int(item[1]["fold"])):
        side = corpora[name["corpus"]].setdefault(name["fold"], ([], []))[SIDES[name["side"]]]
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            try:
                side += [str(json.loads(line)["wav"])] if line.strip() else []
            except (ValueError, KeyError, TypeError):
                raise serbench.InputError(f"{file}, line {number}: expected a JSON object with `wav`") from None
    if not corpora:
        raise serbench.InputError(f"{folder} has no file named as EmoBox's are, such as emodb_test_fold_1.jsonl")
    return list(corpora.values())


def read_fold_table(path: Path) -> Published:
    """With a `set` column, a row puts a clip on one side of a fold. Without, it names the fold that tests the clip."""
    rows = serbench.read_table(path, [], [*CLIP_COLUMNS, "fold", *SIDE_COLUMNS], any_of=CLIP_COLUMNS)
    clip, side = (
        next((name for name in names if rows and name in rows[0]), None) for names in (CLIP_COLUMNS, SIDE_COLUMNS)
    )
    if clip is None or (side is None and "fold" not in rows[0]):
        raise serbench.InputError(f"{path} needs rows, and a column `fold` or `set`")
    folds: Published = defaultdict(lambda: ([], []))
    for row in rows:
        word = row[side].casefold() if side else "test"
        if word not in SIDES.keys() | UNUSED or not row[clip] or not row.get("fold", "1"):
            raise serbench.InputError(f"{row.where}: needs a clip, a fold, and train, test or dev for its set")
        if word in SIDES:
            folds[row.get("fold", "1")][SIDES[word]].append(row[clip])
    if side is None:
        for train, test in folds.values():
            train += [name for _, others in folds.values() if others is not test for name in others]
    return dict(folds)
