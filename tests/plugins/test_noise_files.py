import shutil
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

import serbench
from serbench_plugins.augmenters.noise_files import NoiseFiles
from support import measured_snr_db, tone, work, write_audio

RATE = serbench.RATE


def hiss(seconds, seed=0, rate=RATE):
    return 0.1 * np.random.default_rng(seed).standard_normal(round(seconds * rate))


def noisy(file, clean, snr_db=10, seed=0, **span):
    recording = replace(serbench.Recording(file, "", 0, serbench.duration(file)), **span)
    return NoiseFiles(path=file).apply(clean, serbench.Draw(np.random.default_rng(seed), snr_db, recording))


def drawn(pool, /, role, clips=300, **options):
    seeds = np.random.default_rng(0).integers(2**62, size=clips).tolist()
    batch = serbench.Batch(role, seeds, np.random.default_rng(0), lambda path: pool)
    return NoiseFiles(path="noise", **options).choose(batch)


def pool_of(size, seed=0):
    contents = sorted(np.random.default_rng([seed, number]).bytes(16).hex() for number in range(size))
    return [serbench.Recording(content, content, 0, 5) for content in contents]


@given(
    st.floats(-20, 60), st.sampled_from([0.05, 0.3, 2, 12]), st.sampled_from([8000, 16000, 44100]), st.integers(0, 9)
)
def test_any_recording_is_mixed_at_the_exact_snr_through_the_whole_clip(tmp_path, snr_db, seconds, rate, seed):
    file = write_audio(tmp_path / f"{seconds}-{rate}.wav", hiss(seconds, rate=rate), rate)
    added = noisy(file, tone(), snr_db, seed) - tone()
    assert measured_snr_db(tone(), tone() + added) == pytest.approx(snr_db, abs=0.01)
    assert added.reshape(6, -1).std(axis=1).min() > 0.7 * added.std()


@pytest.mark.parametrize("seconds", [5, 30])
def test_silent_stretches_never_give_a_clean_clip(tmp_path, seconds):
    samples = np.full(seconds * RATE, 0.01)
    samples[2 * RATE : 2 * RATE + 2000] = hiss(0.125)
    samples[-9000] = np.nan
    file = write_audio(tmp_path / "bark.wav", samples, subtype="FLOAT")
    for seed in range(30):
        added = noisy(file, tone(), seed=seed) - tone()
        assert measured_snr_db(tone(), tone() + added) == pytest.approx(10, abs=0.01)
        assert np.count_nonzero(np.abs(np.diff(added)) > 1e-5) > 400


def test_the_offset_is_seeded_and_stays_inside_its_part(tmp_path):
    file = write_audio(tmp_path / "two.wav", np.concatenate([tone(200, 20), tone(3000, 20)]))
    assert np.array_equal(noisy(file, tone(), seed=1), noisy(file, tone(), seed=1))
    assert not np.array_equal(noisy(file, tone(), seed=1), noisy(file, tone(), seed=2))
    for seed in range(20):
        added = noisy(file, tone(), seed=seed, start=20) - tone()
        assert np.abs(np.fft.rfft(added)).argmax() == 900


def test_a_long_recording_is_never_decoded_whole(tmp_path):
    file = write_audio(tmp_path / "long.wav", hiss(700))
    noisy(file, tone())
    tracemalloc.start()
    noisy(file, tone(), seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@given(st.integers(2, 40), st.integers(0, 99))
def test_by_default_training_and_test_share_no_recording_and_use_them_all(size, seed):
    pool = pool_of(size, seed)
    train, test = ({recording.path for recording in drawn(pool, role, 2000)} for role in ("train", "test"))
    assert not train & test
    assert len(train) + len(test) == size
    assert len(train) >= len(test) >= max(size // 5, 1)


def test_a_part_of_a_pool_is_divided_as_the_whole_is():
    pool = pool_of(300)
    assert not {r.path for r in drawn(pool, "train", 5000)} & {r.path for r in drawn(pool[::3], "test")}


def test_a_single_recording_is_divided_in_time(tmp_path):
    pool = [serbench.Recording(write_audio(tmp_path / "one.wav", hiss(9)), "0" * 32, 0, 9)]
    assert {(part.start, part.end) for part in drawn(pool, "train")} == {(0, 6)}
    assert {(part.start, part.end) for part in drawn(pool, "test")} == {(6, 9)}
    write_audio(tmp_path / "one.wav", np.append(hiss(5), np.zeros(4 * RATE)))
    with pytest.raises(serbench.InputError, match="test part"):
        drawn(pool, "test")


def test_the_papers_pool_is_drawn_without_replacement_until_it_runs_out():
    choices = drawn(pool_of(40), "train", clips=100, pool="paper")
    assert len(set(choices[:40])) == len(set(choices[40:80])) == 40
    assert choices == drawn(pool_of(40), "test", clips=100, pool="paper")


@pytest.fixture
def street(study):
    for number in range(8):
        write_audio(study.data / "street" / f"part{number % 2}" / f"{number}.wav", hiss(1, number))
    (study.data / "street" / "README").write_text("words")
    conditions = {"street": [{"noise_files": {"path": "street"}}]}
    return study.write({"conditions": conditions}, train=["street"], test=["street"])


def test_moved_noise_recomputes_nothing_and_changed_noise_does(street, tmp_path):
    assert work(street.run()) == (72, 4)
    assert work(street.run(data=shutil.copytree(street.data, tmp_path / "moved", copy_function=shutil.copy))) == (0, 0)
    for file in (street.data / "street").rglob("*.wav"):
        write_audio(file, serbench.read_audio(file)[::-1])
    assert work(street.run()) == (72, 4)


def test_a_silent_noise_file_is_listed_and_an_unreadable_one_refused(street):
    write_audio(street.data / "street" / "hush.wav", np.zeros(RATE))
    assert [entry.item for entry in street.plan().notices.left_out] == ["hush.wav"]
    (street.data / "street" / "broken.wav").write_text("words")
    assert "broken.wav is unreadable" in str(street.refusal())


def test_an_absent_or_empty_folder_is_refused(street):
    shutil.rmtree(street.data / "street")
    assert "street does not exist" in str(street.refusal())
    (street.data / "street").mkdir()
    assert "holds no audio" in str(street.refusal())


def test_held_out_noise_that_another_condition_trains_on_is_refused(street):
    conditions = {
        "all": [{"noise_files": {"path": "street", "pool": "paper"}}],
        "held": [{"noise_files": {"path": "street"}}],
    }
    assert "'all' hears it" in str(street.write({"conditions": conditions}, train=["all"], test=["held"]).refusal())


def test_an_mp3_of_a_recording_that_is_there_too_is_never_drawn(street):
    street.run()
    for file in list((street.data / "street").rglob("*.wav")):
        write_audio(street.data / "street" / "mp3" / f"{file.stem}.mp3", serbench.read_audio(file))
    assert street.plan().fits_to_run == 0
