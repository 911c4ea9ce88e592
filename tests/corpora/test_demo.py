import numpy as np
import pandas as pd

import serbench
from serbench_corpora.demo import Demo


def test_demo_is_repeatable_from_its_seed_and_differs_by_studio(tmp_path):
    def features(cache, **options):
        return serbench.extract({"demo": options}, "mfcc_d_a", cache=tmp_path / cache, jobs=2)

    first = features("one")
    pd.testing.assert_frame_equal(first, features("two"), check_exact=True)
    assert first.attrs["synthetic"]
    assert first.index.str.startswith("synthetic_").all()
    assert not np.allclose(first, features("one", seed=1), atol=1)
    assert features("one", studio="c").index.intersection(first.index).empty


def test_emotions_differ_in_energy_and_rate_for_both_sexes(tmp_path):
    Demo().generate(tmp_path)
    rows = []
    for file in tmp_path.glob("*.wav"):
        labels, samples = Demo().describe(file), serbench.read_audio(file)
        rows.append((labels.sex, labels.emotion, samples.std(), len(samples)))
    means = pd.DataFrame(rows, columns=["sex", "emotion", "level", "length"]).groupby(["sex", "emotion"]).mean()
    for sex in ("female", "male"):
        assert means.loc[sex].idxmax().tolist() == ["anger", "sadness"]
        assert means.loc[sex].idxmin().tolist() == ["sadness", "fear"]
