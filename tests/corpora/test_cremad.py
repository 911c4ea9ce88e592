import numpy as np
import pytest

from support import tone, write_audio

NAMES = [
    "1001_DFA_ANG_XX",
    "1001_IEO_SAD_HI",
    "1002_DFA_ANG_XX",
    "1002_DFA_SAD_XX",
    "1040_ITH_SAD_X",
    "1040_ITH_ANG_XX",
]


@pytest.fixture
def cremad(study):
    for number, name in enumerate(NAMES):
        write_audio(study.data / "cremad" / "AudioWAV" / f"{name}.wav", tone(seed=number))
    write_audio(study.data / "cremad" / "AudioWAV" / "1076_MTI_SAD_XX.wav", np.zeros(8000))
    return study.write(corpora=["cremad"])


def test_sex_and_age_need_no_demographics_file_and_known_defects_are_handled(cremad):
    results = cremad.run()
    people = results.manifest[["speaker", "sex", "age"]].drop_duplicates().values.tolist()
    assert people == [["1001", "male", 51], ["1002", "female", 21], ["1040", "male", 42]]
    assert "1040_ITH_SAD_XX" in set(results.manifest["utterance"])
    assert [entry["item"] for entry in results.record["left_out"]] == ["1076_MTI_SAD_XX"]


def test_a_demographics_file_is_read_if_there_is_one(cremad):
    (cremad.data / "cremad" / "VideoDemographics.csv").write_text("ActorID;Age;Sex\n1001;33;Female\n")
    assert cremad.run().manifest.loc[0, ["sex", "age"]].tolist() == ["female", 33]


def test_voice_labels_come_from_the_vote_and_ties_are_listed(cremad):
    cremad.write(corpora=[{"cremad": {"labels": "voice"}}])
    assert "summaryTable.csv" in str(cremad.refusal())
    rows = [f'"{name}","{vote}"' for name, vote in zip(NAMES, ["N", "F", "N", "F", "F", "A:N"], strict=True)]
    (cremad.data / "cremad" / "summaryTable.csv").write_text("\n".join(['"FileName","VoiceVote"', *rows]))
    results = cremad.run()
    assert results.manifest["emotion"].tolist() == ["neutral", "fear", "neutral", "fear", "", "fear"]
    assert {"corpus": "cremad(labels=voice)", "item": NAMES[-1], "reason": "has a tied voice vote"} in results.record[
        "left_out"
    ]


def test_votes_and_rated_intensity_are_those_by_ear(cremad):
    rows = [
        f'"{modality}0000{number}",{modality},0,{number},0,2,0,"{name}",{10 * modality + number}.5'
        for modality in (3, 1, 2)
        for number, name in enumerate(NAMES)
    ]
    table = cremad.data / "cremad" / "tabulatedVotes.csv"
    table.write_text("\n".join(['"","A","D","F","H","N","S","fileName","meanEmoResp"', *rows]))
    first = cremad.run().manifest.iloc[0]
    assert first[["votes_anger", "votes_neutral", "rated_intensity"]].tolist() == [1, 2, 10.5]
    table.write_text("\n".join(line.partition(",")[2] for line in table.read_text().splitlines()))
    assert "should number the row" in str(cremad.refusal())
