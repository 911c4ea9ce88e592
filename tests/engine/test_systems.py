"""Whole systems beside features and classifiers: pairs, plugins that answer or learn, and their saved models."""

import os
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import serbench
from support import OTHER_SPEAKERS, work, write_emodb

SYSTEMS = """
    import time
    from pathlib import Path

    def log(name, line):
        with (Path(__file__).parent / name).open("a") as file:
            print(line, file=file)

    def pitch(samples):
        return float(np.abs(np.fft.rfft(samples, 16000))[:400].argmax())

    class Pitch(serbench.System):
        words: dict[str, float] = {"Angry": 300, "neu": 200, "sad": 120}

        def predict(self, samples):
            if len(samples) == 4800:  # no clip of the probe
                log("asked", 1)
            return {word: float(np.exp(-abs(pitch(samples) - hz) / 20)) for word, hz in self.words.items()}

    class Nearest:
        def __init__(self, names, pitches):
            self.names, self.pitches = names, pitches

        def predict(self, samples):
            return dict(zip(self.names, -np.abs(self.pitches - pitch(samples))))

    class Learner(serbench.System):
        pause: float = 0

        def fit(self, training, seed):
            fitting, dev = training.with_dev(seed)
            if len(training.audio[0]) == 4800:
                level = np.mean([clip.std() for clip in fitting.audio])
                log("fitted", f"{len(fitting.audio)} {len(dev.audio)} {level}")
                for _ in training.epochs(2):
                    time.sleep(self.pause)
            pitches = np.array([pitch(clip) for clip in fitting.audio])
            return Nearest(training.names, pitches @ fitting.targets / fitting.targets.sum(axis=0))

    class Odd(serbench.System):
        answer: object = None

        def predict(self, samples):
            return self.answer

    @serbench.hookimpl
    def serbench_systems():
        return {"pitch": Pitch, "learner": Learner, "odd": Odd}
"""
NOISY = {"conditions": {"noisy": [{"white_noise": {"snr_db": 0}}]}}


@pytest.fixture
def systems(study):
    study.plugin(SYSTEMS)

    def write(*listed, top=None, **keys):
        return study.write(top, **{"features": [], "classifiers": [], "systems": list(listed)} | keys)

    return write


def lines(study, name):
    return [line.split() for line in (study.folder / name).read_text().splitlines()]


def test_a_pair_scores_as_its_product_does_and_names_change_nothing_else(study):
    product = study.write(classifiers=[{"lr": {"C": {"tune": [1, 2]}}}]).run()
    pair = {"features": {"mfcc_d_a": {"name": "MFCC"}}, "classifier": {"lr": {"C": {"tune": [1, 2]}}}, "name": "Base"}
    named = study.write(features=[], classifiers=[], systems=[{"pair": pair}], split={"speaker_folds": {"name": "CV"}})
    results = named.run()
    assert work(results) == (0, 0)
    assert results.scores[["split", "system", "features", "uar"]].values.tolist() == [
        ["CV", "Base", "MFCC", product.scores["uar"].item()]
    ]
    assert serbench.train(results, out="model", system="Base")["tuned"] == "C=1"


def test_a_name_on_a_grid_gains_its_values_and_an_entry_may_not_come_twice(study):
    results = study.write(classifiers=[{"lr": {"name": "Linear", "C": {"grid": [1, 2]}}}]).run()
    assert results.scores["classifier"].tolist() == ["Linear(C=1)", "Linear(C=2)"]
    assert serbench.train(results, out="model", classifier="Linear(C=2)")["system"] == "mfcc_d_a + Linear(C=2)"
    assert serbench.train(results, out="either", classifier="Linear")["system"].startswith("mfcc_d_a + Linear(C=")
    study.write(systems=[{"pair": {"features": "mfcc_d_a", "classifier": "majority"}}])
    assert "'mfcc_d_a + majority' is in this experiment twice" in str(study.refusal())
    assert "needs features, classifiers; or systems" in str(study.write(features=[], classifiers=[]).refusal())


def test_an_untrained_system_hears_each_clip_once_and_has_one_row_per_condition(study, systems):
    keys = {"train": ["clean", "noisy"], "test": ["clean", "noisy"], "split": ["speaker_folds", "holdout"]}
    scores = systems("pitch", top=NOISY, **keys).run().scores
    assert scores[["train", "features", "train_patterns", "uar"]].drop_duplicates().values.tolist() == [["", "", 0, 1]]
    assert (len(scores), len(lines(study, "asked"))) == (4, 72)


def test_it_chooses_among_the_experiments_emotions_and_what_it_lacks_is_named(systems):
    lacking = {"pitch": {"name": "two", "words": {"angry": 300, "excited": 200, "bored": 120}}}
    results = systems(lacking, relabel={"excitement": "neutral"}).run()
    assert results.predictions.groupby("truth")["predicted"].agg(set).tolist() == [{"anger"}, {"neutral"}, {"neutral"}]
    assert "two never answers sadness, which counts against it" in (results.folder / "report.html").read_text()
    unrelated = systems({"odd": {"answer": {"contempt": 1}, "name": "it"}}).run()
    assert unrelated.scores["reason"].item() == "it answered none of anger, neutral, sadness"


def test_a_contaminated_score_is_marked_and_never_leads(study, systems):
    write_emodb(study.data / "other", OTHER_SPEAKERS, seed=1)
    corpora = [
        {"emodb": {"name": "berlin"}},
        {"folders": {"path": "other", "pattern": "{speaker:2}a{text:2}{emotion:1}a.wav", "name": "other"}},
    ]
    keys = {"corpora": corpora, "features": ["mfcc_d_a"], "classifiers": ["majority"]}
    relabel = {"W": "anger", "N": "neutral", "T": "sadness"}
    results = systems({"pitch": {"trained_on": "EMO-DB"}}, relabel=relabel, **keys).run()
    assert results.scores["contaminated"].tolist() == [False, True, False, False]
    berlin, other = (board.ranking.reset_index().set_index("system") for board in results.boards)
    assert berlin.loc["pitch", ["rank", "p_leader"]].isna().all()
    assert (berlin.index[0], other.index[0]) == ("mfcc_d_a + majority", "pitch")
    assert results.comparisons[0].mean_ranks["mean_rank"].isna().tolist() == [False, True]
    assert "contaminated" in (results.folder / "tables" / "main-summary.csv").read_text()
    assert "Did you mean 'emodb'" in str(systems({"pitch": {"trained_on": "emdb"}}).refusal())


@pytest.mark.parametrize("answer", ["anger", {}, {"anger": "high"}, [0.1, 0.9]], ids=str)
def test_an_answer_of_the_wrong_form_fails_its_cell_and_shows_the_right_one(systems, answer):
    assert '{"anger": 0.9}' in systems({"odd": {"answer": answer}}).run().scores["reason"].item()


def test_a_system_learns_from_augmented_audio_and_a_new_test_condition_does_not_retrain(study, systems):
    assert systems("learner", top=NOISY, train=["clean", "noisy"]).run().scores["uar"].tolist() == [1, 1]
    fitted = np.array(lines(study, "fitted"), float)
    assert fitted[:, :2].tolist() == [[18, 9]] * 8  # two speakers to fit on, and one for dev
    assert np.sort(fitted[:, 2])[4:] == pytest.approx(np.sqrt(2) * np.sort(fitted[:, 2])[:4], rel=0.03)
    more = systems("learner", top=NOISY, train=["clean", "noisy"], test=["clean", "noisy"])
    assert more.plan().fits_to_run == 0
    kept = more.run()
    assert (len(lines(study, "fitted")), work(kept)) == (8, (0, 0))
    pd.testing.assert_frame_equal(kept.predictions, more.run(cache="fresh").predictions, check_exact=True)


def test_the_splits_dev_set_reaches_the_fit_and_is_audited(study, systems):
    names = sorted(file.stem for file in study.emodb.iterdir())
    sides = {"03": "train", "08": "dev", "09": "dev", "10": "test"}
    pd.DataFrame({"utterance": names, "set": [sides[name[:2]] for name in names]}).to_csv(study.data / "sets.csv")
    results = systems("learner", split={"fold_files": {"path": "sets.csv"}}).run()
    assert (lines(study, "fitted")[0][:2], results.record["left_out"]) == (["9", "18"], [])
    joined = systems("learner", split={"fold_files": {"path": "sets.csv", "dev": "train"}}).run()
    assert joined.scores["train_patterns"].item() == 27
    with (study.data / "sets.csv").open("a") as file:
        file.write("99,10a00Wa,dev\n")
    assert "the audio of 10a00Wa (emodb) is on both sides" in str(study.refusal())


def test_progress_shows_epochs(systems):
    statuses = set()

    @contextmanager
    def progress(title, total):
        yield lambda weight, status="": statuses.add(status)

    systems({"learner": {"pause": 0.7, "name": "net"}}, split={"holdout": {"repeats": 1}}).run(progress=progress)
    assert "net, fold 0: epoch 2 of 2" in statuses


def test_plan_refuses_a_system_that_cannot_learn_the_target_and_says_what_it_cannot_time(study, systems):
    assert systems("learner").plan().untimed == ["learner"]
    assert "it cannot learn votes" in str(systems("learner", target="votes").refusal())


def test_plan_measures_a_plugins_width(study):
    study.plugin("""
        class Wide(serbench.FeatureSet):
            def extract(self, samples):
                return np.resize(samples, 5000)

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"wide": Wide}
    """)
    assert study.write(features=["wide"]).plan().bytes == 36 * 5000 * 4


@pytest.mark.parametrize("name", ["pitch", "learner"])
def test_a_saved_system_labels_files_and_arrays_alike_until_its_code_changes(study, systems, name):
    serbench.train(systems(name).run(), out="model")
    file = study.emodb / "08a01Ta.wav"
    table = serbench.predict("model", file, plugins="mine.py")
    loaded = serbench.load_model("model", plugins="mine.py").predict(serbench.read_audio(file), 16_000)
    pd.testing.assert_frame_equal(table.assign(file=""), loaded)
    assert table["predicted"].item() == "sadness"
    study.plugin(SYSTEMS.replace("[:400]", "[:500]"))
    with pytest.raises(serbench.InputError, match=r"the code in mine\.py has changed"):
        serbench.load_model("model", plugins="mine.py")


def test_a_systems_answers_follow_what_it_depends_on(study, monkeypatch):
    study.plugin("""
        import os

        class Moody(serbench.System):
            def predict(self, samples):
                return {os.environ["MOOD"]: 1}

        @serbench.hookimpl
        def serbench_systems():
            return {"moody": Moody}
    """)
    for mood in ("anger", "neutral"):
        monkeypatch.setitem(os.environ, "MOOD", mood)
        assert set(study.write(systems=["moody"]).run().predictions.query("system == 'moody'")["predicted"]) == {mood}
