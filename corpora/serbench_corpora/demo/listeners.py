"""Synthetic ratings and votes, from how each clip was synthesised. No person has rated anything."""

import numpy as np

from serbench_corpora.demo.voice import SPREAD, STYLES, Style

LISTENERS = 7
RANGES = dict.fromkeys(["arousal", "valence"], (1, 5))


def judged(style: Style, rng: np.random.Generator) -> dict[str, float]:
    """Each synthetic listener hears the style a little differently, and picks the nearest emotion."""
    heard = [style.varied(rng, 2.5) for _ in range(LISTENERS)]
    distances = np.linalg.norm((np.array(heard)[:, None] - np.array(list(STYLES.values()))) / SPREAD, axis=2)
    votes = np.bincount(distances.argmin(axis=1), minlength=len(STYLES))
    ratings = {
        "arousal": [2.5 + 0.13 * each.pitch + 0.12 * each.energy for each in heard],
        "valence": [3.2 + 1.2 * each.melody - 1.2 * each.jitter - 0.6 * each.effort for each in heard],
    }
    means = {name: round(float(np.clip(np.round(given), *RANGES[name]).mean()), 2) for name, given in ratings.items()}
    return means | {f"votes_{emotion}": int(number) for emotion, number in zip(STYLES, votes, strict=True)}
