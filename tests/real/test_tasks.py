import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from sklearn.metrics import f1_score


def test_cremads_votes_and_rated_intensity_are_learnt_and_scored_as_others_compute_them(study, real_data):
    lists = {"corpora": ["cremad"], "features": ["ec2010"], "classifiers": ["ridge", "majority"]}
    results = study.write(target="votes", **lists).run(data=real_data)
    learnt, baseline = results.scores.itertuples()
    rows = results.predictions.query("cell == 0")
    true, predicted = (rows.filter(regex=f"^{prefix}").to_numpy() for prefix in ("votes_", "score_"))
    assert learnt.soft_f1 == pytest.approx(f1_score(true > 1 / 6, predicted > 1 / 6, average="macro"))
    assert learnt.js_divergence == pytest.approx(np.mean(jensenshannon(true, predicted, base=2, axis=1) ** 2), abs=1e-5)
    assert learnt.score_low > baseline.score_high

    results = study.write(target={"ratings": ["rated_intensity"]}, **lists).run(data=real_data)
    x, y = results.predictions.query("cell == 0")[["rating", "predicted_rating"]].to_numpy().T
    ccc = 2 * np.cov(x, y, bias=True)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)
    assert results.scores["ccc"][0] == pytest.approx(ccc)
    assert results.scores["score_low"][0] > 0
