from functools import cached_property

from serbench import (
    About,
    Labels,
    NamedCorpus,
    Row,
    age_of,
    by_stem,
    canonical_emotion,
    labels_table,
    number_in,
    stem_of,
)

RATINGS = {"a": "arousal", "v": "valence", "d": "dominance"}
MEN = {4, 5, 6, 15, 18, 19}


class EmoTale(NamedCorpus):
    """EmoTale: eighteen speakers in Danish and English, five emotions, with three raters' ratings and votes."""

    about = About(
        language="da, en",
        clips=800,
        licence="under copyright, with no licence; its makers ask to be cited",
        url="https://github.com/snehadas/EmoTale",
        ranges=dict.fromkeys(RATINGS.values(), (1, 5)),
    )
    pattern = r"(?P<language>DK|EN)_(?P<speaker>\d{3})_(?P<emotion>[ABHNS])_(?P<text>\d)"
    codes = {"a": "anger", "b": "boredom", "h": "happiness", "n": "neutral", "s": "sadness"}

    def amended(self, labels: Labels) -> Labels:
        speaker, row = int(labels.speaker or 0), self._annotations.get(stem_of(str(labels.utterance)))
        language = "da" if labels.extra["language"].upper() == "DK" else "en"
        labels = labels.but(language=language, sex="male" if speaker in MEN else "female", age=self._ages.get(speaker))
        return labels.but(**self._judged(row)) if row else labels

    def _judged(self, row: Row) -> dict[str, float]:
        """The raters' mean ratings, and their votes. Rater 1's columns are a1_A, a1_V, a1_D and a1_cat."""
        judged: dict[str, float] = {f"votes_{emotion}": 0 for emotion in self.codes.values()}
        raters = [column.removesuffix("_cat") for column in row if column.endswith("_cat")]
        for vote in filter(None, (row[f"{rater}_cat"].casefold() for rater in raters)):
            column = f"votes_{self.codes.get(vote) or canonical_emotion(vote)}"
            judged[column] = judged.get(column, 0) + 1
        for letter, rating in RATINGS.items():
            given = (number_in(row, f"{rater}_{letter}") for rater in raters)
            if values := [value for value in given if value is not None]:
                judged[rating] = sum(values) / len(values)
        return judged

    @cached_property
    def _annotations(self) -> dict[str, Row]:
        return by_stem(labels_table(self.path, "annotations.csv", ["file"], is_needed=False), "file")

    @cached_property
    def _ages(self) -> dict[int | None, int | None]:
        rows = labels_table(self.path, "speaker_info.csv", ["speaker", "age"], is_needed=False)
        return {int(row["speaker"]): age_of(row["age"]) for row in rows if row["speaker"].isdecimal()}
