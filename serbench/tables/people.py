"""Sex and age as people write them."""

from serbench.spelling import is_missing

SEXES = dict.fromkeys(["f", "female", "w", "woman"], "female") | dict.fromkeys(["m", "male", "man"], "male")


def sex_of(text: str) -> str | None:
    word = text.casefold().rstrip(".")
    return None if is_missing(word) or word == "none" else SEXES.get(word, word)


def age_of(text: str) -> int | None:
    years = text.replace(",", ".").partition(".")[0]
    return int(years) if years.isdecimal() else None
