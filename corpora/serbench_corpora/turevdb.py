from pathlib import Path

from serbench import (
    About,
    Labels,
    NamedCorpus,
)


class TurevDb(NamedCorpus):
    """Turkish Emotion-Voice Database: single words by six speakers, four emotions."""

    about = About(
        language="tr",
        clips=1735,
        licence="CC BY-NC-ND 4.0",
        url="https://github.com/Xeonen/TurEV-DB",
    )
    pattern = r"(?P<speaker>\d{4})_(?P<emotion>kz|hl|sk|mt)_(?P<text>[^/]+)"  # 1157_kz_acik
    codes = {"kz": "anger", "hl": "sadness", "sk": "calm", "mt": "happiness"}

    def describe(self, path: Path) -> Labels | None:
        """That folder has more files of the same names, sorted by what a model took them for."""
        return None if "Model Output for Test Data" in path.parts else super().describe(path)
