import numpy as np
from hypothesis import given, strategies as st

from serbench_plugins.features.banded import BandedMatrix
from serbench_plugins.features.peaks import to_peak
from serbench_plugins.features.spectra import frames
from serbench_plugins.features.spectrogram import power_spectrogram

SHAPES = [(400, 160, 512), (724, 160, 768), (36, 10, 36), (20, 40, 64)]


@given(st.integers(1, 20_000), st.sampled_from(SHAPES), st.sampled_from([0, 0.97]))
def test_the_spectrogram_is_numpys_for_a_clip_of_any_length(length, shape, emphasis):
    rng, (width, hop, size) = np.random.default_rng(length), shape
    samples, window = rng.standard_normal(length, "f4"), rng.random(width, "f4")
    framed = frames(samples, width, hop).astype(float)
    emphasised = framed - emphasis * np.hstack([framed[:, :1], framed[:, :-1]])
    expected = np.abs(np.fft.rfft(emphasised * window, size)) ** 2
    np.testing.assert_allclose(
        power_spectrogram(samples, window, hop, size, emphasis), expected, atol=1e-5 * expected.max()
    )


@given(st.integers(1, 12), st.integers(0, 5))
def test_a_banded_product_is_the_whole_one(block_columns, reach):
    rng = np.random.default_rng(0)
    matrix, rows = np.tril(np.triu(rng.random((30, 11)), -reach), reach), rng.random((4, 30), "f4")
    np.testing.assert_allclose(rows @ BandedMatrix(matrix, block_columns), rows @ matrix, rtol=1e-5)


@given(st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=1))
def test_any_samples_are_scaled_to_their_peak(values):
    samples = np.array(values, np.float32)
    np.testing.assert_array_equal(to_peak(samples), samples / (np.abs(samples).max() or 1))
