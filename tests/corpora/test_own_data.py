"""`table` and `folders`."""

import csv
import io
import shutil

import pytest
from hypothesis import given, strategies as st

import serbench
from support import open_datasets, tone, write_audio

CLEAN = """\
file,emotion,speaker,sex,start,end,site
audio/one.wav,anger,03,female,,,NA
audio/long.wav,sadness,3,male,0,0.5,Köln
audio/long.wav,tense,José,male,0.5,1.25,"a, b"
"""
EXPECTED = [
    ["audio/long.wav@0-0.5", "3", "sadness", "male", 0.5, "Köln"],
    ["audio/long.wav@0.5-1.25", "José", "tense", "male", 0.75, "a, b"],
    ["audio/one.wav", "03", "anger", "female", 0.3, "NA"],
]


def delimited(delimiter, **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, **options).writerows(csv.reader(io.StringIO(CLEAN)))
    return buffer.getvalue()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    write_audio(folder / "audio" / "one.wav", tone())
    write_audio(folder / "audio" / "long.wav", tone(seconds=2, seed=1))
    return folder


@pytest.fixture
def read(data, monkeypatch):
    monkeypatch.setenv("SERBENCH_CACHE", str(data / "cache"))

    def read(content, corpus="table", **options):
        (data / "calls.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        with open_datasets(data) as load:
            (manifest,), _ = load({corpus: {"path": "calls.csv", **options}})
        return manifest.clips[["utterance", "speaker", "emotion", "sex", "seconds", "site"]].values.tolist()

    return read


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "unicode text": delimited("\t").encode("utf-16"),
    "semicolons": "sep=;\n" + delimited(";").replace("0.5", "0,5").replace("1.25", "1,25"),
    "quoted": delimited(",", quoting=csv.QUOTE_ALL),
    "headers": CLEAN.replace("file,emotion,speaker,sex", " File ,EMOTION, Speaker,Sex\xa0").replace("site", "Site"),
    "labels": CLEAN.replace("anger", " Angry ").replace("sadness", "SAD").replace("female", "F"),
    "title and blanks": "My calls, by file,,\n,,,,,,\n\n" + CLEAN.replace("\n", ",,\n,,,,,,\n\n"),
    "backslashes": CLEAN.replace("audio/", ".\\audio\\"),
    "clock times": CLEAN.replace("1.25", "00:00:01.250"),
    "pasted twice": CLEAN + CLEAN.replace("file,emotion", "File,Emotion"),
    "gender": CLEAN.replace("sex", "Gender"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED[way]) == EXPECTED


@given(st.permutations(range(7)), st.sampled_from(",;\t|"), st.sampled_from(["", " ", "  "]))
def test_the_order_of_columns_and_their_padding_do_not_matter(read, order, delimiter, pad):
    buffer = io.StringIO()
    rows = ([pad + row[column] + pad for column in order] for row in csv.reader(io.StringIO(CLEAN)))
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    assert read(buffer.getvalue()) == EXPECTED


def test_columns_can_be_named_and_paths_can_be_absolute(read, data):
    content = CLEAN.replace("file,emotion,speaker", "Path,Label,Speaker ID").replace("audio/", f"{data}/audio/")
    assert read(content, columns={"file": "path", "emotion": "label", "speaker": "speaker_id"}) == EXPECTED


def test_a_corpus_of_unknown_layout_reads_a_table_with_its_own_words(read):
    assert read(CLEAN.replace("anger", "Ira").replace("sadness", "tristeza"), "spanish") == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("site", "Emotion", "two columns named 'emotion'"),
        ('"a, b"', "a, b", "line 4: more values than columns"),
        ("NA", '"NA', "line 2: a quote"),
        ("audio/one.wav", "", "line 2: this row names no file"),
        ("audio/one.wav", "audio/two.wav", "two.wav cannot be opened"),
        ("audio/", "C:\\calls\\", "Set `root`"),
        (",end,", ",stop,", "{columns: {end: 'stop'}}"),
        ("start,end", "Start (s),End (s)", "has 'start (s)' but no 'start'"),
        ("José,male", "3,female", "speaker 3 is both"),
        ("1.25", "1e999", "is no time"),
        ("1.25", "soon", "line 4: 'soon' is no time"),
        ("1.25", "0.2", "line 4: its end"),
        ("1.25", "1250", "past the end of the file"),
        ("tense,José,male,0.5,1.25", "tense,3,male,0,0.5", "two labels, 'sadness' and 'tense'"),
        (CLEAN, "PK\x03\x04\x00\x00", "Save it as CSV"),
        (CLEAN, "", "no column 'file'"),
    ],
)
def test_a_table_that_cannot_be_read_for_sure_names_the_cause(read, old, new, message):
    with pytest.raises(serbench.InputError) as raised:
        read(CLEAN.replace(old, new))
    assert message in str(raised.value)


def test_a_misspelt_role_in_columns_is_refused(read):
    with pytest.raises(serbench.InputError, match="'speaker'"):
        read(CLEAN, columns={"speeker": "speaker"})


def test_without_speakers_only_a_split_that_shares_them_runs(study):
    rows = "".join(f"emodb/{file.stem}.flac,{file.stem[5]}\n" for file in study.emodb.iterdir())
    (study.data / "calls.csv").write_text(f"file,emotion\n{rows}emodb/03a00Wa.wav,\n")
    corpora = [{"table": {"path": "calls.csv", "name": "calls"}}]
    assert "name no speaker" in str(study.write(corpora=corpora).refusal())
    results = study.write(corpora=corpora, split="holdout").run()
    assert results.scores[["test_corpus", "speakers_shared"]].values.tolist() == [["calls", True]]
    assert "has no emotion" in results.record["left_out"][0]["reason"]


def test_unchanged_audio_is_not_read_again(study, monkeypatch):
    study.write().plan()
    monkeypatch.setattr("support.SharedWorker.submit", lambda *_: pytest.fail("a task was run"))
    assert study.plan().cells == 1


@pytest.mark.parametrize(
    ("pattern", "paths", "expected"),
    [
        ("{speaker}/{emotion}/*", ["x/03/Angry/a.wav", "y/03/Angry/a.wav"], [["03/Angry/a.wav", "03", "anger", ""]]),
        ("{speaker}/{emotion}/*", ["03/sad/a.flac", "03/sad/a.wav"], [["03/sad/a.flac", "03", "sadness", ""]]),
        ("{emotion}\\{sex}-{speaker}_*.wav", ["sad/F-7_a_b.WAV"], [["sad/F-7_a_b.WAV", "7", "sadness", "female"]]),
        ("{speaker}/**/*_{emotion}", ["ann/1/2/take_1_fear.wav"], [["ann/1/2/take_1_fear.wav", "ann", "fear", ""]]),
        ("{emotion}/S{sex}{speaker}_*", ["sad/SF07_1.wav"], [["sad/SF07_1.wav", "07", "sadness", "female"]]),
        ("{speaker:2}{emotion}_*", ["03sad_1.wav"], [["03sad_1.wav", "03", "sadness", ""]]),
        ("{emotion}/", ["calm/a.wav"], [["calm/a.wav", "", "calm", ""]]),
    ],
)
def test_folders_are_read_by_their_pattern(tmp_path, pattern, paths, expected):
    for path in paths:
        write_audio(tmp_path / "folders" / path, (tone() * 30000).astype("int16"))
    clips = serbench.inspect({"folders": {"pattern": pattern}}, data=tmp_path, jobs=1).clips
    assert clips[["utterance", "speaker", "emotion", "sex"]].values.tolist() == expected


def test_sessions_are_never_taken_for_speakers(tmp_path):
    for seed, speaker in enumerate(["ann", "bob"]):
        write_audio(tmp_path / "folders" / speaker / "day1" / "sad" / f"{seed}.wav", tone(seed=seed))
    with pytest.raises(serbench.InputError, match="Write the whole path"):
        serbench.inspect("folders", data=tmp_path)
    clips = serbench.inspect({"folders": {"pattern": "{speaker}/*/{emotion}/*"}}, data=tmp_path).clips
    assert clips[["utterance", "speaker"]].values.tolist() == [
        ["ann/day1/sad/0.wav", "ann"],
        ["bob/day1/sad/1.wav", "bob"],
    ]


def test_overlapping_stretches_of_a_file_stay_on_one_side(study):
    rows = "".join(
        f"emodb/{file.name},{file.stem[5]},{file.stem[:2]},{start},{start + 0.15}\n"
        for file in study.emodb.iterdir()
        for start in (0, 0.05, 0.15)
    )
    (study.data / "windows.csv").write_text(f"file,emotion,speaker,start,end\n{rows}")
    predictions = study.write(corpora=[{"table": {"path": "windows.csv"}}], split="holdout").run().predictions
    assert set(predictions.groupby(["fold", predictions["utterance"].str.partition("@")[0]]).size()) == {3}


@pytest.mark.parametrize("mark", ["#N/A", "unknown", "?"])
def test_a_mark_for_a_missing_speaker_is_no_speaker(read, mark):
    assert read(CLEAN.replace("José", mark))[1][1] == ""


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("{speaker}/*", "needs {emotion}"),
        ("{speaker}{emotion}", "as in {speaker:2}"),
        ("{emotion}_{speaker}", "'{emotion}_{speaker}' fits no path"),
        ("{speaker}/{emotion}/*", "Swap them"),
    ],
)
def test_a_pattern_that_cannot_be_right_is_refused(tmp_path, pattern, message):
    write_audio(tmp_path / "folders" / "anger" / "ann" / "a.wav", tone())
    with pytest.raises(serbench.InputError) as raised:
        serbench.inspect({"folders": {"pattern": pattern}}, data=tmp_path)
    assert message in str(raised.value)


def test_inspect_audits_and_refuses_nothing(study):
    shutil.copy(study.emodb / "03a00Wa.wav", study.emodb / "03a05Na.wav")
    shutil.copy(study.emodb / "08a00Wa.wav", study.emodb / "09a05Wa.wav")
    write_audio(study.emodb / "10a05Ea.wav", (tone(rate=8000) * 9).clip(-1, 1), 8000)
    (study.emodb / "10a06Ea.wav").write_text("words")
    done = study.cli("inspect", "emodb")
    assert done.returncode == 0
    for line in (
        "40 clips found, 37 usable",
        "Speakers: 4 (2 female, 2 male)",
        "8,000 Hz (1), 16,000 Hz (36)",
        "full scale): 1 10a05Ea",
        "03a00Wa = 03a05Na, with conflicting labels",
        "08a00Wa = 09a05Wa, under two speakers",
        "no disgust from 03, 08, 09",
        "10a06Ea.wav is unreadable",
        "03 m 3 0 4 3 10",
    ):
        assert line in " ".join(done.stdout.split())


def test_speakers_numbered_within_each_sex_are_two_people(tmp_path):
    for seed, name in enumerate(["SF1_a", "SM1_a"]):
        write_audio(tmp_path / "folders" / "sad" / f"{name}.wav", tone(seed=seed))
    clips = serbench.inspect({"folders": {"pattern": "{emotion}/S{sex}{speaker}_*"}}, data=tmp_path).clips
    assert clips["speaker"].tolist() == ["F1", "M1"]
