"""Recordings as phones, browsers, cameras and killed recorders leave them."""

import io
import socket
import struct

import av
import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, strategies as st

import serbench
from serbench.audio.reading import decode
from support import sentence, tone, write_audio, write_table

SPEECH = sentence(0, 0)
LONG = np.concatenate([sentence(1, take) for take in range(9)])
KINDS = {  # container, codec, rate, layout
    "m4a": ("ipod", "aac", 44100, "mono"),
    "aac": ("adts", "aac", 22050, "stereo"),
    "mp4": ("mp4", "aac", 48000, "5.1"),
    "mov": ("mov", "aac", 48000, "7.1"),
    "webm": ("webm", "libopus", 48000, "mono"),
    "mkv": ("matroska", "aac", 44100, "stereo"),
    "avi": ("avi", "libmp3lame", 44100, "mono"),
    "wma": ("asf", "wmav2", 44100, "stereo"),
    "opus": ("ogg", "libopus", 48000, "mono"),
    "mp3": ("mp3", "libmp3lame", 44100, "mono"),
    "flac": ("flac", "flac", 16000, "mono"),
}


class Pipe(io.BytesIO):
    """An encoder cannot go back to write its header here."""

    def seekable(self):
        return False


def encode(path, samples, kind, piped=False, tracks=1):
    container, codec, rate, layout = KINDS[kind]
    buffer = Pipe() if piped else io.BytesIO()
    with av.open(buffer, "w", format=container) as output:
        streams = [output.add_stream(codec, rate=rate, layout=layout) for _ in range(tracks)]
        if kind in ("mp4", "mkv", "avi"):
            video = output.add_stream("mpeg4", rate=1, width=16, height=16)
        for stream in streams:
            stream.codec_context.bit_rate = 64000 * av.AudioLayout(layout).nb_channels
        if kind in ("mp4", "mkv", "avi"):
            output.mux([*video.encode(av.VideoFrame(16, 16, "yuv420p")), *video.encode(None)])
        for stream in streams:
            frame = av.AudioFrame.from_ndarray(soxr.resample(samples, 16000, rate)[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = rate, 0
            output.mux([*stream.encode(frame), *stream.encode(None)])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(buffer.getvalue())
    return path


def assert_is_the_speech(samples, level=1.0):
    assert abs(len(samples) - len(SPEECH)) < 0.15 * serbench.RATE
    assert np.correlate(np.pad(samples, 2000), SPEECH[4000:-4000]).max() / np.square(SPEECH[4000:-4000]).sum() == (
        pytest.approx(level, rel=0.33)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_any_format_is_read_whole_whatever_its_name(tmp_path, kind):
    file = encode(tmp_path / "named.wav", SPEECH, kind)
    assert_is_the_speech(samples := serbench.read_audio(file))
    assert serbench.duration(file) == pytest.approx(len(samples) / serbench.RATE, abs=0.03)
    assert serbench.find_audio(file.rename(tmp_path / "take.dat").parent) == [tmp_path / "take.dat"]


@pytest.mark.parametrize("kind", ["mp3", "flac", "webm"])
def test_a_file_from_a_pipe_is_read_whole(tmp_path, kind):
    assert_is_the_speech(serbench.read_audio(encode(tmp_path / f"a.{kind}", SPEECH, kind, piped=True)))


@pytest.mark.parametrize("kind", ["opus", "mp3"])
def test_files_joined_end_to_end_are_read_whole(tmp_path, kind):
    parts = [encode(tmp_path / "part", SPEECH, kind).read_bytes() for _ in range(2)]
    (tmp_path / "joined").write_bytes(b"".join(parts))
    assert len(serbench.read_audio(tmp_path / "joined")) == pytest.approx(2 * len(SPEECH), abs=2000)


def test_a_tag_that_is_not_utf_8_is_no_fault(tmp_path):
    tagged = encode(tmp_path / "tagged.mkv", SPEECH, "mkv")
    content = tagged.read_bytes()
    assert b"Lavf" in content
    whole = serbench.read_audio(tagged)
    tagged.write_bytes(content.replace(b"Lavf", b"Caf\xe9"))
    assert np.array_equal(serbench.read_audio(tagged), whole)


def test_amr_is_read(tmp_path):
    frames = np.random.default_rng(0).integers(0, 256, (50, 32), np.uint8)
    frames[:, 0] = 0x3C  # 12.2 kbit/s, 20 ms each
    (tmp_path / "a.amr").write_bytes(b"#!AMR\n" + frames.tobytes())
    assert len(serbench.read_audio(tmp_path / "a.amr")) == serbench.RATE


def test_an_mp3_whose_rate_varies_and_has_no_header_is_read_whole(tmp_path):
    soundfile.write(tagged := tmp_path / "a.mp3", np.pad(SPEECH, (0, 32000)), 16000, bitrate_mode="VARIABLE")
    with av.open(tagged) as file:
        (tmp_path / "b.mp3").write_bytes(b"".join(map(bytes, file.demux())))
    assert_is_the_speech(serbench.read_audio(tmp_path / "b.mp3")[:-32000])


@pytest.fixture(scope="module")
def long_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    files = {kind: encode(folder / f"a.{kind}", LONG, kind) for kind in KINDS if kind not in ("mov", "mp4")}
    files["piped"] = encode(folder / "piped.mp3", LONG, "mp3", piped=True)
    files["vorbis"] = write_audio(folder / "vorbis.ogg", LONG)
    files["gsm"] = write_audio(folder / "gsm.wav", soxr.resample(LONG, 16000, 8000), 8000, "GSM610")
    return {kind: (file, decode(file)) for kind, file in files.items()}


@pytest.mark.parametrize("kind", ["m4a", "aac", "webm", "mkv", "avi", "wma", "opus", "mp3", "piped", "gsm", "vorbis"])
@given(start=st.floats(0, 11), length=st.floats(0.5, 2))
def test_a_stretch_is_that_part_of_the_whole_and_the_same_each_time(long_files, capfd, kind, start, length):
    file, (whole, rate) = long_files[kind]
    stretch = decode(file, start, start + length).channels
    expected = whole[round(start * rate) : round((start + length) * rate)]
    assert stretch.shape == expected.shape
    assert np.linalg.norm(stretch - expected) <= 0.05 * np.linalg.norm(expected)  # codecs fill some bands with noise
    serbench.read_audio(file, 7, 7.3)
    np.testing.assert_array_equal(decode(file, start, start + length).channels, stretch)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ["m4a", "mp3", "mkv", "flac"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, kind):
    file = encode(tmp_path / "a", SPEECH, kind)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 6 // 10])
    with pytest.raises(serbench.AudioError, match=r"cut short|unreadable"):
        serbench.read_audio(file)


@pytest.mark.parametrize("kind", ["wav", "aiff", "au", "w64", "rf64"])
def test_a_header_that_claims_too_much_or_too_little_never_gives_a_part(tmp_path, kind):
    whole = write_audio(tmp_path / f"whole.{kind}", np.tile(SPEECH, 3)).read_bytes()
    start = write_audio(tmp_path / f"start.{kind}", SPEECH[:8000]).read_bytes()
    (tmp_path / "short").write_bytes(whole[:-4000])
    with pytest.raises(serbench.AudioError, match="cut short"):
        serbench.read_audio(tmp_path / "short")
    (tmp_path / "unfinished").write_bytes(start + whole[len(start) :])
    try:
        assert len(serbench.read_audio(tmp_path / "unfinished")) == 3 * len(SPEECH)
    except serbench.AudioError as error:
        assert "unfinished" in str(error)


@pytest.mark.parametrize("tail", [b"LIST" + struct.pack("<I", 3000) + b"x" * 3000, b"ID3\4" + b"x" * 3000, bytes(3000)])
def test_tags_and_padding_after_the_sound_are_no_fault(tmp_path, tail):
    file = write_audio(tmp_path / "a.wav", SPEECH)
    file.write_bytes(file.read_bytes() + tail)
    assert len(serbench.read_audio(file)) == len(SPEECH)


@pytest.mark.parametrize("gains", [[1, -1], [1.1, -0.9], [0, 0, 1, 0, 0, 0]])
def test_channels_that_cancel_or_are_idle_give_the_speech_at_its_level(tmp_path, gains):
    file = write_audio(tmp_path / "a.wav", np.outer(SPEECH, gains))
    np.testing.assert_allclose(serbench.read_audio(file), SPEECH, atol=1e-4)


def test_floats_at_integer_scale_are_scaled_if_they_are_whole_and_else_refused(tmp_path):
    file = write_audio(tmp_path / "a.wav", np.round(SPEECH * 32768), subtype="FLOAT")
    np.testing.assert_allclose(serbench.read_audio(file), SPEECH, atol=1e-4)
    for scale in (2**15, 2**31):
        with pytest.raises(serbench.AudioError, match="full scale is 1"):
            serbench.read_audio(write_audio(file, SPEECH * scale, subtype="FLOAT"))


def test_a_file_with_two_sound_tracks_or_none_is_refused(tmp_path):
    with pytest.raises(serbench.AudioError, match="2 sound tracks"):
        serbench.read_audio(encode(tmp_path / "a.mkv", SPEECH, "mkv", tracks=2))
    with pytest.raises(serbench.AudioError, match="no sound track"):
        serbench.read_audio(encode(tmp_path / "a.mp4", SPEECH, "mp4", tracks=0))


@pytest.mark.parametrize("name", ["a.wav", "a.m3u8"])
def test_a_playlist_leads_to_no_other_file_or_address(tmp_path, name):
    other = encode(tmp_path / "other.mp3", SPEECH, "mp3")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        playlists = [f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{to}\n#EXT-X-ENDLIST\n" for to in (other, address)]
        for playlist in ("ffconcat version 1.0\nfile other.mp3\n", *playlists):
            (tmp_path / name).write_text(playlist)
            with pytest.raises(serbench.AudioError, match="unreadable"):
                serbench.read_audio(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_no_file_with_sound_goes_unlisted(study):
    encode(study.emodb / "memo", SPEECH, "m4a")
    write_audio(study.emodb / ".old" / "03a00Wa.wav", tone())
    (study.emodb / "notes").write_text("words", "utf-16")
    left_out = serbench.inspect("emodb", data=study.data).notices.left_out
    assert [entry.item for entry in left_out] == ["memo", ".old/03a00Wa.wav"]


@pytest.mark.parametrize("names", [("0", "1"), ("Left", "R")])
def test_a_channel_column_picks_the_channel(study, names):
    talkers = [tone(150), tone(300, seed=1)]
    write_audio(study.data / "call.wav", np.column_stack(talkers), subtype="FLOAT")
    alone = [[write_audio(study.data / f"{n}.wav", talkers[n], subtype="FLOAT"), "anger", n] for n in range(2)]
    header = ["file", "emotion", "speaker", "channel"]
    call = write_table(study.data / "call.csv", [["call.wav", "anger", n, names[n]] for n in range(2)], header)
    ours, expected = (serbench.extract(own, "mfcc_d_a") for own in (call, write_table(study.data / "alone.csv", alone)))
    assert list(ours.index) == ["call.wav#0", "call.wav#1"]
    np.testing.assert_array_equal(ours, expected)
    call = write_table(study.data / "call.csv", [["call.wav", "anger", 1, 2]], header)
    assert "count from 0" in str(study.write(corpora=[call]).refusal())


def test_skip_bad_audio_covers_a_clip_that_one_feature_set_rejects(study):
    write_audio(study.emodb / "08a01Na.wav", tone(seconds=0.1))
    study.plugin("""
        class Choosy(serbench.FeatureSet):
            least: int = 2000

            def extract(self, samples):
                return [samples[self.least]]

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"choosy": Choosy}
    """)
    assert not study.write(features=["choosy", "mfcc_d_a"]).run().ok
    study.write({"skip_bad_audio": True}, features=["choosy", "mfcc_d_a"])
    for results in (study.run(), study.run()):
        assert results.scores["n"].tolist() == [35, 35]
        assert [(entry.item, "IndexError" in entry.reason) for entry in results.notices.left_out] == [("08a01Na", True)]
    about = serbench.train(results.folder, out="model", features="choosy")
    assert (about["clips"], about["uar_in_run"] is None) == (35, False)
    lenient = {"plugins": ["mine.py"], "skip_bad_audio": True}
    assert (
        len(serbench.predict("model", study.emodb, **lenient))
        == len(serbench.extract("emodb", "choosy", **lenient))
        == 35
    )
    broken = study.write({"skip_bad_audio": True}, features=[{"choosy": {"least": 9999}}, "mfcc_d_a"]).run()
    assert broken.scores["status"].tolist() == ["failed", "ok"]
