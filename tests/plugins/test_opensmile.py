from typing import get_args

import numpy as np
import pytest

import serbench
from serbench_plugins.features.opensmile import OpenSmile, SetName
from support import tone


@pytest.fixture
def library():
    return pytest.importorskip("opensmile", reason="needs the opensmile extra")


@pytest.mark.filterwarnings("ignore:Feature set")
def test_every_set_is_offered_and_takes_the_shortest_clip(library):
    assert set(get_args(SetName)) == set(library.FeatureSet.__members__)
    for name in get_args(SetName):
        features = OpenSmile(set=name)
        vector = features.extract(tone(seconds=0.025))
        assert np.isfinite(vector).all(), name
        assert len(vector) == len(features.column_names())


def test_samples_beyond_full_scale_do_not_wrap_around(library):
    full = np.abs(tone()) / np.abs(tone()).max()
    np.testing.assert_allclose(OpenSmile().extract(4 * full), OpenSmile().extract(full * 0.9999), rtol=0.05, atol=0.05)


def test_without_the_extra_the_refusal_gives_the_install_command(monkeypatch):
    monkeypatch.setattr("serbench_plugins.features.opensmile.find_spec", lambda name: None)
    with pytest.raises(serbench.InputError, match="pip install"):
        OpenSmile().check()
