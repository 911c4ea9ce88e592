"""Misspelt, numeric, rare and unshared labels."""

import html

import numpy as np
import pandas as pd
import pytest

import serbench
from serbench.components.registry import Environment, Registry
from serbench.reporting.wording import breakdown_notes
from serbench.results.answers import rows_of_cells
from serbench.results.breakdowns import GAP, Breakdowns
from serbench.tasks.categories import Categories
from serbench.tasks.doubts import doubtful_labels
from support import write_table

USUAL = {"anger": 30, "happiness": 30, "neutral": 30, "sadness": 30, "traurig": 30}


@pytest.mark.parametrize(
    ("label", "clips", "meant"),
    [("angrry", 1, "anger"), ("sda", 2, "sadness"), ("neut", 1, "neutral"), ("hapiness", 40, "happiness"),
     ("anger?", 1, "anger"), ("trauirg", 1, "traurig"), ("Nuetral", 5, "neutral")],
)  # fmt: skip
def test_a_misspelt_label_is_named_with_the_nearest(label, clips, meant):
    (doubt,) = doubtful_labels(USUAL | {label: clips})
    assert f"'{label}'" in doubt.message
    assert f"misspelling of '{meant}'" in doubt.message


@pytest.mark.parametrize(
    "labels",
    [
        USUAL | {"unhappy": 2, "fear": 1, "other": 1, "mad": 3, "hot anger": 30, "content": 20, "contempt": 25},
        {"class1": 50, "class2": 3, "class10": 1},
        {"positive": 50, "negative": 4, "low arousal": 3, "high arousal": 40},
        {str(number): 3 for number in range(-3, 9)},
        {"1.0": 5, "2.0": 5},
    ],
)
def test_rare_alike_or_numbered_classes_pass(labels):
    assert doubtful_labels(labels) == []


@pytest.mark.parametrize("labels", [["1,5", "2", "3"], range(47), range(0, 100, 8)])
def test_ratings_are_no_classes(labels):
    (doubt,) = doubtful_labels(dict.fromkeys(map(str, labels), 2))
    assert "ratings" in doubt.message


def test_a_run_refuses_a_typo_until_it_is_kept_or_dropped_and_names_a_class_that_it_never_trains_on(study):
    words = {"W": "anger", "N": "neutral", "T": "sadness"}
    rows = [[file, words[file.stem[5]], file.stem[:2]] for file in sorted(study.emodb.iterdir())]
    rows[2][1] = "angrry"
    corpora = [write_table(study.data / "calls.csv", rows)]
    assert "`relabel: {'angrry': 'anger'}`" in str(study.write(corpora=corpora).refusal())
    assert "angrry" in serbench.inspect(corpora[0], data=study.data).doubtful_labels[0]
    for remedy in ({"relabel": {"angrry": "anger"}}, {"emotions": list(words.values())}):
        assert study.write(corpora=corpora, classifiers=["lr"], **remedy).run().scores["uar"].item() == 1
    study.write(corpora=corpora, emotions=[*words.values(), "angrry"])
    named = "never predicted there: angrry (1 fold)"
    assert named in study.plan().warnings[0]
    assert named in " ".join(study.cli("run", study.file, "--out", "out").stdout.split())
    findings = html.unescape((study.folder / "out" / "report.html").read_text()).partition('id="results"')[0]
    assert named in findings.partition('id="findings"')[2]


@pytest.mark.parametrize("name", ["lr", "svm", "ir"])
def test_a_rare_emotion_counts_as_much_as_a_common_one_by_default(tmp_path, name):
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 0, 1], [600, 20, 300, 300])
    vectors = (rng.standard_normal((len(labels), 3)) + 0.8 * labels[:, None]).astype(np.float32)
    emotions, rows = np.array(["anger", "fear"])[labels], np.arange(620)
    training = serbench.Training(serbench.Features(vectors[:620]), emotions[:620], rows, rows)
    model = Registry(Environment(tmp_path)).configure(serbench.Classifier, name).component.fit(training, 0)
    assert np.mean(model.predict(serbench.Features(vectors[620:])).emotions == emotions[620:]) > 0.62


def breakdown(tmp_path, clips):
    """`clips` are (speaker, sex, emotion, whether it was right)."""
    table = pd.DataFrame(clips, columns=["speaker", "sex", "emotion", "right"]).assign(corpus="c")
    table = table.assign(utterance=table.index.astype(str), predicted=table["emotion"].where(table["right"], "other"))
    table.assign(cell=np.int32(0), fold=np.int32(0)).to_parquet(tmp_path / "predictions.parquet", index=False)
    rows = rows_of_cells(tmp_path / "predictions.parquet", [0])
    found = Breakdowns(Categories(), rows, table.drop(columns="right"), {"lr": [[0]]}).in_full("sex")
    return found.table.set_index("group"), " ".join(breakdown_notes(found))


def test_groups_are_compared_on_the_emotions_that_they_share_and_without_the_unknown(tmp_path):
    """Everyone does equally well, but only the men have the hard emotion."""
    clips = [
        (f"{sex}{number}", sex, emotion, emotion != "fear" and take < 3)
        for sex, emotions in (("female", "abc"), ("male", [*"abc", "fear"]))
        for number in range(4)
        for emotion in emotions
        for take in range(4)
    ]
    table, note = breakdown(
        tmp_path, [*clips, ("x", "", "a", False), ("y", "NA", "a", False), ("z", "other", "a", False)]
    )
    assert table.loc[["female", "male"], ["speakers", "clips", "uar"]].values.tolist() == [[4, 48, 0.75]] * 2
    assert list(table.index) == ["female", "male", GAP]
    assert table["uar_low"][GAP] < table["uar"][GAP] == 0 < table["uar_high"][GAP]
    assert not table["real"][GAP]
    assert all(part in note for part in ("share: a, b, c", "2 clips", "other"))


@pytest.mark.parametrize(("speakers", "verdict"), [(6, "True"), (2, "<NA>")])
def test_a_true_gap_is_called_real_if_there_are_speakers_enough(tmp_path, speakers, verdict):
    clips = [
        (f"{sex}{number}", sex, emotion, take < skill + number % 2)
        for sex, skill in (("female", 8), ("male", 3))
        for number in range(speakers)
        for emotion in "ab"
        for take in range(10)
    ]
    table, _ = breakdown(tmp_path, clips)
    assert (table["uar"][GAP], str(table["real"][GAP])) == (pytest.approx(0.5), verdict)
