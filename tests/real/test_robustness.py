import pytest

import serbench
from serbench.results.training_sets import best_case
from support import REPOSITORY


def test_training_on_every_scenario_gives_the_papers_findings(real_data, tmp_path):
    noise = next((real_data / name for name in ("musan", "noise") if (real_data / name).exists()), None)
    if noise is None:
        pytest.skip("needs a folder of noise named musan or noise")
    (tmp_path / "emodb").symlink_to(real_data / "emodb")
    (tmp_path / "musan").symlink_to(noise)
    board = serbench.run(REPOSITORY / "recipes" / "robustness-stage3.yaml", data=tmp_path).boards[-1]
    *singles, stacked = board.by_condition.mean(axis=1)
    assert stacked <= 0.385
    assert min(singles) - stacked >= 0.04
    assert abs(stacked - best_case(board).mean(axis=1).item()) <= 0.04
