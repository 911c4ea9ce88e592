import shutil

import numpy as np
import pytest

import serbench
from support import tone, write_audio


@pytest.mark.parametrize(
    ("name", "rate", "subtype", "channels"),
    [
        ("a.wav", 8000, "PCM_U8", 1),
        ("a.wav", 44100, "PCM_24", 2),
        ("a.wav", 96000, "DOUBLE", 6),
        ("a.wav", 8000, "ULAW", 1),
        ("a.flac", 24414, "PCM_16", 2),
        ("a.aiff", 22050, "PCM_32", 1),
        ("a.ogg", 48000, "VORBIS", 2),
        ("a.mp3", 44100, "MPEG_LAYER_III", 1),
    ],
)
def test_any_format_is_read_as_mono_float32_at_16_khz(tmp_path, name, rate, subtype, channels):
    def sine(rate):
        return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)

    samples = serbench.read_audio(write_audio(tmp_path / name, np.tile(sine(rate), (channels, 1)).T, rate, subtype))
    assert (samples.dtype, samples.shape) == (np.float32, (16000,))
    np.testing.assert_allclose(samples[500:-500], sine(16000)[500:-500], atol=0.03)


def test_a_stretch_is_read_by_seconds(tmp_path):
    file = write_audio(tmp_path / "a.wav", tone(seconds=1), subtype="FLOAT")
    np.testing.assert_array_equal(serbench.read_audio(file, 0.25, 0.5), tone(seconds=1)[4000:8000])


@pytest.fixture
def spoiled(study):
    def file(number):
        return study.emodb / f"03a{number}Wa.wav"

    file(10).write_text("words")
    file(11).touch()
    write_audio(file(12), np.zeros(0))
    write_audio(file(13), np.append(tone(), np.nan), subtype="FLOAT")
    write_audio(file(14), np.zeros(8000))
    write_audio(file(15), np.full(44100, 0.1), 44100)
    write_audio(file(16), tone(seconds=0.02))
    file(17).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\n")
    file(18).symlink_to("gone.wav")
    write_audio(file(19), tone(20, seconds=601, rate=200), 200)
    file(20).write_bytes(file("00").read_bytes()[:3000])
    reasons = [
        "unreadable",
        "empty",
        "empty",
        "not finite",
        "silence",
        "silence",
        "too short",
        "LFS",
        "opened",
        "limit",
        "cut short",
    ]
    return {file(10 + number).name: reason for number, reason in enumerate(reasons)}


def test_every_unusable_recording_is_refused_by_name(study, spoiled):
    refusal = study.write().refusal()
    assert "skip_bad_audio" in refusal.advice
    for problem, (name, reason) in zip(refusal.problems, spoiled.items(), strict=True):
        assert name in problem
        assert reason in problem


def test_skip_bad_audio_leaves_them_out_and_lists_them(study, spoiled):
    done = study.write({"skip_bad_audio": True}).cli("run", study.file, "--out", "out")
    results = serbench.Results(study.folder / "out")
    assert done.returncode == 0
    assert all(name in done.stdout for name in spoiled)
    assert [entry["item"] for entry in results.record["left_out"]] == list(spoiled)
    assert results.scores["n"].item() == 36


def test_repeated_files_and_litter_give_the_same_corpus(study):
    before = study.write().run().record["corpora"]["emodb"]["fingerprint"]
    shutil.copytree(study.emodb, study.data / "copy")
    (study.data / "copy").rename(study.emodb / "again")
    write_audio(study.emodb / "mp3" / "03a00Wa.mp3", tone())
    write_audio(study.emodb / "__MACOSX" / "03a09Wa.wav", tone())
    (study.emodb / "._03a00Wa.wav").write_text("litter")
    (study.emodb / "loop").symlink_to(study.emodb)
    write_audio(study.emodb / "interview.wav", tone())
    record = study.run().record
    assert record["corpora"]["emodb"]["fingerprint"] == before
    assert [entry["item"] for entry in record["left_out"]] == ["interview.wav"]


def test_two_different_recordings_of_one_name_are_refused(study):
    write_audio(study.emodb / "other" / "03a00Wa.wav", tone(555))
    assert "03a00Wa.wav and other/03a00Wa.wav" in str(study.write().refusal())


@pytest.mark.parametrize(("content", "message"), [(None, "there is no"), ("a.txt", "no audio"), ("a.wav", "a.wav")])
def test_an_absent_or_empty_corpus_says_where_it_looked_and_how_to_get_it(study, content, message):
    shutil.rmtree(study.emodb)
    if content:
        study.emodb.mkdir()
        (study.emodb / content).touch()
    refusal = str(study.write().refusal())
    assert all(part in refusal for part in (message, str(study.emodb), "zenodo.org"))


def test_an_absent_optional_corpus_is_skipped_unless_nothing_is_left(study):
    absent = {"emodb": {"name": "later", "path": "later", "optional": True}}
    workload = study.write(corpora=["emodb", absent]).plan()
    assert workload.cells == 1
    assert [entry.corpus for entry in workload.notices.left_out] == ["later"]
    assert "nothing to run" in str(study.write(corpora=[absent]).refusal())


def test_a_video_or_a_name_that_is_not_text_is_refused_by_name(study):
    (study.emodb / "03a07Wa.mp4").write_text("video")
    shutil.copy(study.emodb / "03a00Wa.wav", bytes(study.emodb) + b"/caf\xe9.wav")
    first, second = study.write().refusal().problems
    assert ("not UTF-8" in first, "03a07Wa.mp4 is unreadable" in second) == (True, True)
