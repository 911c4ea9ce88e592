import json
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from serbench import RATE, About, Corpus, Labels
from serbench_corpora.demo.listeners import RANGES, judged
from serbench_corpora.demo.studios import STUDIOS
from serbench_corpora.demo.voice import STYLES, Voice, speak

SPEAKERS = 8
TAKES = 6
JUDGEMENTS = "synthetic_ratings.json"


class Demo(Corpus):
    """Synthetic source-filter speech, made from a seed: eight voices, five emotions, synthetic ratings and votes."""

    about = About(
        clips=SPEAKERS * len(STYLES) * TAKES,
        licence="MIT",
        how_to_get="It needs no download: it is synthesised on first use.",
        synthetic=True,
        ranges=RANGES,
    )

    studio: Literal["a", "b", "c"] = Field("a", description="a, b or c. Each has its own voices, microphone and room.")
    seed: NonNegativeInt = Field(0, description="Another seed makes other voices.")

    def generate(self, folder: Path) -> None:
        import soundfile

        judgements = {}
        listening = np.random.default_rng([self.seed, ord(self.studio), SPEAKERS])
        for number in range(SPEAKERS):
            rng = np.random.default_rng([self.seed, ord(self.studio), number])
            voice = Voice.draw(rng, female=number % 2 == 0)
            speaker = f"{self.studio}{'fm'[number % 2]}{number // 2 + 1}"
            for emotion, style in STYLES.items():
                habit = style.varied(rng, 0.7)  # each voice has its own way with each emotion
                for take in range(1, TAKES + 1):
                    stem, spoken = f"synthetic_{speaker}_{emotion}_{take}", habit.varied(rng, 1)
                    samples = STUDIOS[self.studio].record(speak(voice, spoken, rng), rng)
                    soundfile.write(folder / f"{stem}.wav", samples, RATE, "PCM_16")
                    judgements[stem] = judged(spoken, listening)
        (folder / JUDGEMENTS).write_text(json.dumps(judgements))

    def population(self, labels: Labels) -> str:
        return str(self.seed)

    def describe(self, path: Path) -> Labels:
        _, speaker, emotion, _ = path.stem.split("_")
        sex = "female" if speaker[1] == "f" else "male"
        return Labels(speaker, emotion, sex=sex, extra=self._judgements[path.stem])

    @cached_property
    def _judgements(self) -> dict[str, dict[str, float]]:
        return json.loads((self.path / JUDGEMENTS).read_bytes())
