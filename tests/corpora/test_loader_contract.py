"""Every loader, in every layout that people have it in, gives the same manifest. The audio is synthetic."""

import shutil

import numpy as np
import pytest

import serbench
from loader_cases import CASES
from support import open_datasets, tone, write_audio

PAUSE = np.zeros(8000, np.float32)
LAYOUTS = {
    "shipped": lambda case, path: [path],
    "deep": lambda case, path: [f"Downloads/archive (1)/{path}"],
    "flat": lambda case, path: [case.flat(path)],
    "flac": lambda case, path: [path.replace(".wav", ".flac")],
    "shouting": lambda case, path: [path.replace(".wav", ".WAV")],
    "twice": lambda case, path: [path, f"again/{path}"],
    "littered": lambda case, path: [path],
}


def lay_out(folder, case, layout):
    for number, path in enumerate(case.clips):
        sentences = [part for take in range(case.sentences) for part in (tone(seed=[number, take]), PAUSE)]
        for copy in LAYOUTS[layout](case, path):
            write_audio(folder / copy, np.round(32767 * np.concatenate(sentences)).astype(np.int16))
    for path in case.strangers if layout == "shipped" else ():
        write_audio(folder / path, tone(seed=99))
    for path, content in case.texts.items():
        for copy in LAYOUTS[layout](case, path):
            (folder / copy).parent.mkdir(parents=True, exist_ok=True)
            (folder / copy).write_text(content)
    for path in [*case.clips, *case.texts] if layout == "littered" else ():
        for litter in ((folder / path).with_name("._" + path.rpartition("/")[2]), folder / "__MACOSX" / path):
            litter.parent.mkdir(parents=True, exist_ok=True)
            litter.write_bytes(b"\0\5\26\7")
        (folder / ".DS_Store").touch()


@pytest.mark.parametrize("name", CASES)
def test_every_layout_gives_the_same_manifest(study, name):
    case = CASES[name]
    for layout in LAYOUTS:
        lay_out(study.data / layout, case, layout)
    union = {"integrated": {"of": [{case.corpus: {"name": layout}} for layout in LAYOUTS]}}
    with open_datasets(study.data) as load:
        members, notices = load(union)
    shipped, *others = (member.clips.drop(columns=["corpus", "file"]) for member in members)
    endings = [f"_{number:02}" for number in range(1, 16)] if case.sentences > 1 else [""]
    expected = [[utterance + ending, *rest] for utterance, *rest in case.clips.values() for ending in endings]
    assert shipped[["utterance", "speaker", "emotion", "sex"]].values.tolist() == sorted(expected)
    assert [layout for layout, clips in zip(list(LAYOUTS)[1:], others, strict=True) if not clips.equals(shipped)] == []
    assert [entry.corpus for entry in notices.left_out if entry.corpus in LAYOUTS] == ["shipped"] * len(case.strangers)
    assert {column: shipped[column][0] for column in case.columns} == case.columns
    about = members[0].about
    assert all([about.language, about.licence, about.citation or about.url, about.remedy])
    assert about.clips is None or f"deep: found {len(shipped)} clips; the corpus has {about.clips:,}." in notices.notes


def test_the_contract_covers_every_loader_of_a_public_corpus():
    loaders = set(serbench.list_components().query("kind == 'corpus'")["name"])
    assert loaders - {case.corpus for case in CASES.values()} == {
        "demo",
        "emobox",
        "integrated",
        "table",
        "folders",
        "kaldi",
    }


def test_song_video_and_strangers_are_reported_not_loaded(study):
    lay_out(study.data / "ravdess", CASES["ravdess"], "shipped")
    strangers = ["01-01-03-01-02-01-07.wav", "03-02-03-01-02-01-07.wav", "notes.wav"]
    for name in strangers:
        write_audio(study.data / "ravdess" / name, tone())
    found = serbench.inspect("ravdess", data=study.data)
    assert (len(found.clips), [entry.item for entry in found.notices.left_out]) == (2, strangers)


def test_iemocap_keeps_turns_with_no_agreement_for_their_ratings_and_votes(study):
    folder = study.data / "iemocap"
    lay_out(folder, CASES["iemocap"], "shipped")
    labels = folder / "Session1/dialog/EmoEvaluation/Ses01F_script01_2.txt"
    raters = "C-E2:\tAnger; Frustration;\t(a; note)\nC-E3:\tAnger;\t()\nC-F1:\tSadness;\t()\nA-E3:\tval 3; act 2;\t()\n"
    turn = next(line for line in labels.read_text().splitlines() if "fru" in line)
    labels.write_text(labels.read_text().replace(turn, f"{turn.replace('fru', 'xxx')}\n{raters}"))
    found = serbench.inspect("iemocap", data=study.data)
    assert found.clips[["emotion", "valence"]].values.tolist() == [["excitement", 2.5], ["", 2]]
    assert found.clips["arousal"].equals(found.clips["activation"])
    assert found.clips.loc[1, ["votes_anger", "votes_frustration"]].tolist() == [2, 1]
    assert "votes_sadness" not in found.clips
    shutil.rmtree(folder / "Session1/dialog")
    with pytest.raises(serbench.InputError, match="EmoEvaluation"):
        serbench.inspect("iemocap", data=study.data)


def test_a_file_of_sentences_is_cut_at_its_pauses_and_not_at_a_breath(study):
    rng = np.random.default_rng(0)
    sentence = np.concatenate([tone(seconds=0.5), np.zeros(4000), tone(seconds=0.4)])
    samples = np.tile(np.concatenate([np.zeros(13600), sentence]), 12)
    write_audio(
        study.data / "iitkgp/Speaker (4)/Season (1)/Happy.wav", samples + 0.002 * rng.standard_normal(len(samples))
    )
    found = serbench.inspect("iitkgp", data=study.data)
    np.testing.assert_allclose(found.clips["start"], 0.85 + 2 * np.arange(12), atol=0.1)
    np.testing.assert_allclose(found.clips["end"], 2 + 2 * np.arange(12), atol=0.1)
    assert any("has 12, not 15" in note for note in found.notices.notes)


def test_git_lfs_pointers_are_named_as_the_cause(study):
    for file in study.emodb.iterdir():
        file.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in study.write().refusal().problems[0]


def test_label_files_behind_a_link_are_found(study):
    lay_out(study.data / "elsewhere", CASES["iemocap"], "shipped")
    (study.data / "iemocap").mkdir()
    for session in (study.data / "elsewhere").iterdir():
        (study.data / "iemocap" / session.name).symlink_to(session)
    assert len(serbench.inspect("iemocap", data=study.data).clips) == len(CASES["iemocap"].clips)
