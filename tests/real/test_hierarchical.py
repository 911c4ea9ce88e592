import pytest

import serbench


def test_ec2010_matches_opensmile_outside_its_two_faults_and_scores_as_well(study, real_data):
    pytest.importorskip("opensmile", reason="needs the opensmile extra")
    is10 = {"opensmile": {"set": "IS10"}}
    ours, theirs = (serbench.extract("emodb", features, data=real_data) for features in ("ec2010", is10))
    assert list(ours) == list(theirs)
    untouched = ours.columns[~ours.columns.str.contains("loudness|jitter|shimmer")]
    assert len(untouched) == 1426
    assert ((ours - theirs).abs() <= 0.05 * theirs.std())[untouched].to_numpy().mean() >= 0.99
    study.write(
        split="leave_one_speaker_out", features=["ec2010", is10], classifiers=[{"svm": {"class_weight": "balanced"}}]
    )
    native, reference = study.run(data=real_data).scores["uar"]
    assert reference == pytest.approx(0.764, abs=0.006)
    assert native >= reference - 0.02


def test_ir_leads_on_emodb_under_the_papers_split(study, real_data):
    study.write(
        emotions=["anger", "fear", "happiness", "neutral"],
        split={"holdout": {"repeats": 8}},
        classifiers=["gmm", "svm", "ir"],
    )
    gmm, svm, ir = study.run(data=real_data).scores["accuracy"]
    assert ir > max(gmm, svm) >= min(gmm, svm) > 0.72
