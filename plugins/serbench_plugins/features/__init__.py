"""The built-in feature sets."""

import serbench
from serbench_plugins.features.ec2010 import Ec2010
from serbench_plugins.features.mfcc_d_a import MfccDA
from serbench_plugins.features.mfcc_pitch import MfccPitch
from serbench_plugins.features.opensmile import OpenSmile
from serbench_plugins.features.pretrained import Pretrained
from serbench_plugins.features.tutorial import Librosa


@serbench.hookimpl
def serbench_feature_sets() -> dict[str, type[serbench.FeatureSet]]:
    return {
        "mfcc_d_a": MfccDA,
        "opensmile": OpenSmile,
        "mfcc_pitch": MfccPitch,
        "ec2010": Ec2010,
        "librosa": Librosa,
        "pretrained": Pretrained,
    }
