"""The schema accepts what the reader does, and the manual's examples run."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import jsonschema
import pandas as pd
import pytest
import typer
import yaml
from typer.testing import CliRunner

import serbench
from serbench.benchmark import load
from serbench.benchmark.definition import BenchmarkKeys
from serbench.benchmark.experiment import ExperimentKeys
from serbench.cli import app
from serbench.errors import Problems
from support import PITCH_HZ, REPOSITORY, tone, write_audio, write_emodb

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.glob("*.md"))]
FILES = [REPOSITORY / "benchmarks.yaml", REPOSITORY / "serbench/authoring/starter.yaml", *REPOSITORY.glob("recipes/*")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def validator():
    jsonschema.Draft202012Validator.check_schema(schema := serbench.schema())
    return jsonschema.Draft202012Validator(schema)


def test_the_schema_has_the_readers_keys(validator):
    top = validator.schema["properties"]
    assert set(top) == set(BenchmarkKeys.model_fields)
    assert set(top["experiments"]["additionalProperties"]["properties"]) == {*ExperimentKeys.model_fields}


@pytest.mark.parametrize(
    ("classifier", "valid"),
    [
        ("{ir: {first: [lr, {svm: {C: {tune: [1, 2]}}}]}}", True),
        ("{svm: {kernel: {grid: [rbf, linear]}}}", True),
        ("{svm: {kernel: radial}}", False),
        ("{ir: {second: mfcc_d_a}}", False),
        ("{lr: {c: 1}}", False),
        ("sklearn", False),
    ],
)
def test_the_schema_knows_each_components_options(validator, classifier, valid):
    source = f"experiments: {{a: {{corpora: [demo], features: [ec2010], classifiers: [{classifier}]}}}}"
    assert validator.is_valid(yaml.safe_load(source)) == valid


def test_every_shipped_and_documented_benchmark_is_sound(validator, tmp_path):
    sources = [file.read_text("utf-8") for file in FILES] + [block for page in PAGES for block in blocks(page, "yaml")]
    sources = [source for source in sources if "plugins:" not in source]  # the first study runs those
    assert len(sources) > len(FILES)
    for source in sources:
        validator.validate(yaml.safe_load(source))
        (file := tmp_path / "example.yaml").write_text(source, "utf-8")
        load.load_benchmark(file, None, () if "experiments" in source else None, problems := Problems())
        problems.refuse_if_any()


def test_the_first_study_works_as_written(tmp_path):
    """Its recordings are synthetic here, and a synthetic corpus stands in for the download."""
    page, rows = DOCS / "first-study.md", ["file,emotion,speaker"]
    for speaker in ("ann", "bob", "cy", "di"):
        for emotion, hz in zip(["angry", "neutral", "sad"], PITCH_HZ.values(), strict=True):
            for take in range(3):
                rows.append(f"calls/{len(rows)}.wav,{emotion},{speaker}")
                write_audio(tmp_path / "data" / "calls" / f"{len(rows) - 1}.wav", tone(hz + take, seed=len(rows)))
    (tmp_path / "data" / "calls.csv").write_text("\n".join(rows))
    write_emodb(tmp_path / "data" / "emodb")
    shutil.copytree(tmp_path / "data" / "calls", tmp_path / "new_calls")
    for name, source in zip(["baselines.yaml", "study.yaml"], blocks(page, "yaml"), strict=True):
        (tmp_path / name).write_text(source)
    (plugin,) = blocks(page, "python")
    (tmp_path / "my_models.py").write_text(plugin)
    commands = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    assert len(commands) >= 6
    for program, *arguments in commands:
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert (program, done.exit_code) == ("serbench", 0), done.stderr
    assert len((tmp_path / "labels.csv").read_text().splitlines()) == 37
    (table,) = re.findall(r"input\{(.*)\}", blocks(page, "latex")[0])
    assert all(name in (tmp_path / table).read_text("utf-8") for name in ("Ours", "MFCC", "calls", "emodb"))


def test_the_pytorch_page_goes_from_a_module_to_a_saved_model_in_under_30_lines(study):
    pytest.importorskip("torch", reason="needs the pretrained extra")
    page = DOCS / "your-model.md"
    (plugin,) = blocks(page, "python")
    assert len([line for line in plugin.splitlines() if line]) < 30
    (study.folder / "my_net.py").write_text(plugin)
    study.text(blocks(page, "yaml")[1])
    for line in blocks(page, "sh")[0].splitlines():
        done = study.cli(*shlex.split(line)[1:])
        assert (done.returncode, "cannot be kept" in done.stdout) == (0, False), done.stdout + done.stderr
    assert serbench.Results("first").scores["uar"].min() > 0.9
    assert "tensors.safetensors" in zipfile.ZipFile("my_net.model").namelist()
    labels = pd.read_csv("labels.csv")
    assert (labels["predicted"] == labels["file"].str[-6].map({"W": "anger", "N": "neutral", "T": "sadness"})).all()


def test_the_python_page_works_as_written_in_a_script_with_its_own_workers(study):
    (study.folder / "script.py").write_text(blocks(DOCS / "python.md", "python")[0])
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert all(word in done.stdout for word in ("mfcc_d_a + Mine", "Loud", "score_sadness"))


def test_the_manuals_plugins_keep_the_contract(tmp_path):
    for number, source in enumerate(blocks(DOCS / "plugins.md", "python")):
        (file := tmp_path / f"example{number}.py").write_text(source)
        if "hookimpl" in source:
            serbench.assert_contract(*re.findall(r'return \{"(\w+)": [A-Z]', source), plugins=[file])
        else:
            exec(source, {})


def components_page():
    lines = []
    for kind, rows in serbench.list_components().query("name not in ('helpline', 'lda')").groupby("kind", sort=False):
        lines += ["", f"## {HEADINGS[kind]}"]
        for row in rows.itertuples():
            if kind == "corpus" and row.language and not row.options:
                continue  # corpora.md has those
            lines += ["", f"**`{row.name}`**: {row.summary}", *[""] * bool(row.options)]
            lines += [
                f"- `{option}` (`{default}`): {text.replace('*', '`*`')}"
                for option, (default, text) in row.options.items()
            ]
    return "\n".join(lines) + "\n"


HEADINGS = {
    "corpus": "Corpora",
    "augmenter": "Augmenters",
    "feature set": "Feature sets",
    "classifier": "Classifiers",
    "system": "Systems",
    "split": "Splits",
}


def test_the_page_of_components_is_what_the_code_says():
    page = DOCS / "components.md"
    expected = page.read_text("utf-8").partition("\n## ")[0] + components_page()
    if os.environ.get("SERBENCH_WRITE_DOCS"):
        page.write_text(expected, "utf-8")
    assert page.read_text("utf-8") == expected, "run this test with SERBENCH_WRITE_DOCS=1"


def commands(group, path=("serbench",)):
    for name, command in group.commands.items():
        yield from (
            commands(command, (*path, name)) if hasattr(command, "commands") else [(" ".join((*path, name)), command)]
        )


def test_every_command_has_help_an_example_and_its_options_in_the_manual():
    manual = (DOCS / "commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert command.help
        assert command.epilog.startswith(f"Example: {name}")
        assert f"`{name}" in manual
        for parameter in command.params:
            assert parameter.help, (name, parameter.name)
            assert all(option in manual for option in parameter.opts if option.startswith("--"))


def test_the_shell_completes_commands():
    environment = os.environ | {"_SERBENCH_COMPLETE": "complete_bash", "COMP_WORDS": "serbench pl", "COMP_CWORD": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "serbench"], env=environment, capture_output=True, text=True, check=False
    )
    assert done.stdout.split() == ["plan", "plugin"]


def test_the_manuals_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
