from itertools import cycle
from pathlib import Path

import pytest

import serbench
from support import RECODINGS, recoded, write_audio, write_table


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


def test_planted_copies_are_found_among_the_three_corpora_and_no_false_pair(study, real_data):
    files = [file for name in ("emodb", "cremad", "ravdess") for file in serbench.find_audio(real_data / name)]
    files = [file for file in files if file.stem != "1076_MTI_SAD_XX"]
    planted = {("1006_TIE_HAP_XX", "1006_TIE_NEU_XX"), ("03-01-03-01-02-01-07", "03-01-03-01-02-02-07")}
    for file, way in zip(files[::18], cycle(RECODINGS)):
        files.append(write_audio(study.data / f"{way} {file.stem}.wav", recoded(serbench.read_audio(file), way)))
        planted.add((file.stem, files[-1].stem))
    corpus = write_table(study.data / "all.csv", [[file, "anger", "ann"] for file in files])
    groups = serbench.inspect(corpus, data=study.data).identical["utterances"]
    assert {frozenset(Path(name).stem for name in group) for group in groups} == set(map(frozenset, planted))
