import re
from functools import cached_property

import pytest

import serbench
from support import REPOSITORY, tone, work, write_audio

FAULTY = """
    import os
    from sklearn.dummy import DummyClassifier

    def is_odd(samples):
        return len(samples) > 5000

    class Faulty(serbench.FeatureSet):
        how: str

        def extract_batch(self, clips):
            return [self.one(samples) for samples in clips]

        def one(self, samples):
            if not is_odd(samples):
                return samples[:2]
            if self.how == "crash":
                os._exit(3)
            return {"nan": [np.nan, 0], "long": [1, 2, 3], "flat": 1.0, "none": None}[self.how]

    class Muffler(serbench.Augmenter):
        def apply(self, samples, draw):
            return samples * (np.inf if is_odd(samples) else 1)

    class Broken(DummyClassifier):
        def predict_proba(self, rows):
            return super().predict_proba(rows) * (np.nan if self.constant == "nan" else 1)

        def predict(self, rows):
            return np.full(len(rows), {"nan": "anger", "label": "glee"}[self.constant])

    class Shaky(serbench.Classifier):
        how: str

        def build(self, seed):
            return os._exit(3) if self.how == "crash" else Broken(constant=self.how)

    @serbench.hookimpl
    def serbench_feature_sets():
        return {"faulty": Faulty}

    @serbench.hookimpl
    def serbench_augmenters():
        return {"muffler": Muffler}

    @serbench.hookimpl
    def serbench_classifiers():
        return {"shaky": Shaky}
"""


@pytest.fixture
def faulty(study):
    write_audio(study.emodb / "08a01Na.wav", tone(seconds=0.4))
    study.plugin(FAULTY)
    return study


def test_the_manuals_plugin_file_works_as_written_with_two_workers(study, own_workers):
    source = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs" / "plugins.md").read_text(), re.DOTALL)[1]
    (study.folder / "my_models.py").write_text(source)
    study.write(
        {"plugins": ["my_models.py"]}, features=["loudness", "mfcc_d_a"], classifiers=[{"forest": {"trees": 20}}]
    )
    scores = study.run(jobs=2).scores
    assert scores["classifier"].tolist() == ["forest(trees=20)"] * 2
    assert scores["uar"].iloc[1] == 1
    assert (scores["status"] == "ok").all()


def test_a_faulty_feature_set_or_augmenter_fails_its_own_cells_and_names_the_recording(faulty):
    hows = {"nan": "NaN", "long": "3 values", "flat": "shape ()", "none": "NoneType", "raise": "KeyError"}
    features = ["mfcc_d_a", {"faulty": {"how": {"grid": list(hows)}}}]
    results = faulty.write({"conditions": {"muffled": ["muffler"]}}, features=features, test=["clean", "muffled"]).run()
    scores = results.scores.set_index(["features", "test"])
    assert scores["status"].tolist() == ["ok"] + ["failed"] * 11
    assert scores["uar"].notna().tolist() == [True] + [False] * 11
    assert scores["reason"]["mfcc_d_a", "muffled"] == "muffler returned NaN or infinity on 08a01Na of emodb"
    for how, message in hows.items():
        assert message in scores["reason"][f"faulty(how={how})", "clean"]
    assert scores["reason"].iloc[1:].str.contains("08a01Na").all()
    assert re.search(r"mine.py, line \d+", scores["reason"]["faulty(how=raise)", "clean"])
    assert set(results.predictions["cell"]) == {0}


def test_a_faulty_classifier_fails_its_own_cells_with_exit_status_1(faulty):
    faulty.write(classifiers=[{"shaky": {"how": {"grid": ["nan", "label", "raise"]}}}, "majority"])
    done = faulty.cli("run", faulty.file, "--out", "out")
    reasons = serbench.Results(faulty.folder / "out").scores["reason"].tolist()
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert re.fullmatch(r"shaky returned NaN on \w{7} of emodb", reasons[0])
    assert "predicted 'glee'" in reasons[1]
    assert "KeyError" in reasons[2]
    assert reasons[3] == ""
    assert all(reason in done.stdout for reason in reasons)


def test_a_component_that_kills_its_process_leaves_the_others_to_finish(faulty):
    features, classifiers = ["mfcc_d_a", {"faulty": {"how": "crash"}}], ["majority", {"shaky": {"how": "crash"}}]
    scores = faulty.write(features=features, classifiers=classifiers, split={"holdout": {"repeats": 1}}).run().scores
    assert scores["status"].tolist() == ["ok", "failed", "failed", "failed"]
    assert scores["reason"].iloc[1:].str.contains("ended its worker process").all()


def test_a_component_that_changes_its_input_harms_no_other(study):
    study.plugin("""
        class Eraser(serbench.Augmenter):
            def apply(self, samples, draw):
                samples[:] = draw.rng.random(len(samples))
                return samples

        @serbench.hookimpl
        def serbench_augmenters():
            return {"eraser": Eraser}
    """)
    top = {"conditions": {"erased": ["eraser"], "faint": [{"white_noise": {"snr_db": [90, 95, 100]}}]}}
    scores = study.write(top, test=["erased", "faint"], classifiers=["lr"]).run().scores
    assert scores["uar"].iloc[0] < 0.6
    assert scores["uar"].iloc[1:].tolist() == [1, 1, 1]


def test_a_corpus_is_one_small_class(study):
    for number, speaker in enumerate(["03", "30", "Nan"]):
        for emotion, hz in {"Happy": 300, "=1+1": 150}.items():
            write_audio(study.data / "calls" / speaker / f"{emotion}.wav", tone(hz, seed=number))
    study.plugin("""
        class Calls(serbench.Corpus):
            def describe(self, path):
                speaker = path.parent.name
                return serbench.Labels(speaker, path.stem, f"{speaker}/{path.stem}", extra={"line": 1})

        @serbench.hookimpl
        def serbench_corpora():
            return {"calls": Calls}
    """)
    results = study.write(corpora=["calls"]).run()
    assert set(results.predictions["speaker"]) == {"03", "30", "Nan"}
    assert set(results.predictions["emotion"]) == {"happiness", "=1+1"}
    assert results.manifest["line"].tolist() == [1] * 6


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import absent_library", "No module named 'absent_library' (mine.py, line 3)"),
        ("def broken(:", "SyntaxError"),
        ("def serbench_splits(): return {}", "registers nothing"),
        ("@serbench.hookimpl\ndef serbench_classifier(): return {}", "Did you mean 'serbench_classifiers'?"),
        ("@serbench.hookimpl\ndef serbench_splits(): return {'mine': dict}", "subclass of serbench.Split"),
        ("@serbench.hookimpl\ndef serbench_splits(): return {'holdout': serbench.Split}", "'holdout' is taken by"),
    ],
)
def test_a_plugin_file_that_cannot_register_is_refused(study, source, message):
    study.plugin(source)
    (problem,) = study.write().refusal().problems
    assert "mine.py" in problem
    assert message in problem


def test_an_installed_plugin_registers_by_entry_point_and_a_broken_one_stops_nothing(
    study, tmp_path, monkeypatch, own_workers
):
    site = tmp_path / "site"
    (site / "extra-1.0.dist-info").mkdir(parents=True)
    (site / "extra-1.0.dist-info" / "METADATA").write_text("Metadata-Version: 2.1\nName: extra\nVersion: 1.0\n")
    (site / "extra-1.0.dist-info" / "entry_points.txt").write_text(
        "[serbench]\ngood = extra_good\nbad = extra_absent\n"
    )
    (site / "extra_good.py").write_text(
        "import serbench\nclass Peak(serbench.FeatureSet):\n    def extract(self, samples): return [samples.max()]\n"
        "@serbench.hookimpl\ndef serbench_feature_sets(): return {'peak': Peak}\n"
    )
    monkeypatch.syspath_prepend(site)
    assert study.write(features=["peak"]).run().ok
    assert "extra_absent" in str(study.write(features=["lost"]).refusal())


def test_an_augmenter_inside_another_gets_its_snr_levels(study):
    study.plugin("""
        class Wrapped(serbench.Augmenter):
            inner: serbench.Augmenter

            def apply(self, samples, draw):
                return self.inner.apply(samples, draw)

        @serbench.hookimpl
        def serbench_augmenters():
            return {"wrapped": Wrapped}
    """)
    top = {"conditions": {"noisy": [{"wrapped": {"inner": {"white_noise": {"snr_db": [-30, 60]}}}}]}}
    scores = study.write(top, test=["noisy"], classifiers=["lr"]).run().scores
    assert scores["uar"].tolist() == pytest.approx([1 / 3, 1], abs=0.15)


def test_feature_sets_that_select_from_one_share_its_extractions(study):
    study.plugin("""
        class Start(serbench.FeatureSet):
            positions: list[int] | None = None

            def selected_from(self):
                return None if self.positions is None else (Start(), self.positions)

            def extract(self, samples):
                return samples[:8][self.positions or slice(None)]

        @serbench.hookimpl
        def serbench_feature_sets():
            return {"start": Start}
    """)
    results = study.write(features=[{"start": {"positions": positions}} for positions in (None, [5, 1], [8])]).run()
    assert work(results)[0] == 36
    assert ["selects position 8 of 8" in str(reason) for reason in results.scores["reason"]] == [False, False, True]
    table = serbench.extract("emodb", {"start": {"positions": [5, 1]}}, plugins=["mine.py"])
    assert table.loc["08a01Ta"].tolist() == serbench.read_audio(study.emodb / "08a01Ta.wav")[[5, 1]].tolist()
    assert "a list of positions" in str(study.write(features=[{"start": {"positions": [-1]}}]).refusal())


def test_what_a_component_has_loaded_is_no_option():
    class Loading(serbench.FeatureSet):
        size: int = 3

        @cached_property
        def network(self):
            return object()

    component = Loading()
    assert component.network
    assert component.cache_identity() == dict(component) == {"size": 3}


def test_a_crash_while_augmenting_names_its_recording_and_the_others_are_written(study):
    study.plugin("""
        import os

        class Fragile(serbench.Augmenter):
            def apply(self, samples, draw):
                return os._exit(1) if len(samples) == 12_345 else samples

        @serbench.hookimpl
        def serbench_augmenters():
            return {"fragile": Fragile}
    """)
    for name, length in {"a": 8000, "b": 12_345, "c": 9000}.items():
        write_audio(study.folder / "sounds" / f"{name}.wav", tone(seconds=1)[:length])
    study.write({"conditions": {"it": ["fragile"]}})
    with pytest.raises(serbench.RunError, match=r"b\.wav$"):
        serbench.augment(study.file, "it", "sounds", out="out", jobs=1)
    assert sorted(file.name for file in (study.folder / "out").iterdir()) == ["a_it.wav", "c_it.wav"]
