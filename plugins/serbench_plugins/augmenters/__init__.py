"""The built-in augmenters."""

import serbench
from serbench_plugins.augmenters.gain import Gain
from serbench_plugins.augmenters.noise_files import NoiseFiles
from serbench_plugins.augmenters.pitch_shift import PitchShift
from serbench_plugins.augmenters.room import Room
from serbench_plugins.augmenters.room_files import RoomFiles
from serbench_plugins.augmenters.speed import Speed
from serbench_plugins.augmenters.telephone import Telephone
from serbench_plugins.augmenters.white_noise import WhiteNoise


@serbench.hookimpl
def serbench_augmenters() -> dict[str, type[serbench.Augmenter]]:
    return {
        "white_noise": WhiteNoise,
        "noise_files": NoiseFiles,
        "room": Room,
        "room_files": RoomFiles,
        "telephone": Telephone,
        "gain": Gain,
        "speed": Speed,
        "pitch_shift": PitchShift,
    }
