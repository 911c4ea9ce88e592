"""Every loader, in every layout that people have it in, gives the same manifest. The audio is synthetic."""

import shutil
from dataclasses import dataclass, field

import numpy as np
import pytest

import serbench
from support import open_datasets, tone, write_audio

PAUSE = np.zeros(8000, np.float32)


@dataclass
class Case:
    """`clips` maps each file as shipped to its (utterance, speaker, emotion, sex). `flat` renames for one folder."""

    corpus: str
    clips: dict
    texts: dict = field(default_factory=dict)
    flat: object = staticmethod(lambda path: path.rpartition("/")[2])
    sentences: int = 1


CASES = {
    "emodb": Case("emodb", {
        "wav/03a01Fa.wav": ("03a01Fa", "03", "happiness", "male"),
        "wav/08b10Ad.wav": ("08b10Ad", "08", "fear", "female"),
    }),
    "cremad": Case("cremad", {
        "AudioWAV/1001_DFA_ANG_XX.wav": ("1001_DFA_ANG_XX", "1001", "anger", "male"),
        "AudioWAV/1040_ITH_SAD_X.wav": ("1040_ITH_SAD_XX", "1040", "sadness", "male"),
        "AudioWAV/1091_IEO_NEU_HI.wav": ("1091_IEO_NEU_HI", "1091", "neutral", "female"),
    }),
    "savee": Case("savee", {
        "AudioData/DC/sa01.wav": ("DC_sa01", "DC", "sadness", "male"),
        "AudioData/JE/sa01.wav": ("JE_sa01", "JE", "sadness", "male"),
        "AudioData/KL/a15.wav": ("KL_a15", "KL", "anger", "male"),
        "AudioData/KL/su02.wav": ("KL_su02", "KL", "surprise", "male"),
    }, flat=lambda path: path.removeprefix("AudioData/").replace("/", "_")),
    "ravdess": Case("ravdess", {
        "Actor_07/03-01-03-01-02-01-07.wav": ("03-01-03-01-02-01-07", "07", "happiness", "male"),
        "Actor_24/03-01-02-02-01-02-24.wav": ("03-01-02-02-01-02-24", "24", "calm", "female"),
    }),
    "tess": Case("tess", {
        "OAF_neutral/OA_bite_neutral.wav": ("OAF_bite_neutral", "OAF", "neutral", "female"),
        "YAF_angry/YAF_back_angry.wav": ("YAF_back_angry", "YAF", "anger", "female"),
        "YAF_pleasant_surprised/YAF_back_ps.wav": ("YAF_back_ps", "YAF", "surprise", "female"),
    }),
    "iemocap": Case("iemocap", {
        "Session1/sentences/wav/Ses01F_impro01/Ses01F_impro01_F000.wav":
            ("Ses01F_impro01_F000", "Ses01F", "excitement", "female"),
        "Session1/sentences/wav/Ses01F_script01_2/Ses01F_script01_2_M008.wav":
            ("Ses01F_script01_2_M008", "Ses01M", "frustration", "male"),
    }, texts={
        "Session1/dialog/EmoEvaluation/Ses01F_impro01.txt":
            "% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]\r\n\r\n"
            "[6.2901 - 8.2357]\tSes01F_impro01_F000\texc\t[2.5000, 2.5000, 2.5000]\r\nC-E2:\tNeutral;\t()\r\n",
        "Session1/dialog/EmoEvaluation/Ses01F_script01_2.txt":
            "[1.0000 - 2.0000]\tSes01F_script01_2_M008\tfru\t[2.0000, 3.5000, 3.0000]\n",
    }),
    "iitkgp-telugu": Case("iitkgp", {
        "Speaker (1)/Season (2)/Angerl.wav": ("1_2_anger", "1", "anger", "female"),
        "Speaker (10)/Season (1)/Compasssion_all.wav": ("10_1_compassion", "10", "compassion", "male"),
    }, flat=lambda path: path.replace("/", "_"), sentences=15),
    "iitkgp-hindi": Case("iitkgp", {
        "1/session1/sarcastic/1.1.sarcastic-01.wav": ("1.1.sarcastic-01", "1", "sarcasm", ""),
        "2/session3/sadness/2.3.sad-15.wav": ("2.3.sad-15", "2", "sadness", ""),
    }),
    "woogles-folders": Case("woogles", {
        "ann/afraid/1.wav": ("ann/fear/1", "ann", "fear", ""),
        "bob/Happy/1.wav": ("bob/happiness/1", "bob", "happiness", ""),
    }, flat=lambda path: "{1}/{0}/{2}".format(*path.split("/"))),
    "spanish-folders": Case("spanish", {
        "m1/Alegría/1.wav": ("m1/happiness/1", "m1", "happiness", ""),
        "m1/enfado/1.wav": ("m1/anger/1", "m1", "anger", ""),
    }, flat=lambda path: "{1}/{0}/{2}".format(*path.split("/"))),
}  # fmt: skip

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
    assert [entry for entry in notices.left_out if entry.corpus in LAYOUTS] == []
    about = members[0].about
    assert all([about.language, about.licence, about.citation, about.how_to_get])
    assert (
        about.clips is None or f"shipped: found {len(shipped)} clips; the corpus has {about.clips:,}." in notices.notes
    )


def test_the_contract_covers_every_loader_of_a_public_corpus():
    loaders = set(serbench.list_components().query("kind == 'corpus'")["name"])
    assert loaders - {case.corpus for case in CASES.values()} == {"demo", "integrated", "table", "folders", "kaldi"}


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
