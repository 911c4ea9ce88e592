"""Tables of predictions that were made elsewhere."""

import numpy as np
import pandas as pd
import pytest

import serbench
from support import write_table

EMOTIONS = {"W": "anger", "N": "neutral", "T": "sadness"}
NOISY = {"conditions": {"noisy": [{"white_noise": {"snr_db": [0, 10]}}]}}


@pytest.fixture
def table(study):
    """The truth, and a prediction that is wrong for one clip in four."""
    names = sorted(file.stem for file in study.emodb.iterdir())
    truth = pd.Series([EMOTIONS[name[5]] for name in names])
    wrong = truth.map({"anger": "neutral", "neutral": "sadness", "sadness": "anger"})
    return pd.DataFrame({"utterance": names, "emotion": truth, "predicted": truth.where(truth.index % 4 > 0, wrong)})


def imported(study, table, options=None, top=None, **keys):
    table.to_csv(study.data / "theirs.csv", index=False)
    return study.write(
        top, systems=[{"predictions": {"path": "theirs.csv", "name": "theirs"} | (options or {})}], **keys
    )


def scores_of(table, prefix):
    return pd.get_dummies(table["predicted"], dtype=float).add_prefix(prefix)


FORMS = {
    "labels": lambda table: table,
    "paths and spellings": lambda table: pd.DataFrame(
        {
            "File": "C:\\data\\wav\\" + table["utterance"] + ".WAV",
            "Prediction": table["predicted"].replace("anger", "Angry"),
        }
    ),
    "scores": lambda table: table.drop(columns="predicted").join(scores_of(table, "score_")),
    "bare scores": lambda table: table.drop(columns="predicted").join(scores_of(table, "")),
    "a label against its scores": lambda table: table.join(1 - scores_of(table, "prob_")),
    "every row twice, reversed": lambda table: pd.concat([table, table])[::-1],
    "with another corpus": lambda table: pd.concat(
        [table.assign(corpus="EMO-DB"), table.assign(corpus="savee", predicted="fear")]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_unaudited_score_with_a_paired_test(study, table, form):
    results = imported(study, FORMS[form](table)).run()
    rows = results.predictions.query("system == 'theirs'").sort_values("utterance")
    assert rows["predicted"].tolist() == table["predicted"].tolist()
    assert results.scores[["accuracy", "unaudited"]].values.tolist()[1] == [0.75, True]
    assert results.boards[0].ranking["p_leader"].iloc[1] < 0.05


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[2:], "no prediction for 2 tested clips of emodb: 03a00Na, 03a00Ta"),
        (lambda table: table.assign(predicted=table["predicted"][1:]), "1 tested clip of emodb: 03a00Na"),
        (lambda table: table.replace("03a00Ta", "03a99Ta"), "line 3: no clip of the experiment is '03a99Ta'"),
        (lambda table: pd.concat([table, table[:1].assign(predicted="fear")]), "line 38: this clip has another"),
        (lambda table: table.drop(columns="predicted"), "has no column `predicted`"),
        (lambda table: table.assign(predicted=table.index % 3), "Say what its labels stand for"),
        (lambda table: table.replace({"predicted": {"neutral": "nuetral"}}), "If that is neutral"),
        (lambda table: table.assign(score_anger="high"), "line 2: score_anger should be a number"),
        (lambda table: table.assign(test="street"), "no prediction for the test conditions"),
    ],
)
def test_what_cannot_be_scored_fairly_is_refused_by_name(study, table, change, message):
    assert message in str(imported(study, change(table)).refusal())


def test_labels_are_mapped_and_one_outside_the_experiment_counts_as_wrong(study, table):
    ids = table.assign(predicted=table["emotion"].map({"anger": 0, "neutral": 1, "sadness": 2}))
    options = {"labels": {"0": "anger", "1": "boredom", "2": "sadness"}}
    assert imported(study, ids, options, emotions=["anger", "neutral"]).run().scores["uar"].tolist() == [0.5, 0.5]


def test_it_fills_only_the_conditions_that_it_covers_and_is_tested_on_those(study, table):
    both = pd.concat([table.assign(test="clean"), table.assign(test="noisy", snr_db=10)])
    results = imported(study, both, top=NOISY, test=["clean", "noisy"]).run()
    assert results.ok
    assert results.scores.query("unaudited")[["test", "snr_db"]].fillna(-1).values.tolist() == [
        ["clean", -1],
        ["noisy", 10],
    ]
    theirs = results.boards[0].ranking.iloc[1]
    assert (np.isnan(theirs["rank"]), theirs["p_leader"] < 0.05) == (True, True)
    assert (
        "unaudited, partial | 0.750 | not run | not run"
        in (serbench.report(results).folder / "tables/main-emodb-uar_by_condition.md").read_text()
    )
    assert "levels in `snr_db`: 0, 10" in str(
        imported(study, table.assign(test="noisy"), top=NOISY, test=["noisy"]).refusal()
    )


def test_ratings_come_onto_the_corpus_scale_and_the_truth_beside_them_is_not_taken(study, table):
    truth = np.linspace(1, 7, len(table))
    rows = zip("emodb/" + table["utterance"] + ".wav", truth, table["utterance"].str[:2], strict=True)
    corpus = write_table(study.data / "rated.csv", rows, ("file", "arousal", "speaker"))
    corpus["table"]["ranges"] = {"arousal": [1, 7]}
    theirs = pd.DataFrame({"file": table["utterance"], "arousal": truth, "predicted_arousal": (truth - 0.5) / 6})
    keys = {"corpora": [corpus], "target": {"ratings": ["arousal"]}}
    assert imported(study, theirs, {"range": [0, 1]}, **keys).run().scores["mae"][1] == pytest.approx(0.5, abs=1e-5)
    theirs.loc[0, "predicted_arousal"] = None
    assert "gave no arousal" in str(imported(study, theirs.assign(other=1), **keys).refusal())
