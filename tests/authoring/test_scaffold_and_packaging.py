import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

import serbench
from serbench.authoring.scaffold import KINDS
from support import REPOSITORY


def build(project, kind, out):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", out],
        cwd=project,
        check=True,
        capture_output=True,
    )
    (built,) = out.iterdir()
    return built


def test_a_scaffold_of_each_kind_installs_passes_its_test_and_runs(study, tmp_path, monkeypatch):
    for kind in KINDS:
        files = serbench.new_plugin(tmp_path / "projects" / f"my-{kind}", kind)
        code = next(file for file in files if file.name.startswith("serbench_")).read_text()
        assert len([line for line in code.splitlines() if line]) < (30 if kind == "corpus" else 15)
        with zipfile.ZipFile(build(files[0].parent, "wheel", tmp_path / kind)) as wheel:
            wheel.extractall(tmp_path / "site")
    monkeypatch.setenv(
        "PYTHONPATH", os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
    )
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "projects"], capture_output=True, text=True, check=False
    )
    assert "6 passed" in tested.stdout, tested.stdout

    (study.data / "my_corpus").mkdir()
    for file in study.emodb.iterdir():
        file.rename(study.data / "my_corpus" / f"{file.stem[:2]}_{file.stem[5]}_{file.stem[3:5]}.wav")
    lists = {"corpora": ["my_corpus"], "features": ["my_features"], "classifiers": ["my_classifier"]}
    lists |= {"systems": ["my_system"], "relabel": {"W": "anger"}}
    study.write({"conditions": {"hum": ["my_augmenter"]}}, split="my_split", test=["hum"], **lists)
    subprocess.run([sys.executable, "-m", "serbench", "run", study.file, "--out", "out"], check=True)
    assert serbench.Results("out").scores["uar"].gt([0.6, 0.3]).all()


@pytest.mark.parametrize(
    ("name", "message"), [("svm", "taken"), ("3d", "start with a letter"), ("data", "new or empty")]
)
def test_a_scaffold_needs_a_free_name_and_folder(study, name, message):
    with pytest.raises(serbench.InputError, match=message):
        serbench.new_plugin(name)


def test_the_wheel_from_the_sdist_holds_only_serbench_packages_with_all_their_files(tmp_path):
    with tarfile.open(build(REPOSITORY, "sdist", tmp_path / "sdist")) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    names = zipfile.ZipFile(build(next((tmp_path / "source").iterdir()), "wheel", tmp_path / "wheel")).namelist()
    tops = {name.partition("/")[0] for name in names if ".dist-info" not in name}
    assert tops == {"serbench", "serbench_plugins", "serbench_corpora"}
    own = (path for path in (REPOSITORY / "serbench").rglob("*.*") if "__pycache__" not in path.parts)
    assert {path.relative_to(REPOSITORY).as_posix() for path in own} <= set(names)
