"""Sex and age as people write them."""

SEXES = dict.fromkeys(["f", "female", "w", "woman", "women"], "female") | dict.fromkeys(
    ["m", "male", "man", "men"], "male"
)
UNKNOWN = {"", "?", "-", "na", "n/a", "unknown"}


def sex_of(text: str) -> str | None:
    word = text.casefold().rstrip(".")
    return None if word in UNKNOWN else SEXES.get(word, word)


def age_of(text: str) -> int | None:
    years = text.replace(",", ".").partition(".")[0]
    return int(years) if years.isdecimal() else None
