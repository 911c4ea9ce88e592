from itertools import product

import numpy as np
import soundfile

import serbench


def test_both_components_keep_the_contract_and_run(tmp_path):
    (tmp_path / "helpline").mkdir()
    rng = np.random.default_rng(0)
    for speaker, (emotion, hz), take in product(["f01", "m02", "f03"], [("angry", 300), ("sad", 120)], range(4)):
        synthetic = 0.3 * np.sin(2 * np.pi * hz * np.arange(8000) / 16000) + 0.01 * rng.standard_normal(8000)
        soundfile.write(tmp_path / "helpline" / f"{speaker}-{emotion}-{take}.wav", synthetic, 16000)
    serbench.assert_contract("helpline", "lda", data=tmp_path)

    study = tmp_path / "study.yaml"
    study.write_text("experiments: {calls: {corpora: [helpline], features: [mfcc_d_a], classifiers: [lda]}}")
    assert serbench.run(study, out=tmp_path / "run", cache=tmp_path / "cache").scores["uar"].item() == 1
