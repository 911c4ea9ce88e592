import pytest

import serbench
from support import write_emodb


def test_every_built_in_that_can_be_checked_here_passes(tmp_path):
    """The other loaders meet generated files in the loaders' own contract test, and encoders have their own tests."""
    write_emodb(tmp_path / "emodb")
    listed = serbench.list_components()
    checks = serbench.check_plugins(
        *(name for name in listed["name"] if name not in ("pretrained", "finetune")), data=tmp_path
    )
    assert checks[checks["status"] == "failed"].values.tolist() == []
    skipped = checks[(checks["status"] == "skipped") & (checks["kind"] != "corpus")]
    assert set(skipped["name"]) <= {"opensmile", "attentive", "checkpoint"}
    assert {"demo", "emodb", "integrated"} <= set(checks["name"][checks["status"] == "ok"])


BROKEN = """
    from sklearn.ensemble import RandomForestClassifier

    class Features(serbench.FeatureSet):
        fault: str

        def extract_batch(self, clips):
            return [self.one(samples, len(clips)) for samples in clips]

        def selected_from(self):
            return (Features(fault="none"), [0]) if self.fault == "selection" else None

        def one(self, samples, batch):
            if self.fault == "input":
                samples *= 2
            return {
                "random": np.random.default_rng().random(1),
                "ragged": samples[:1000],
                "quiet": [np.nan if samples.max() < 1e-4 else 0],
                "batch": [batch],
                "selection": [1],
            }.get(self.fault, [0])

    class Unseeded(serbench.Classifier):
        def build(self, seed):
            return RandomForestClassifier(3, max_samples=2, random_state=np.random.default_rng().integers(10**9))

    class Leaky(serbench.Split):
        def split(self, clips, seed):
            yield clips.index % 2 == 0, clips.index % 2 == 1

    class Fading(serbench.Augmenter):
        def apply(self, samples, draw):
            return samples * np.hanning(1000)

    class Unlabelled(serbench.Corpus):
        def describe(self, path):
            return serbench.Labels(path.stem[:2], "anger", path.stem[:3])

    @serbench.hookimpl
    def serbench_feature_sets():
        return {"features": Features}

    @serbench.hookimpl
    def serbench_classifiers():
        return {"unseeded": Unseeded}

    @serbench.hookimpl
    def serbench_splits():
        return {"leaky": Leaky}

    @serbench.hookimpl
    def serbench_augmenters():
        return {"fading": Fading}

    @serbench.hookimpl
    def serbench_corpora():
        return {"unlabelled": Unlabelled}
"""


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("{features: {fault: input}}", "changes its input"),
        ("{features: {fault: random}}", "two results"),
        ("{features: {fault: ragged}}", "differ in length"),
        ("{features: {fault: quiet}}", "NaN or infinity on the quiet clip"),
        ("{features: {fault: batch}}", "others in its batch"),
        ("{features: {fault: selection}}", "not the values that selected_from"),
        ("features", "skipped: features needs the option 'fault'"),
        ("unseeded", "differently from the same seed"),
        ("leaky", "leaks"),
        ("fading", "raised ValueError"),
        ("{unlabelled: {path: emodb}}", "two different recordings"),
    ],
)
def test_each_breach_is_found_and_named(study, written, message):
    study.plugin(BROKEN)
    with pytest.raises(AssertionError, match=message):
        serbench.assert_contract(written, plugins=["mine.py"])


def test_the_command_exits_1_on_a_breach_and_2_on_an_unknown_name(study):
    study.plugin(BROKEN)
    done = study.cli("plugin", "check", "leaky", "holdout", "--plugin", "mine.py")
    assert (done.returncode, "1 ok, 0 skipped, 1 failed" in done.stdout) == (1, True)
    assert study.cli("plugin", "check", "holdot").returncode == 2
