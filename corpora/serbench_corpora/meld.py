from functools import cached_property
from pathlib import Path

from serbench import (
    About,
    Corpus,
    Labels,
    labels_table,
    plain_spelling,
    stem_of,
)

SETS = ("train", "dev", "test")
COLUMNS = ["Speaker", "Emotion", "Dialogue_ID", "Utterance_ID"]
DEFECTS = dict.fromkeys(["train/dia125_utt3", "dev/dia110_utt7"], "is broken, a known defect of the corpus")


class Meld(Corpus):
    """Multimodal EmotionLines Dataset: scenes of a television series, seven emotions. Its sets share speakers."""

    about = About(
        language="en",
        clips=13708,
        licence="its repository is under GPL-3.0; the scenes are not",
        url="https://github.com/declare-lab/MELD",
        how_to_get="Unpack MELD.Raw from https://github.com/declare-lab/MELD there, with its three *_sent_emo.csv.",
    )

    def describe(self, path: Path) -> Labels | None:
        """Names repeat from set to set, so a clip's set is that of the nearest folder that names one."""
        words = (word for folder in reversed(path.parent.parts) for word in folder.lower().split("_"))
        subset = next((word for word in words if word in SETS), None)
        return self._labels.get(f"{subset}/{stem_of(path)}")

    @cached_property
    def _labels(self) -> dict[str, Labels]:
        labels: dict[str, Labels] = {}
        spellings: dict[str, str] = {}
        for subset in SETS:
            for row in labels_table(self.path, f"{subset}_sent_emo.csv", COLUMNS, is_needed=subset == "train"):
                utterance = f"{subset}/dia{row['Dialogue_ID']}_utt{row['Utterance_ID']}"
                speaker = spellings.setdefault(plain_spelling(row["Speaker"]), row["Speaker"])
                known = Labels(speaker, row["Emotion"], utterance, defect=DEFECTS.get(utterance))
                labels[utterance] = known.but(set=subset, text=row.get("utterance"), sentiment=row.get("sentiment"))
        return labels
