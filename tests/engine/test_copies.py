"""One recording is one, however it is coded; and one person is one, however the id is written."""

import shutil

import numpy as np
import pytest
from hypothesis import given, strategies as st

import serbench
from serbench.corpus.copies import search
from serbench.corpus.copies.matching import are_copies
from serbench.corpus.copies.sketch import Sketch
from serbench.spelling import is_missing, spelt_alike
from support import RECODINGS, recoded, sentence, tone, write_audio, write_emodb, write_table


@pytest.mark.parametrize("way", RECODINGS)
@given(seed=st.integers(0, 5))
def test_a_recoded_copy_is_found_and_another_take_is_not(way, seed):
    takes = [sentence(seed, take) for take in range(3)]
    copy = recoded(takes[1], way)
    index = search.SketchIndex([Sketch.of(samples) for samples in (*takes, copy)])
    assert (1, 3) in index.candidates(np.arange(4), np.arange(4))
    assert [are_copies(take, copy) for take in takes] == [False, True, False]


@given(st.integers(80, 600), st.integers(0, 99))
def test_two_steady_notes_of_one_pitch_are_no_copies(hz, seed):
    assert not are_copies(tone(hz, seed=seed), tone(hz, seed=seed + 1))


def test_the_search_by_cells_finds_what_the_whole_search_does(monkeypatch):
    takes = [sentence(seed, 0) for seed in range(60)]
    sketches = [
        Sketch.from_text(Sketch.of(samples).as_text()) for samples in takes + [recoded(x, "gsm") for x in takes]
    ]
    monkeypatch.setattr(search, "CELL_PRINTS", 10)
    found = search.SketchIndex(sketches).candidates(np.arange(120), np.arange(120))
    assert found >= {(take, take + 60) for take in range(60)}


@pytest.fixture
def talk(study):
    """Rows of a table: four speakers, each with three takes of two emotions."""
    rows = []
    for speaker, name in enumerate(["ann", "bob", "cy", "di"]):
        for take in range(6):
            file = write_audio(study.data / "talk" / f"{name}{take}.wav", sentence(speaker, take))
            rows.append([file, ["anger", "sadness"][take % 2], name])
    return rows


def test_copies_under_two_speakers_are_left_out_and_under_one_stay_together(study, talk):
    for number, way in enumerate(RECODINGS):
        file, emotion, speaker = talk[0 if number < 4 else 7]
        copy = write_audio(study.data / "talk" / f"{way}.wav", recoded(serbench.read_audio(file), way))
        talk.append([copy, emotion, speaker if number < 4 else "eve"])
    corpus = write_table(study.data / "talk.csv", talk)
    identical = serbench.inspect(corpus, data=study.data).identical
    assert sorted(map(len, identical["utterances"])) == [len(RECODINGS) - 3, 5]
    results = study.write(corpora=[corpus], split={"holdout": {"repeats": 20}}).run()
    assert {entry.item for entry in results.notices.left_out} == {
        f"talk/{name}.wav" for name in ["bob1", *list(RECODINGS)[4:]]
    }
    together = results.predictions[results.predictions["utterance"].str.contains("|".join(["ann0", *RECODINGS]))]
    assert set(together.groupby("fold").size()) == {5}


def test_a_corpus_and_its_resampled_copy_never_pass_as_transfer(study, talk):
    copies = [
        [
            write_audio(study.data / "copy" / file.name, recoded(serbench.read_audio(file), "mp3")),
            emotion,
            f"x{speaker}",
        ]
        for file, emotion, speaker in talk
    ]
    corpora = [write_table(study.data / "a.csv", talk), write_table(study.data / "b.csv", copies)]
    assert "share 24 recordings" in str(study.write(corpora=corpora, split="cross_corpus").refusal())
    assert "under two speakers" in str(study.write(corpora=[{"integrated": {"of": corpora}}]).refusal())


def test_two_people_who_talk_at_once_in_one_file_are_no_copies(study):
    write_audio(study.data / "call.wav", sentence(0, 0))
    (study.data / "call.csv").write_text(
        "file,emotion,speaker,start,end\ncall.wav,anger,a,0,1.2\ncall.wav,sad,b,0.1,1.3"
    )
    assert len(serbench.inspect({"table": {"path": "call.csv"}}, data=study.data).clips) == 2


@pytest.mark.parametrize("as_one", [False, True])
def test_one_loader_at_two_paths_or_one_id_in_one_folder_is_one_speaker(study, talk, as_one):
    def refusal(corpora):
        lists = (
            {"corpora": [{"integrated": {"of": corpora}}]} if as_one else {"corpora": corpora, "split": "cross_corpus"}
        )
        return str(study.write(**lists).refusal())

    write_emodb(study.data / "second", seed=1)
    assert "share 4 speakers (such as 03, from one loader" in refusal(["emodb", {"emodb": {"name": "second"}}])
    (study.data / "link").symlink_to(study.data / "talk")
    linked = [[study.data / "link" / file.name, emotion, speaker.upper()] for file, emotion, speaker in talk]
    halves = [write_table(study.data / "a.csv", talk[::3]), write_table(study.data / "b.csv", linked[1::3])]
    assert "share 4 speakers (such as ANN, one id in one folder" in refusal(halves)


@pytest.mark.parametrize("mark", ["NA", "na", "N/A", "n.a.", "<NA>", "NaN", "None", "NULL", "#N/A", "?", "-", "\\N"])
def test_a_mark_for_a_missing_value_is_no_speaker_and_no_emotion(study, mark):
    rows = [[file, file.stem[5], file.stem[:2]] for file in sorted(study.emodb.iterdir())[:3]]
    rows[0][2] = rows[1][1] = mark
    found = serbench.inspect(write_table(study.data / "calls.csv", rows), data=study.data)
    assert found.clips["speaker"].tolist() == ["", "03", "03"]
    assert (found.clips["emotion"] == "").tolist() == [False, True, False]


@pytest.mark.parametrize("name", ["Na", "Nan", "Nat", "none", "0", "Anna", "n", "A"])
def test_names_that_resemble_such_marks_are_kept(name):
    assert not is_missing(name)


def test_one_id_in_two_spellings_is_refused_in_any_loader(study):
    assert spelt_alike(
        ["03", "3", "3.0", "30", "Spk_01", "spk1", "1_11", "11_1", "José", "Jose", "가", "나", "-1", "1"]
    ) == [
        ["03", "3", "3.0"],
        ["Jose", "José"],
        ["Spk_01", "spk1"],
    ]
    for speaker, file in zip(["03", "3"], study.emodb.iterdir(), strict=False):
        (study.data / "folders" / speaker / "sad").mkdir(parents=True)
        shutil.copy(file, study.data / "folders" / speaker / "sad")
    assert "'03' and '3'" in str(study.write(corpora=["folders"]).refusal())


@pytest.mark.parametrize(
    ("junk", "message"),
    [
        ("NA", "no fold"),
        ("", "no fold"),
        ("tbd", "not written as"),
        ("-1", "not written as"),
        ("22", "a slip"),
        ("test", "`set`"),
    ],
)
def test_junk_in_a_fold_column_is_refused_with_its_line(study, junk, message):
    rows = [f"{file.stem},{int(file.stem[:2]) % 3}" for file in sorted(study.emodb.iterdir())]
    table = study.data / "folds.csv"
    study.write(split={"fold_files": {"path": "folds.csv"}})
    table.write_text("\n".join(["utterance,fold", f"{rows[0]}.0", *rows[1:]]))
    assert study.plan().training_sets["folds"].item() == 3
    table.write_text("\n".join(["utterance,fold", rows[0][:-1] + junk, *rows[1:]]))
    assert all(part in str(study.refusal()) for part in ("line 2", message))
