"""The built-in augmenters."""

import serbench
from serbench_plugins.augmenters.white_noise import WhiteNoise


@serbench.hookimpl
def serbench_augmenters() -> dict[str, type[serbench.Augmenter]]:
    return {
        "white_noise": WhiteNoise,
    }
