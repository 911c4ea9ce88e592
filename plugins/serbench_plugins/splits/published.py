"""Reading published folds."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

import serbench
from serbench_plugins.clip_index import CLIP_COLUMNS, TIME_COLUMNS, Listed, listed_in
from serbench_plugins.splits.dev import DEV_WORDS, SET_COLUMNS, TRAIN_WORDS

Published = dict[str, tuple[list[Listed], list[Listed], list[Listed]]]
"""By the fold's name: the clips to train on, those to test on, and the dev set."""

EMOBOX = re.compile(r"(?P<corpus>[^.].*)_(?P<side>train|test|valid)_fold_(?P<fold>\d+)\.jsonl")
SIDES = dict.fromkeys(TRAIN_WORDS, 0) | dict.fromkeys(["test", "testing"], 1) | dict.fromkeys(DEV_WORDS, 2)
STRAY_SHARE = 0.1  # of the median fold
MOST_CHECKED_FOLDS = 20  # more folds than this are speakers or sentences, which differ in size


def read_emobox(folder: Path) -> list[Published]:
    """The folds of each corpus under the folder."""
    corpora: dict[str, Published] = defaultdict(dict)
    names = {file: name for file in serbench.find_files(folder, "*.jsonl") if (name := EMOBOX.fullmatch(file.name))}
    for file, name in sorted(names.items(), key=lambda item: int(item[1]["fold"])):
        side = corpora[name["corpus"]].setdefault(name["fold"], ([], [], []))[SIDES[name["side"]]]
        if file.stat().st_size:
            side += [listed_in(row, "wav") for row in serbench.read_table(file, ["wav"], TIME_COLUMNS)]
    if not corpora:
        raise serbench.InputError(f"{folder} has no file named as EmoBox's are, such as emodb_test_fold_1.jsonl")
    return list(corpora.values())


def read_fold_table(path: Path) -> Published:
    """With a `set` column, a row puts a clip on one side of a fold. Without, it names the fold that tests the clip."""
    rows = serbench.read_table(path, [], [*CLIP_COLUMNS, "fold", *SET_COLUMNS, *TIME_COLUMNS], any_of=CLIP_COLUMNS)
    clip, side = (
        next((name for name in names if rows and name in rows[0]), None) for names in (CLIP_COLUMNS, SET_COLUMNS)
    )
    if clip is None or (side is None and "fold" not in rows[0]):
        raise serbench.InputError(f"{path} needs rows, and a column `fold` or `set`")
    if "fold" in rows[0]:
        _refuse_junk_folds(rows, names_tests=side is None)
    folds: Published = defaultdict(lambda: ([], [], []))
    for row in rows:
        word = row[side].casefold() if side else "test"
        if word not in SIDES or not row[clip]:
            raise serbench.InputError(f"{row.where}: needs a clip, and train, test or dev for its set")
        folds[serbench.plain_spelling(row.get("fold", "1"))][SIDES[word]].append(listed_in(row, clip))
    if side is None:
        for train, test, _ in folds.values():
            train += [name for _, others, _ in folds.values() if others is not test for name in others]
    return dict(folds)


def _refuse_junk_folds(rows: list[serbench.Row], names_tests: bool) -> None:
    """Any value would make a fold of its own. `names_tests` says that a row names the fold that tests its clip."""
    folds = [serbench.plain_spelling(row["fold"]) for row in rows]
    sizes = Counter(folds)
    forms = {fold: re.sub(r"\d+", "#", fold) for fold in sizes}
    ((usual_form, _),) = Counter(forms[fold] for fold in folds).most_common(1)
    usual_size = median(sizes.values())
    stray_size = max(STRAY_SHARE * usual_size, 1 if usual_size >= 4 else 0)
    for row, fold in zip(rows, folds, strict=True):
        if serbench.is_missing(row["fold"]):
            fault = "this row has no fold"
        elif names_tests and fold in SIDES:
            raise serbench.InputError(f"{row.where}: '{row['fold']}' is a set, not a fold. Name its column `set`.")
        elif "#" in usual_form and forms[fold] != usual_form:
            fault = f"'{row['fold']}' is not written as the other folds are"
        elif len(sizes) <= MOST_CHECKED_FOLDS and sizes[fold] <= stray_size:
            fault = (
                f"the fold '{row['fold']}' has only {sizes[fold]} of the {len(rows):,} rows, so it looks like a slip"
            )
        else:
            continue
        raise serbench.InputError(f"{row.where}: {fault}. Give the clip's fold, or remove the row to leave it out.")
