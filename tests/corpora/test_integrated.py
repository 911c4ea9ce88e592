import shutil

import pytest
from sklearn.metrics import recall_score

from support import OTHER_SPEAKERS, work, write_emodb

SECOND = {"emodb": {"name": "second"}}
UNION = {"integrated": {"of": ["emodb", SECOND], "name": "both"}}


def test_members_keep_their_speakers_and_features_and_have_scores_of_their_own(study):
    write_emodb(study.data / "second", OTHER_SPEAKERS, seed=1)
    top = {"conditions": {"loud": [{"white_noise": {"snr_db": -15}}]}}
    study.write(top, corpora=["emodb", SECOND], test=["loud"]).run()
    results = study.write(
        top, corpora=[UNION], test=["loud"], train=["clean"], split="leave_one_speaker_out", classifiers=["lr"]
    ).run()
    assert work(results) == (0, 8)
    assert results.scores[["test_corpus", "n", "speakers_shared"]].values.tolist() == [["both", 72, False]]
    for member, rows in results.predictions.groupby("corpus"):
        expected = recall_score(rows["emotion"], rows["predicted"], average="macro")
        assert results.boards[0].by_member[member].item() == pytest.approx(expected)
    assert len(results.totals[0].speakers) == 8


def test_by_default_it_holds_those_of_the_papers_five_that_are_present(study):
    workload = study.write(corpora=["integrated"]).plan()
    assert workload.training_sets["clips"].item() == 36
    assert [entry.corpus for entry in workload.notices.left_out] == ["savee", "iitkgp", "woogles", "spanish"]
    shutil.rmtree(study.emodb)
    assert "none of its members" in str(study.refusal())


def test_audio_that_two_members_share_is_left_out(study):
    shutil.copy(study.emodb / "03a00Wa.wav", write_emodb(study.data / "second", OTHER_SPEAKERS, seed=1) / "11a00Wa.wav")
    workload = study.write(corpora=[UNION]).plan()
    assert workload.training_sets["clips"].item() == 70
    assert [entry.item for entry in workload.notices.left_out] == ["emodb/03a00Wa", "second/11a00Wa"]


def test_a_named_member_that_is_absent_or_misspelt_is_refused(study):
    assert "savee is absent" in str(study.write(corpora=[{"integrated": {"of": ["emodb", "savee"]}}]).refusal())
    assert "Did you mean 'savee'?" in str(study.write(corpora=[{"integrated": {"of": ["emodb", "save"]}}]).refusal())
