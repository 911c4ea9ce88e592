import numpy as np
import pytest
from hypothesis import given, strategies as st

import serbench
from serbench_plugins.augmenters.room import Room
from support import tone, write_audio

DRAW = serbench.Draw(np.random.default_rng(0))


def test_the_default_room_has_mcgoverns_taps_and_length():
    response = Room().response
    taps = {992: 1, 999: 0.297900, 1056: 0.281887, 1062: 0.084043, 1064: 0.279712, 1139: 0.261282, 2088: 0.142520}
    assert (len(response), np.count_nonzero(response), np.flatnonzero(response)[0]) == (20219, 8569, 992)
    np.testing.assert_allclose(response[list(taps)], list(taps.values()), atol=1e-6)
    assert (np.sum(response**2), response.sum()) == pytest.approx((1.458725, 4.339185), abs=1e-5)


@pytest.mark.parametrize(("reflection", "seconds"), [(0.3, 0.279), (0.53, 0.50)])
def test_the_reverberation_time_is_as_documented(reflection, seconds):
    energy = np.cumsum(Room(reflection=reflection).response[::-1].astype(float) ** 2)[::-1]
    decay = 10 * np.log10(energy / energy[0])
    samples = np.flatnonzero((decay <= -5) & (decay > -35))
    assert -60 / np.polyfit(samples / serbench.RATE, decay[samples], 1)[0] == pytest.approx(seconds, abs=0.01)


@given(st.integers(400, 4800))
def test_trim_is_the_aligned_part_of_the_whole_convolution(length):
    samples = tone()[:length]
    whole = np.convolve(samples, Room().response)
    np.testing.assert_allclose(Room(tail="keep").apply(samples, DRAW), whole, atol=1e-5)
    np.testing.assert_allclose(Room().apply(samples, DRAW), whole[992 : 992 + length], atol=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"size": [4, 4, 3]}, "not inside"), ({"source": [19, 18, 1.6]}, "same place"), ({"size": [4, 4]}, "3 items")],
)
def test_an_impossible_room_is_refused(study, options, message):
    assert message in str(study.write({"conditions": {"hall": [{"room": options}]}}, test=["hall"]).refusal())


def test_measured_rooms_are_drawn_per_clip_aligned_and_at_unit_energy(study):
    for name, (delay, echo, level) in {"near": (10, 100, 0.9), "far": (700, 300, 0.01)}.items():
        response = np.zeros(2000)
        response[[delay, delay + echo]] = 0.8 * level, 0.6 * level
        write_audio(study.data / "rooms" / f"{name}.wav", response, subtype="FLOAT")
    conditions = {
        "any": [{"room_files": {"path": "rooms"}}],
        "apart": [{"room_files": {"path": "rooms", "pool": "split"}}],
    }
    study.write({"conditions": conditions})

    def echoes(condition, role):
        found = set()
        for row in serbench.augment(study.file, condition, study.emodb, out=condition + role, role=role).itertuples():
            clean, heard = serbench.read_audio(row.source), serbench.read_audio(row.file)
            (echo,) = (
                lag for lag in (100, 300) if np.allclose(heard[lag:], 0.8 * clean[lag:] + 0.6 * clean[:-lag], atol=1e-4)
            )
            found.add(echo)
        return found

    assert echoes("any", "test") == {100, 300}
    assert sorted([*echoes("apart", "train"), *echoes("apart", "test")]) == [100, 300]
