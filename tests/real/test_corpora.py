import pytest

import serbench


@pytest.mark.parametrize(
    ("name", "left_out", "identical"),
    [
        ("cremad", ["1076_MTI_SAD_XX"], ["1006_TIE_HAP_XX", "1006_TIE_NEU_XX"]),
        ("ravdess", [], ["03-01-03-01-02-01-07", "03-01-03-01-02-02-07"]),
    ],
)
def test_inspect_finds_every_file_and_the_known_faults(real_data, name, left_out, identical):
    found = serbench.inspect(name, data=real_data)
    assert found.found == len(serbench.find_audio(real_data / name))
    assert [entry.item for entry in found.notices.left_out] == left_out
    assert identical in found.identical["utterances"].tolist()
    assert set(found.clips["sex"]) == {"female", "male"}


def test_the_three_real_corpora_run_as_one(study, real_data):
    study.write(corpora=[{"integrated": {"of": ["emodb", "cremad", "ravdess"]}}], classifiers=["lr"])
    (board,) = study.run(data=real_data).boards
    assert (board.by_member[["cremad", "emodb", "ravdess"]] > 0.25).all(axis=None)
