import numpy as np

import serbench
from serbench_plugins.features.ec2010.names import column_names


class Ec2010(serbench.FeatureSet):
    """The 1,582 features of the INTERSPEECH 2010 Paralinguistic Challenge (IS10), with no need of openSMILE."""

    citation = "Schuller et al., The INTERSPEECH 2010 Paralinguistic Challenge, Interspeech 2010"

    def extract(self, samples: np.ndarray) -> np.ndarray:
        from serbench_plugins.features.ec2010.vector import ec2010_vector

        return ec2010_vector(samples)

    def column_names(self) -> list[str]:
        return column_names()
