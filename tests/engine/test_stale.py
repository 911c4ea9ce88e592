"""No result is served, and no model is run, after what made it has changed."""

import shutil
from types import SimpleNamespace

import joblib
import numpy as np
import pytest

import serbench
from serbench.components.plugin_files import forget_plugin_folders, import_plugin_file
from serbench.execution.cache.keys import Keys
from serbench.execution.cache.sources import CodeIndex
from serbench.execution.cache.store import Store
from support import tone, work, write_audio

SCALED = """
    import os, joblib, pandas as pd
    from pathlib import Path
    HERE = Path(__file__).parent
    {top}

    class Scaled(serbench.FeatureSet):
        {attribute}

        def extract(self, samples):
            return [{gain} * np.abs(samples).mean(), np.abs(np.diff(samples)).mean()]

    @serbench.hookimpl
    def serbench_feature_sets():
        return {{"scaled": Scaled}}
"""
WAYS = {
    "npz at import": {"top": "STORED = np.load(HERE / 'gain.npz')", "gain": "STORED['gain']"},
    "joblib": {"top": "STORED = joblib.load(HERE / 'gain.joblib')", "gain": "STORED.gain"},
    "pandas": {"top": "STORED = pd.read_csv(HERE / 'gain.csv')", "gain": "STORED['gain'][0]"},
    "helper": {"top": "import helper", "gain": "helper.GAIN"},
    "class attribute": {"attribute": "_gain = np.load(HERE / 'gain.npz')['gain']", "gain": "self._gain"},
    "in a method": {"gain": "np.load(HERE / 'gain.npz')['gain']"},
    "only for real clips": {"gain": "(np.load(HERE / 'gain.npz')['gain'] if len(samples) == 4800 else 1)"},
    "unseen by Python": {"gain": "serbench.duration(HERE / 'gain.wav')"},
    "environment": {"gain": "float(os.environ['GAIN'])"},
}


def save_gain(folder, gain, monkeypatch):
    np.savez(folder / "gain.npz", gain=gain)
    joblib.dump(SimpleNamespace(gain=gain), folder / "gain.joblib")
    (folder / "gain.csv").write_text(f"gain\n{gain}\n")
    (folder / "helper.py").write_text(
        "import numpy\nGAIN = numpy.load(__file__.replace('helper.py', 'gain.npz'))['gain']"
    )
    write_audio(folder / "gain.wav", tone(seconds=gain))
    monkeypatch.setenv("GAIN", str(gain))


def scaled(study, way):
    study.plugin(SCALED.format(**{"top": "", "attribute": ""} | WAYS[way]))


@pytest.mark.parametrize("way", WAYS)
def test_features_follow_whatever_their_plugin_reads(study, monkeypatch, way):
    scaled(study, way)
    found = []
    for gain in (1, 3, 1):
        save_gain(study.folder, gain, monkeypatch)
        found.append(serbench.extract("emodb", "scaled", plugins=["mine.py"])["scaled_0"])
    np.testing.assert_allclose(found, np.outer([1, 3, 1], found[0]), rtol=1e-5)


def test_an_unchanged_plugin_is_served_from_the_cache_and_its_copy_reads_its_own_files(study, monkeypatch):
    scaled(study, "only for real clips")
    save_gain(study.folder, 1, monkeypatch)
    assert [work(study.write(features=["scaled"]).run()) for _ in range(2)] == [(36, 4), (0, 0)]
    (copy := study.folder / "copy").mkdir()
    shutil.copy(study.folder / "mine.py", copy)
    save_gain(copy, 3, monkeypatch)
    ours, theirs = (
        serbench.extract("emodb", "scaled", plugins=[folder / "mine.py"]) for folder in (study.folder, copy)
    )
    np.testing.assert_allclose(theirs["scaled_0"], 3 * ours["scaled_0"], rtol=1e-5)


OTHER_KINDS = """
    import os
    from pathlib import Path

    class Fixed:
        def predict(self, features):
            features.vectors @ np.ones(78)  # its weights fit no other width
            scores = np.tile(np.eye(3)[int(os.environ["ANSWER"])], (len(features.vectors), 1))
            return serbench.Prediction.of_highest(np.array(["anger", "neutral", "sadness"]), scores)

    class Told(serbench.Classifier):
        def fit(self, training, seed):
            return Fixed()

    class Hiss(serbench.Augmenter):
        def apply(self, samples, draw):
            return samples + float(os.environ["HISS"]) * draw.rng.standard_normal(len(samples))

    @serbench.hookimpl
    def serbench_classifiers():
        return {"told": Told}

    @serbench.hookimpl
    def serbench_augmenters():
        return {"hiss": Hiss}
"""


def test_a_classifier_and_an_augmenter_are_probed_too(study, monkeypatch):
    study.plugin(OTHER_KINDS)
    study.write({"conditions": {"hissy": ["hiss"]}}, test=["hissy"], classifiers=["told", "lr"])

    def run(answer, hiss):
        monkeypatch.setenv("ANSWER", str(answer))
        monkeypatch.setenv("HISS", str(hiss))
        results = study.run()
        return set(results.predictions.query("cell == 0")["predicted"]), results.scores["uar"][1] > 0.9, work(results)

    assert run(0, 0) == ({"anger"}, True, (72, 8))
    assert run(0, 0) == ({"anger"}, True, (0, 0))
    assert run(2, 0) == ({"sadness"}, True, (0, 4))
    assert run(2, 9) == ({"sadness"}, False, (36, 8))
    serbench.train(study.run().folder, out="model", classifier="told")
    monkeypatch.setenv("ANSWER", "1")
    with pytest.raises(serbench.InputError, match="what told computes has changed"):
        serbench.predict("model", study.emodb, plugins=["mine.py"])


def test_a_generated_corpus_follows_what_its_plugin_reads(study):
    study.plugin("""
        import soundfile

        class Made(serbench.Corpus):
            def generate(self, folder):
                soundfile.write(folder / "a.wav", np.sin(np.arange(int(open("length.txt").read()))), 16000)

            def describe(self, path):
                return serbench.Labels("ann", "anger")

        @serbench.hookimpl
        def serbench_corpora():
            return {"made": Made}
    """)
    for length in (8000, 4000):
        (study.folder / "length.txt").write_text(str(length))
        assert serbench.inspect("made", plugins=["mine.py"]).clips["seconds"].item() == length / 16000


def test_an_snr_option_counts_by_its_levels():
    keys = Keys(Store.open(None), {}, {})
    assert keys.of(serbench.SnrDb.of(10)) != keys.of(serbench.SnrDb.of(20)) == keys.of(serbench.SnrDb.of([20]))


def test_editing_a_numba_helper_changes_its_compiled_callers(study, own_workers):
    (study.folder / "caller.py").write_text(
        "from numba import njit\nfrom inner import gain\n@njit(cache=True)\ndef level(x):\n    return gain() * x\n"
    )
    study.plugin(SCALED.format(top="import caller", attribute="", gain="caller.level(1.0)"))
    found = []
    for gain in (1, 3):
        (study.folder / "inner.py").write_text(f"from numba import njit\n@njit\ndef gain():\n    return {gain}\n")
        found.append(serbench.extract("emodb", "scaled", plugins=["mine.py"], jobs=1)["scaled_0"])
    np.testing.assert_allclose(found[1], 3 * found[0], rtol=1e-5)


def test_a_built_in_kernel_is_filed_under_all_the_sources_that_it_may_hold():
    from serbench_plugins.features import kernels, pefac

    assert b"def vertex" in kernels._SOURCES
    assert kernels._VERSION in pefac._candidates.py_func.__qualname__


FILES = {
    "mine.py": """
import serbench
import tools.gain
from tools import shift

class Mine(serbench.FeatureSet):
    '''Words.'''
    def extract(self, samples):
        from tools.late import late
        import soxr
        return late(shift(tools.gain.gain(samples))) + 4  # remark
""",
    "tools/__init__.py": "from .moving import shift\n",
    "tools/moving.py": "def shift(x):\n    return x + 7\n",
    "tools/gain.py": "def gain(x):\n    return x * 9\n",
    "tools/late.py": "def late(x):\n    return x - 10\n",
    "tools/spare.py": "def spare(x):\n    return x / 11\n",
}


def code_key(folder, old="", new="", index=None):
    for name, source in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source.replace(old, new))
    forget_plugin_folders()
    return (index or CodeIndex({})).code_of(import_plugin_file(folder / "mine.py").Mine).key


@pytest.mark.parametrize("old", ["+ 4", "+ 7", "* 9", "- 10"])
def test_every_source_file_that_a_class_imports_counts(tmp_path, old):
    assert code_key(tmp_path / "a") != code_key(tmp_path / "b", old, old + "1")


@pytest.mark.parametrize("old", ["Words", "remark", "/ 11"])
def test_comments_other_files_and_the_folder_do_not(tmp_path, old):
    assert code_key(tmp_path / "a") == code_key(tmp_path / "b", old, old + "1")


def test_the_version_of_a_library_counts(tmp_path, monkeypatch):
    before = code_key(tmp_path, index=(index := CodeIndex({})))
    assert set(index.versions) == {"numpy", "pydantic", "soxr"}
    monkeypatch.setattr("importlib.metadata.version", lambda name: "0" if name == "soxr" else index.versions[name])
    assert code_key(tmp_path) != before


@pytest.mark.parametrize(
    ("way", "named"),
    [("npz at import", "gain.npz"), ("only for real clips", "gain.npz"), ("environment", "what scaled computes")],
)
def test_a_model_is_refused_and_a_score_withheld_after_weights_change(study, monkeypatch, way, named):
    scaled(study, way)
    save_gain(study.folder, 1, monkeypatch)
    run = study.write(features=["scaled"], classifiers=["lr"]).run().folder
    assert serbench.train(run, out="model")["uar_in_run"] > 0.5
    assert len(serbench.predict("model", study.emodb, plugins=["mine.py"])) == 36
    save_gain(study.folder, 3, monkeypatch)
    with pytest.raises(serbench.InputError, match=f"{named} has changed"):
        serbench.predict("model", study.emodb, plugins=["mine.py"], cache="another")
    printed = study.cli("train", run, "--out", "again").stdout
    assert (named in printed, "UAR" in printed) == (True, False)
    assert len(serbench.predict("again", study.emodb, plugins=["mine.py"])) == 36


def test_a_model_outlives_a_comment_or_a_move_and_not_other_code_or_another_file(study):
    source = SCALED.format(top="", attribute="file: Path", gain="float(self.file.read_text())")
    study.plugin(source)
    (study.data / "gain.txt").write_text("1")
    run = study.write(features=[{"scaled": {"file": "gain.txt"}}], classifiers=["lr"]).run().folder
    serbench.train(run, out="model")
    moved = shutil.copytree(study.data, study.folder / "moved")

    def predict():
        return serbench.predict("model", study.emodb, plugins=["mine.py"], data=moved)

    study.plugin(source + "    # a remark\n")
    assert len(predict()) == 36
    study.plugin(source.replace("[float", "[(len(samples) > 99999) + float"))
    with pytest.raises(serbench.InputError, match=r"the code in mine\.py has changed"):
        predict()
    study.plugin(source)
    (moved / "gain.txt").write_text("2")
    with pytest.raises(serbench.InputError, match=r"gain\.txt has changed"):
        predict()


def test_train_quotes_no_score_after_the_corpus_or_the_noise_has_changed(study):
    for number in range(4):
        write_audio(study.data / "noise" / f"{number}.wav", tone(700, seed=number))
    run = study.write({"conditions": {"noisy": [{"noise_files": {"path": "noise"}}]}}, train=["noisy"]).run().folder
    assert serbench.train(run, out="same")["uar_in_run"] == pytest.approx(1 / 3)
    for number in range(4):
        write_audio(study.data / "noise" / f"{number}.wav", tone(900, seed=number))
    about = serbench.train(run, out="other noise")
    assert (about["uar_in_run"], "that noise_files draws on has changed" in about["notes"][-1]) == (None, True)
    (study.emodb / "03a00Wa.wav").unlink()
    assert "emodb has changed" in serbench.train(run, out="other corpus")["notes"][-1]


def test_every_warning_is_shown_on_a_warm_cache_too_and_only_where_it_applies(study):
    study.plugin("""
        import warnings
        from serbench_plugins.classifiers.majority import Majority

        class Uneasy(serbench.FeatureSet):
            def extract(self, samples):
                for word in "one two three four five six seven".split():
                    warnings.warn(word)
                warnings.warn(f"peak {samples.max()}")
                return samples[:2]

        class Creaky(serbench.Augmenter):
            def apply(self, samples, draw):
                warnings.warn("creak")
                return samples

        class Costless(Majority):
            def cost(self, rows, width, emotions):
                return 1 / 0

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"uneasy": Uneasy}

        @serbench.hookimpl
        def serbench_augmenters():
            return {"creaky": Creaky}

        @serbench.hookimpl
        def serbench_classifiers():
            return {"costless": Costless}
    """)
    top = {"conditions": {"old": ["creaky"]}}
    study.write(top, test=["old"], features=["uneasy"], classifiers=[{"lr": {"max_iter": 1}}, "gmm"])
    cold, warm = study.run(), study.run()
    assert (work(warm), warm.notices.notes) == ((0, 0), cold.notices.notes)
    notes = "\n".join(warm.notices.notes)
    for part in ("uneasy: UserWarning: seven", "more with other numbers", "creaky: UserWarning: creak", "`max_iter`"):
        assert notes.count(part) == 1
    assert "gmm models one vector per clip of uneasy" in notes
    study.write(features=["uneasy"], classifiers=["costless"])
    assert "cost() of costless raised ZeroDivisionError" in study.plan().warnings[0]
    notes = "\n".join(study.run().notices.notes)
    assert ("seven" in notes, "cost() of costless" in notes, "creak" in notes) == (True, True, False)


def test_a_kernel_compiles_where_nothing_can_be_written(monkeypatch):
    from numba.core import caching

    from serbench_plugins.features.kernels import kernel

    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert kernel()(lambda number: number + 1)(1) == 2
