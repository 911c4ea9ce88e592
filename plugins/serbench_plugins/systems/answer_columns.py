"""Which columns of a table of predictions are its answers. The truth may stand beside them, and is never taken."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import serbench

LABEL_COLUMNS = ("predicted", "prediction", "pred", "predicted_label", "predicted_emotion", "predicted_class", "y_pred")
SCORE = re.compile(r"(?:score|prob|probability|logit|p)[\s_.:-]+(.+)|(.+?)[\s_.:-]+(?:score|prob|probability|logit)")
RATING = re.compile(r"(?:predicted|prediction|pred)[\s_.:-]+(.+)|(.+?)[\s_.:-]+(?:predicted|prediction|pred)")
TRUTH = {"emotion", "label", "truth", "rating", "speaker", "fold", "seed", "cell"}
LEAD = 1e-6  # of the highest score, which float32 can tell


def answers_in(
    path: Path, rows: list[serbench.Row], others: Collection[str], labels: Mapping[str, str]
) -> Iterator[dict[str, float]]:
    """Each row's, which is empty if the row is blank. `others` are the columns that say which clip it is for."""
    renaming = {label.casefold(): name for label, name in labels.items()}

    def meaning(label: str) -> str:
        return serbench.canonical_emotion(renaming.get(label.casefold(), label))

    header = [column for column in rows[0] if column not in {*others, *LABEL_COLUMNS, *TRUTH}]
    for column in [*header, *(["snr_db"] if "snr_db" in rows[0] else [])]:
        for row, value in zip(rows, serbench.with_decimal_points([row[column] for row in rows]), strict=True):
            row[column] = value
    label_column = next((column for column in LABEL_COLUMNS if column in rows[0]), None)
    scores = _named(SCORE, header) or {name: name for name in header if serbench.is_known_emotion(meaning(name))}
    ratings = _named(RATING, header)
    taken = {*scores.values(), *ratings.values(), *ratings}
    ratings |= {column: column for column in header if column not in taken and _holds_numbers(rows, column)}
    if not (label_column or scores or ratings):
        raise serbench.InputError(
            f"{path} has no column `predicted`, nor scores or ratings. If one of its columns has the predictions, give"
            " it that name."
        )
    for row in rows:
        answer: dict[str, float] = {}
        for name, score in _numbers(row, scores).items():
            answer[meaning(name)] = answer.get(meaning(name), 0) + score
        if label_column and not serbench.is_missing(row[label_column]):
            _put_first(answer, meaning(row[label_column]))
        rated = {meaning(name): value for name, value in _numbers(row, ratings).items()}
        if "rating" in rated and row.get("target"):  # serbench's own predictions have a row for each rating
            rated = {row["target"]: rated["rating"]}
        yield rated | answer


def _named(pattern: re.Pattern[str], header: list[str]) -> dict[str, str]:
    """Columns, by the name inside theirs."""
    return {found[1] or found[2]: column for column in header if (found := pattern.fullmatch(column))}


def _holds_numbers(rows: list[serbench.Row], column: str) -> bool:
    """Mostly: a stray word among them is then refused by its line."""
    values = [row[column] for row in rows if not serbench.is_missing(row[column])]
    return sum(bool(re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", value)) for value in values) > 0.9 * len(values)


def _numbers(row: serbench.Row, columns: Mapping[str, str]) -> dict[str, float]:
    given = {name: serbench.number_in(row, column) for name, column in columns.items() if row[column] != "-inf"}
    return {name: number for name, number in given.items() if number is not None}


def _put_first(scores: dict[str, float], label: str) -> None:
    """The table's own label stands, whatever its scores say."""
    rival = max((score for name, score in scores.items() if name != label), default=None)
    if rival is None:
        scores[label] = 1
    elif scores.get(label, rival) <= rival:
        scores[label] = rival + LEAD * max(abs(rival), 1)
