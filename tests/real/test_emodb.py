import pytest

import serbench

RBF = {"svm": {"kernel": "rbf", "class_weight": "none"}}


def test_all_of_emodb_loads_and_mfcc_with_svm_reaches_0_60(study, real_data):
    results = study.write(split="leave_one_speaker_out", classifiers=["svm"]).run(data=real_data)
    assert results.record["corpora"]["emodb"]["emotions"] == {
        "anger": 127, "boredom": 81, "disgust": 46, "fear": 69, "happiness": 71, "neutral": 79, "sadness": 62,
    }  # fmt: skip
    assert results.manifest.groupby("sex")["speaker"].nunique().to_dict() == {"female": 5, "male": 5}
    assert results.scores["n"].item() == 535
    assert results.scores["uar"].item() >= 0.60


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eGeMAPSv02", [(RBF, 0.6521), ({"lr": {"multiclass": "multinomial", "class_weight": "none"}}, 0.6737)]),
        ("ComParE_2016", [(RBF, 0.7708)]),
    ],
)
def test_opensmile_scores_match_plain_scikit_learn_and_the_published_figure(study, real_data, name, expected):
    pytest.importorskip("opensmile", reason="needs the opensmile extra")
    classifiers, uars = map(list, zip(*expected, strict=True))
    study.write(split="leave_one_speaker_out", features=[{"opensmile": {"set": name}}], classifiers=classifiers)
    assert serbench.run(study.file, data=real_data).scores["uar"].tolist() == pytest.approx(uars, abs=0.006)
