"""Synthetic corpora of any size, as `folders` reads them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from joblib import Parallel, delayed

from serbench import RATE
from serbench_corpora.demo.studios import STUDIOS
from serbench_corpora.demo.voice import STYLES, Voice, speak

PATTERN = "{sex}/{speaker}/{emotion}/*"


def corpus(data: Path, clips: int, speakers: int | None = None) -> dict[str, Any]:
    """Write it unless it is there, and return it as a benchmark file names it. A clip lasts about 2.7 s."""
    folder, speakers = data / f"synthetic{clips}", speakers or (10 if clips >= 100 else 6)
    if not folder.exists():
        Parallel(-1)(delayed(_speaker)(folder, number, range(number, clips, speakers)) for number in range(speakers))
    return {"folders": {"name": folder.name, "pattern": PATTERN}}


def sounds(data: Path) -> None:
    """`noise` and `rooms`."""
    for number in range(20):
        hiss = 0.1 * np.random.default_rng(number).standard_normal(20 * RATE)
        for name, samples in {"noise": hiss, "rooms": hiss[:RATE] * np.exp(-np.arange(RATE) / 1500)}.items():
            (data / name).mkdir(parents=True, exist_ok=True)
            soundfile.write(data / name / f"{number}.flac", samples, RATE)


def as_m4a(files: Iterable[str]) -> list[str]:
    """Copies, in a folder beside their corpus."""
    copies: list[str] = Parallel(-1)(delayed(_m4a)(Path(file)) for file in files)
    return copies


def _m4a(file: Path) -> str:
    import av

    copy = file.parents[3].with_suffix(".m4a") / file.with_suffix(".m4a").name
    copy.parent.mkdir(exist_ok=True)
    frame = av.AudioFrame.from_ndarray(soundfile.read(file, dtype="float32")[0][None], "flt", "mono")
    frame.sample_rate = RATE
    with av.open(str(copy), "w") as container:
        stream: Any = container.add_stream("aac", RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode()])
    return str(copy)


def _speaker(folder: Path, number: int, clips: range) -> None:
    rng = np.random.default_rng([1, number])
    voice, habits = Voice.draw(rng, number % 2 == 0), [style.varied(rng, 1.5) for style in STYLES.values()]
    for take, clip in enumerate(clips):
        style = habits[take % len(habits)].varied(rng, 2)
        path = folder / "fm"[number % 2] / f"s{number}" / list(STYLES)[take % len(habits)] / f"{clip}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, STUDIOS["a"].record(np.tile(speak(voice, style, rng), 2), rng), RATE)
