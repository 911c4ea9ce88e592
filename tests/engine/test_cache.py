"""A change recomputes what depends on it, and little else. The study has 36 clips and 4 folds."""

import os
import shutil
import time

import numpy as np
import pandas as pd
import pytest
import soundfile

import serbench
from serbench.execution.cache.files import file_key, sampled_digest
from serbench.execution.cache.store import Store
from support import tone, work, write_audio

PLUGIN = """
    import helper
    from sklearn.dummy import DummyClassifier

    class Level(serbench.FeatureSet):
        def extract(self, samples):
            return np.array([helper.measure(samples)])

    class Guess(serbench.Classifier):
        def build(self, seed):
            return DummyClassifier(strategy="constant", constant="{emotion}")

    @serbench.hookimpl
    def serbench_feature_sets():
        return {{"level": Level}}

    @serbench.hookimpl
    def serbench_classifiers():
        return {{"guess": Guess}}
"""


def test_an_unchanged_or_moved_study_recomputes_nothing(study, tmp_path):
    study.write({"conditions": {"noisy": ["white_noise"]}}, train=["noisy"])
    assert work(study.run()) == (72, 4)
    assert work(study.run()) == (0, 0)
    moved = shutil.copytree(study.data, tmp_path / "moved", copy_function=shutil.copy)
    for file in moved.rglob("*.wav"):
        write_audio(file.parent / "deeper" / f"{file.stem}.FLAC", soundfile.read(file, dtype="int16")[0])
        file.unlink()
    assert work(study.run(data=moved)) == (0, 0)


def test_a_changed_recording_is_extracted_again_even_if_its_size_and_time_are_kept(study):
    study.write().run()
    file = study.emodb / "03a00Wa.wav"
    before = file.stat()
    write_audio(file, tone(500))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    assert work(study.run()) == (1, 4)


def test_changed_labels_refit_without_extracting(study):
    study.write().run()
    assert work(study.write(relabel={"sadness": "neutral"}).run()) == (0, 4)


def test_a_changed_option_recomputes_only_its_own_results(study):
    def run(levels, features, c):
        top = {"conditions": {"noisy": [{"white_noise": {"snr_db": levels}}]}}
        return work(
            study.write(top, test=["noisy"], features=features, classifiers=["majority", {"lr": {"C": c}}]).run()
        )

    assert run([10, 20], ["mfcc_d_a"], 1) == (108, 8)
    assert run([10, 20], ["mfcc_d_a"], 2) == (0, 4)
    assert run(20, ["mfcc_d_a"], 2) == (0, 0)
    assert run([20, 30], ["mfcc_d_a"], 2) == (36, 8)
    assert run(20, ["mfcc_d_a", {"mfcc_d_a": {"spectrum": "power"}}], 2) == (72, 8)


def test_changed_plugin_code_recomputes_only_that_plugins_results(study):
    def run(emotion, measure, comment=""):
        (study.folder / "helper.py").write_text(f"def measure(samples):{comment}\n    return samples.{measure}()\n")
        study.plugin(PLUGIN.format(emotion=emotion))
        return study.write(features=["level", "mfcc_d_a"], classifiers=["guess", "majority"]).run()

    assert work(run("anger", "max")) == (72, 16)
    assert work(run("anger", "max", "  # a remark")) == (0, 0)
    assert work(run("anger", "min")) == (36, 12)
    results = run("neutral", "min")
    assert work(results) == (36, 12)
    assert set(results.predictions.query("classifier == 'guess'")["predicted"]) == {"neutral"}


def test_a_file_or_a_component_in_an_option_counts_by_its_content(study):
    study.plugin("""
        from pathlib import Path

        class Wrapper(serbench.Classifier):
            inner: serbench.Classifier = "majority"
            notes: Path

            def fit(self, training, seed):
                return self.inner.fit(training, seed)

        @serbench.hookimpl
        def serbench_classifiers():
            return {"wrapper": Wrapper}
    """)

    def run(name, content, c):
        (study.data / name).write_text(content)
        return study.write(classifiers=[{"wrapper": {"notes": name, "inner": {"lr": {"C": c}}}}]).run()

    assert run("a.txt", "one", 2).scores["classifier"].item() == "wrapper(inner=lr(C=2), notes=a.txt)"
    assert work(run("b.txt", "one", 2)) == (0, 0)
    assert work(run("b.txt", "two", 2)) == (0, 4)
    assert work(run("b.txt", "two", 3)) == (0, 4)


def test_experiments_share_their_fits_and_features(study):
    lists = {"corpora": ["emodb"], "features": ["mfcc_d_a"], "classifiers": ["majority"]}
    experiments = {"a": lists, "b": lists | {"test": ["noisy"]}, "c": lists | {"emotions": ["anger", "sadness"]}}
    results = study.write({"conditions": {"noisy": ["white_noise"]}, "experiments": experiments}).run()
    assert work(results) == (72, 8)
    assert results.ok


def test_damaged_entries_are_recomputed(study, tmp_path):
    first = study.write(corpora=["emodb", "demo"], classifiers=["lr"]).run()
    for number, file in enumerate(sorted(path for path in (tmp_path / "cache").rglob("*") if path.is_file())):
        content = file.read_bytes()
        file.write_bytes([b"", content[:-9], content[:-1] + bytes([content[-1] ^ 1])][number % 3])
    again = study.run()
    assert work(again) == work(first)
    pd.testing.assert_frame_equal(first.predictions, again.predictions)


def test_plan_counts_the_work_and_does_none(study):
    study.write({"conditions": {"noisy": [{"white_noise": {"snr_db": {"max": 40, "step": 8}}}]}}, train=["noisy"])
    before = study.plan()
    assert (before.extractions_to_run, before.fits_to_run) == work(study.run()) == (216, 4)
    assert before.training_sets[["patterns", "patterns_per_fold"]].values.tolist() == [[180, 135]]
    after = study.plan()
    assert (after.extractions, after.extractions_to_run, after.fits, after.fits_to_run) == (216, 0, 4, 0)


def test_an_entry_comes_back_as_it_went_in(tmp_path):
    store = Store.open(tmp_path)
    arrays = [np.arange(6, dtype=np.float32).reshape(2, 3), np.array([b"key"]), np.zeros((2, 0))]
    store.put("some/entry", *arrays)
    for stored, array in zip(store.get("some/entry"), arrays, strict=True):
        np.testing.assert_array_equal(stored, array, strict=True)
    assert store.names_in("some") == ["some/entry"]


def test_classes_from_a_factory_and_data_loaded_at_import_have_keys_of_their_own(study):
    def widths(made, loaded):
        (study.folder / "width.txt").write_text(str(loaded))
        study.plugin(f"""
            from pathlib import Path

            WIDTH = int(Path(__file__).with_name("width.txt").read_text())

            class Loaded(serbench.FeatureSet):
                def extract(self, samples):
                    return samples[:WIDTH]

            def first(width):
                class First(serbench.FeatureSet):
                    def extract(self, samples):
                        return samples[:width]
                return First

            @serbench.hookimpl
            def serbench_feature_sets():
                return {{"one": first(1), "made": first({made}), "loaded": Loaded}}
        """)
        return [
            serbench.extract("emodb", name, plugins=["mine.py"], jobs=1).shape[1] for name in ("one", "made", "loaded")
        ]

    assert widths(2, 3) == [1, 2, 3]
    assert widths(2, 4) == [1, 2, 4]
    assert widths(5, 4) == [1, 5, 4]


def test_a_large_noise_file_keeps_its_key_when_copied_and_loses_it_when_edited_anywhere(tmp_path):
    store, content = Store.open(tmp_path), bytearray(np.random.default_rng(0).bytes(2_000_000))
    for name in ("a", "b"):
        (tmp_path / name).write_bytes(content)
    before = file_key(store, tmp_path / "a", sampled=True)
    assert file_key(store, tmp_path / "b", sampled=True) == before
    content[50_000] ^= 1
    (tmp_path / "a").write_bytes(content)
    assert sampled_digest(tmp_path / "a") == before != file_key(store, tmp_path / "a", sampled=True)


def test_an_entry_that_windows_will_not_replace_stays(tmp_path, monkeypatch):
    store = Store.open(tmp_path)
    store.put("entry", np.ones(1))

    def refuse(new, old):
        raise PermissionError(13, "The process cannot access the file")

    monkeypatch.setattr(os, "replace", refuse)
    store.put("entry", np.ones(1))
    assert sorted(path.name for path in store.root.iterdir()) == ["CACHEDIR.TAG", "entry"]
    with pytest.raises(serbench.RunError, match="cannot write"):
        store.put("other", np.ones(1))


def test_an_entry_that_shows_late_on_a_network_is_waited_for_unless_the_cache_has_gone(study, monkeypatch):
    names_in, absent_until = Store.names_in, {}

    def remembering_absence(store, folder):
        found = names_in(store, folder) if time.monotonic() > absent_until.get(folder, 0) else []
        if not found and folder.startswith("fits"):
            absent_until.setdefault(folder, time.monotonic() + 1.5)
        return found

    monkeypatch.setattr(Store, "names_in", remembering_absence)
    assert study.write().run().ok
    shutil.rmtree((store := Store.open(None)).root)
    with pytest.raises(serbench.RunError, match="lost an entry"):
        store.insist("entry", lambda: None)
