import contextlib

import pytest
import yaml
from hypothesis import given, strategies as st

import serbench
from serbench.benchmark.lists import joined
from serbench.benchmark.load import load_benchmark
from serbench.benchmark.yaml_document import YamlDocument
from serbench.errors import Problems

SOUND = """\
seed: 0
conditions:
  noisy: [{white_noise: {snr_db: 20}}]
experiments:
  main:
    corpora: [emodb]
    test: [noisy]
    features: [mfcc_d_a]
    classifiers:
      - lr
      - svm:
          kernel: rbf
"""


def load(folder, source):
    file = folder / "study.yaml"
    file.write_bytes(source if isinstance(source, bytes) else source.encode())
    problems = Problems()
    benchmark = load_benchmark(file, None, (), problems)
    problems.refuse_if_any()
    return benchmark


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("seed: 0", "sead: 0", 1, "unknown key 'sead'. Did you mean 'seed'?"),
        ("seed: 0", "seed: 0\nseed: 1", 2, "'seed' is given twice (first on line 1)"),
        ("seed: 0", "seed: soon", 1, "seed should be a whole number, not 'soon'"),
        ("seed: 0", "seed: true", 1, "seed should not be true"),
        ("seed: 0", "seed: -1", 1, "greater than or equal to 0"),
        ("seed: 0", "plugins: [absent.py]", 1, "absent.py does not exist"),
        ("  noisy:", "  clean: [white_noise]\n  noisy:", 3, "'clean' is built in"),
        ("white_noise", "white_nose", 3, "unknown augmenter 'white_nose'. Did you mean 'white_noise'?"),
        ("snr_db: 20", "snr_db:20", 3, "Put a space after the colon"),
        ("snr_db: 20", "snr_db: 20dB", 3, "number of decibels"),
        ("snr_db: 20", "snr_db: {max: 40, stp: 8}", 3, "Did you mean 'step'?"),
        ("snr_db: 20", "snr_db: {max: 40, step: 0}", 3, "step above 0"),
        ("snr_db: 20}}", "snr_db: [1, 2]}}, {white_noise: {snr_db: [3, 4]}}", 3, "at most one ladder"),
        ("[emodb]", "[emodb, emodb]", 6, "'emodb' is listed twice"),
        ("[emodb]", "[]", 6, "empty"),
        ("[emodb]", "[emodb", 7, "broken YAML"),
        ("[noisy]", "[noisey]", 7, "unknown condition 'noisey'. Did you mean 'noisy'?"),
        ("[noisy]", "[[clean, noisy]]", 7, "Only `train` stacks"),
        ("    test", "\ttest", 7, "Use spaces, not tabs"),
        ("    features: [mfcc_d_a]\n", "", 5, "needs features"),
        ("[mfcc_d_a]", "[svm]", 8, "'svm' is a kind of classifier"),
        ("[mfcc_d_a]", "mfcc_d_a, opensmile", 8, "Write a list in brackets"),
        ("- lr", "- {svm: {kernel: rbf, C: 1.0}}", 11, "'svm(kernel=rbf)' is listed twice"),
        ("- lr", "- lr: {C: {grid: []}}", 10, "a grid should be a list"),
        ("- lr", "- lr: {C: {grid: [1, -1]}}", 10, "lr.C should be greater than 0, not -1"),
        ("- lr", "- lr: {C: true}", 10, "lr.C should not be true"),
        ("- lr", "- lr: {C: 0,5}", 10, "without a comma"),
        ("kernel: rbf", "kernal: rbf", 12, "unknown option 'kernal'. Did you mean 'kernel'?"),
        ("kernel: rbf", "kernel: radial", 12, "'linear', 'rbf', 'poly' or 'sigmoid', not 'radial'"),
        ("kernel: rbf", "gamma: wide", 12, "'scale' or 'auto', or be a number"),
        ("          kernel", "        kernel", 11, "indent it under 'svm'"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_a_remedy(tmp_path, old, new, line, message):
    with pytest.raises(serbench.InputError) as raised:
        load(tmp_path, SOUND.replace(old, new))
    assert any(f"line {line}:" in problem and message in problem for problem in raised.value.problems), raised.value


def test_faults_of_the_file_the_corpora_the_audio_and_the_split_come_all_at_once(study):
    (study.emodb / "03a00Wa.wav").write_text("not audio")
    study.write(
        {"sead": 1},
        corpora=["emodb", {"emodb": {"name": "other", "path": "nowhere"}}],
        split={"speaker_folds": {"folds": 9}},
        classifiers=["lrr", {"svm": {"C": "big", "kernal": "rbf"}}],
        emotions=["anger", "sadness"],
    )
    problems = study.refusal().problems
    assert len(problems) == 7
    for word in ("sead", "lrr", "big", "kernal", "nowhere", "03a00Wa.wav", "at least 9 speakers"):
        assert any(word in problem for problem in problems), word


def test_an_emotion_that_no_corpus_has_is_refused(study):
    refusal = str(study.write(emotions=["anger", "neutral", "sadnes"], relabel={"nuetral": "calm"}).refusal())
    assert "Did you mean 'sadness'?" in refusal
    assert "Did you mean 'neutral'?" in refusal


def test_scalars_are_read_as_people_mean_them():
    document = YamlDocument("[03, no, 1e-3, 10, '10', 1.5, true, ~, 2020-01-01, 1:30]", "file", Problems())
    assert document.value == ["03", "no", 0.001, 10, "10", 1.5, True, None, "2020-01-01", "1:30"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_a_windows_editor_reads_the_same(tmp_path, encoding):
    benchmark = load(tmp_path, SOUND.replace("\n", "\r\n").encode(encoding))
    assert [choice.label for choice in benchmark.experiments[0].classifiers] == ["lr", "svm(kernel=rbf)"]


def test_grids_expand_into_named_entries(tmp_path):
    source = """
    conditions:
      wgns: [{white_noise: {snr_db: {max: 40, step: {grid: [8, 20]}}}}]
    experiments:
      first: &shared
        corpora: demo
        train: [wgns, [clean, wgns]]
        test: [wgns(step=8)]
        features: [[mfcc_d_a, {mfcc_d_a: {spectrum: power}}]]
        classifiers: [{svm: {kernel: rbf, C: {grid: [1, 10, 1e-3]}}}]
      second: {<<: *shared, train: clean}
    """
    first, second = load(tmp_path, source).experiments
    assert [joined(stack) for stack in first.train] == [
        "wgns(step=8)",
        "wgns(step=20)",
        "clean+wgns(step=8)",
        "clean+wgns(step=20)",
    ]
    assert first.test[0].snr_db == (8, 16, 24, 32, 40)
    assert joined(first.features[0]) == "mfcc_d_a+mfcc_d_a(spectrum=power)"
    assert [choice.label for choice in second.classifiers] == [
        "svm(kernel=rbf)",
        "svm(C=10, kernel=rbf)",
        "svm(C=0.001, kernel=rbf)",
    ]
    assert [joined(stack) for stack in second.train] == ["clean"]


@given(st.integers(-20, 20), st.integers(0, 60), st.sampled_from([0.1, 0.5, 1, 3, 8]))
def test_a_ladder_is_inclusive_and_evenly_spaced(low, span, step):
    levels = [level.low for level in serbench.SnrDb.of({"min": low, "max": low + span, "step": step}).levels]
    assert levels == pytest.approx([low + rung * step for rung in range(len(levels))])
    assert levels[-1] <= low + span < levels[-1] + step - 1e-6


def test_the_data_folder_is_the_option_then_the_variable_then_the_files(study, monkeypatch, tmp_path):
    study.write()
    monkeypatch.chdir(study.data)
    assert study.plan().cells == 1
    monkeypatch.setenv("SERBENCH_DATA", str(tmp_path / "variable"))
    assert str(tmp_path / "variable" / "emodb") in str(study.refusal())
    assert str(tmp_path / "option" / "emodb") in str(study.refusal(data=tmp_path / "option"))


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "no experiments"),
        ("just words", "should hold `key: value` lines"),
        ("# caf\xe9\nseed: 0".encode("latin-1"), "UTF-8"),
        ("a: " + "[" * 5000, "nests deeper"),
        ("a: &a [*a]", "alias inside itself"),
        (BOMB, "once its aliases are expanded"),
        ("#" * 1_000_001, "limit"),
    ],
    ids=range(7),
)
def test_what_is_no_benchmark_file_is_refused(tmp_path, source, message):
    with pytest.raises(serbench.InputError, match=message):
        load(tmp_path, source)


WORDS = st.sampled_from(["svm", "grid", "C", "white_noise", "snr_db", "max", "step", "uniform", "demo", "path", ""])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 50) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=6,
)


@given(st.sampled_from(["corpora", "relabel", "emotions", "split", "train", "features", "classifiers"]), ANYTHING)
def test_any_value_in_any_place_is_read_or_refused_and_never_a_traceback(tmp_path, key, value):
    benchmark = yaml.safe_load(SOUND)
    benchmark["experiments"]["main"][key] = value
    benchmark["conditions"] |= {"odd": value, "odder": [{"white_noise": {"snr_db": value}}]}
    with contextlib.suppress(serbench.InputError):
        assert load(tmp_path, yaml.safe_dump(benchmark)).experiments[0].name == "main"
