"""Official sets, transfer, further training corpora, leaving a value out, seeds and learning curves."""

import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import serbench
from support import OTHER_SPEAKERS, PITCH_HZ, recoded, sentence, tone, work, write_audio, write_table

EMOTIONS = dict(zip(["anger", "neutral", "sadness"], PITCH_HZ.values(), strict=True))
HEADER = ("file", "emotion", "speaker", "set", "text")


def corpus(study, name, sets, emotions=EMOTIONS, more=()):
    """`sets` is by speaker. One that starts with ? is unknown."""
    rows = []
    for speaker, subset in sets.items():
        for emotion, hz in emotions.items():
            for text in range(2):
                file = f"{name}/{len(rows)}.wav"
                write_audio(study.data / file, tone(hz + len(rows) / 10, seed=[len(rows), *name.encode()]))
                rows.append((file, emotion, "" if speaker[0] == "?" else speaker, subset, text))
    return write_table(study.data / f"{name}.csv", [*rows, *more], HEADER)


SETS = {
    "a": "Train",
    "b": "Train",
    "?1": "Train",
    "c": "Development",
    "d": "Test1",
    "e": "Test1",
    "f": "Test2",
    "g": "Test2",
    "?2": "Test2",
}


def test_official_scores_each_test_set_apart_from_one_fit_and_dev_may_join_training(study):
    calls = corpus(study, "calls", SETS)
    results = study.write(corpora=[calls], split="official", classifiers=["lr"]).run()
    columns = ["test_corpus", "n", "train_patterns", "speakers_shared"]
    assert results.scores[columns].values.tolist() == [["calls/test1", 12, 18, False], ["calls/test2", 18, 18, False]]
    assert (work(results)[1], results.scores["score_low"].isna().tolist()) == (1, [True, False])
    assert "12 clips name no speaker" in results.notices.notes[0]
    assert serbench.train(results, out="model")["clips"] == 54
    joined = study.write(corpora=[calls], split={"official": {"dev": "train"}}).run()
    assert joined.scores["train_patterns"].tolist() == [24, 24]


def test_official_marks_a_test_set_with_a_training_speaker_or_with_mostly_unknown_ones(study):
    calls = corpus(study, "calls", {"a": "train", "b": "train", "A": "test1", "c": "test2", "?": "test3"})
    scores = study.write(corpora=[calls], split="official").run().scores
    assert scores["speakers_shared"].tolist() == [True, False, True]


def test_a_copy_in_two_official_sets_stops_the_run_or_is_dropped_from_training(study):
    write_audio(study.data / "one.wav", sentence(0, 0))
    write_audio(study.data / "two.wav", recoded(sentence(0, 0), "mp3"))
    twins = [("one.wav", "anger", "a", "train", 0), ("two.wav", "anger", "a", "test", 0)]
    calls = corpus(study, "calls", {"a": "train", "b": "test"}, more=twins)
    assert "it leaks: one.wav (train) and two.wav (test)" in str(
        study.write(corpora=[calls], split="official").refusal()
    )
    results = study.write(corpora=[calls], split={"official": {"copies": "drop"}}).run()
    assert ([entry.item for entry in results.notices.left_out], results.scores["n"].item()) == (["one.wav"], 7)


def test_official_needs_sets_and_refuses_a_slip_in_one(study):
    assert "no sets of its own" in str(study.write(split="official").refusal())
    calls = corpus(study, "calls", {"a": "train", "b": "trian", "c": "test"})
    assert "'trian' would be tested on" in str(study.write(corpora=[calls], split="official").refusal())


def test_transfer_fits_once_tests_only_its_corpora_and_trains_what_it_scored(study):
    corpora = ["emodb", corpus(study, "calls", {"?": ""}), corpus(study, "films", {"x": "", "y": ""})]
    results = study.write(corpora=corpora, split={"transfer": {"train": ["emodb", "films"], "test": "calls"}}).run()
    assert results.scores[["train_corpus", "test_corpus", "speakers_shared"]].values.tolist() == [
        ["emodb+films", "calls", False]
    ]
    assert list(serbench.train(results, out="model")["corpora"]) == ["emodb", "films"]
    for options, message in [
        ({"train": "emodb", "test": "emodb"}, "it leaks"),
        ({"test": "call"}, "Did you mean 'calls'"),
    ]:
        assert message in str(study.write(corpora=corpora, split={"transfer": options}).refusal())


def test_a_further_corpus_joins_every_fold_in_the_tested_emotions_and_is_never_tested(study):
    more = corpus(study, "more", {"x": "", "?": ""}, {"anger": 300, "fear": 250})
    results = study.write(also_train_on=[more], classifiers=["lr"]).run()
    assert results.scores[["train_corpus", "test_corpus", "n", "train_patterns", "chance"]].values.tolist() == [
        ["emodb+more", "emodb", 36, 27 + 4, 1 / 3]
    ]
    assert not results.boards[0].is_transfer
    assert serbench.train(results, out="model")["clips"] == 40


@pytest.mark.parametrize("keys", [{"also_train_on": True}, {"split": {"transfer": {"test": "emodb"}}}], ids=str)
def test_a_recording_planted_in_the_training_corpus_stops_the_run(study, keys):
    shutil.copy(study.emodb / "03a00Wa.wav", study.data / "planted.wav")
    more = corpus(study, "more", {"x": ""}, more=[("planted.wav", "anger", "x", "", 0)])
    keys = {"also_train_on": [more]} if "also_train_on" in keys else keys | {"corpora": ["emodb", more]}
    assert "share 1 recording" in str(study.write(**keys).refusal())


def test_leaving_out_a_value_is_marked_only_if_it_shares_speakers(study):
    calls = corpus(study, "calls", {"a": "s1", "b": "s1", "c": "s2", "d": "s3", "e": ""})
    splits = [{"leave_one_out": {"column": column}} for column in ("Set", "text")]
    results = study.write(corpora=[calls], split=splits).run()
    assert results.scores[["n", "speakers_shared"]].values.tolist() == [[24, False], [30, True]]
    assert results.predictions.groupby("cell")["fold"].nunique().tolist() == [3, 2]
    assert "Did you mean 'text'" in str(
        study.write(corpora=[calls], split={"leave_one_out": {"column": "txet"}}).refusal()
    )


LOUD = {"conditions": {"loud": [{"white_noise": {"snr_db": -18}}]}}


def test_seeds_give_the_mean_and_deviation_of_the_runs_with_each(study):
    keys = {"train": ["loud"], "test": ["loud"], "classifiers": ["lr"], "split": {"speaker_folds": {"folds": 2}}}
    together = study.write(LOUD | {"seeds": [3, 1, 2]}, **keys).run()
    alone = [study.write(LOUD | {"seed": seed}, **keys).run() for seed in (3, 1, 2)]
    assert [work(results) for results in alone] == [(0, 0)] * 3
    scores, (cell,) = [results.scores["uar"].item() for results in alone], together.scores.itertuples()
    assert (cell.score, cell.seed_sd, cell.n) == pytest.approx((np.mean(scores), np.std(scores, ddof=1), 36))
    assert cell.seed_sd > 0
    by_seed = together.predictions.groupby("seed", sort=False)
    assert [recall_score(rows["truth"], rows["predicted"], average="macro") for _, rows in by_seed] == pytest.approx(
        scores
    )
    assert "Keep one" in str(study.write({"seed": 4, "seeds": [1, 2]}).refusal())


def test_repeats_add_no_evidence(study):
    keys = {"split": "leave_one_speaker_out", "features": [{"mfcc_d_a": {}}], "classifiers": [{"lr": {"C": 1e-6}}]}
    once, often = (study.write({"seeds": list(range(count))}, **keys).run().scores for count in (1, 4))
    pd.testing.assert_frame_equal(once.filter(regex="^score"), often.filter(regex="^score"))


def test_a_learning_curve_trains_on_nested_sets_of_speakers(study, figures):
    study.plugin("""
        from pathlib import Path
        from serbench_plugins.classifiers.majority import Majority

        class Spy(Majority):
            def fit(self, training, seed):
                if len(training.groups) != 60:  # the probe
                    with (Path(__file__).parent / "seen").open("a") as file:
                        print(*training.features.vectors[:, 0], file=file)
                return super().fit(training, seed)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"spy": Spy}
    """)
    calls = corpus(study, "calls", dict.fromkeys("abcdefgh", "train") | dict.fromkeys(OTHER_SPEAKERS, "test"))
    results = study.write(corpora=[calls], split="official", train_share=[0.25, 0.5, 1], classifiers=["spy"]).run()
    assert results.scores[["train_share", "train_patterns", "n"]].values.tolist() == [
        [0.25, 12, 24],
        [0.5, 24, 24],
        [1, 48, 24],
    ]
    small, middle, whole = sorted(
        (set(line.split()) for line in (study.folder / "seen").read_text().splitlines()), key=len
    )
    assert small < middle < whole
    assert 'download="main-calls-learning_curve.svg"' in (results.folder / "report.html").read_text()
    assert serbench.train(results, out="model")["clips"] == 72
