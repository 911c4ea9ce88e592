from functools import cached_property
from pathlib import Path

from serbench import (
    About,
    Corpus,
    Labels,
    Row,
    age_of,
    by_stem,
    labels_table,
    sex_of,
    stem_of,
)


class Emozionalmente(Corpus):
    """Emozionalmente: 431 Italian volunteers, seven emotions."""

    about = About(
        language="it",
        clips=6902,
        licence="none stated; ask its makers",
        url="https://zenodo.org/record/6569824",
    )

    def describe(self, path: Path) -> Labels | None:
        if not (row := self._samples.get(stem_of(path))):
            return None
        user = self._users.get(row["actor"], Row())
        sex, age = sex_of(user.get("gender", "")), age_of(user.get("age", ""))
        return Labels(row["actor"], row["emotion_expressed"], sex=sex, age=age).but(text=row.get("sentence"))

    @cached_property
    def _samples(self) -> dict[str, Row]:
        return by_stem(labels_table(self.path, "samples.csv", ["file_name", "actor", "emotion_expressed"]), "file_name")

    @cached_property
    def _users(self) -> dict[str, Row]:
        return {row["username"]: row for row in labels_table(self.path, "users.csv", ["username"], is_needed=False)}
