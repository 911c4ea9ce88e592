import pytest
import yaml

import serbench
from support import REPOSITORY, tone, write_audio, write_emodb

RECIPES = REPOSITORY / "recipes"


@pytest.mark.parametrize(("stage", "cells", "fits"), [(1, 36, 150), (2, 3280, 2000), (3, 66, 275)])
def test_each_stage_of_the_robustness_paper_plans_the_papers_work(tmp_path, stage, cells, fits):
    write_emodb(tmp_path / "emodb", ["03", "10", "11", "12", "15", "08", "09", "13", "14", "16"], texts=1)
    write_audio(tmp_path / "musan" / "noise.wav", tone())
    workload = serbench.plan(RECIPES / f"robustness-stage{stage}.yaml", data=tmp_path, jobs=1)
    assert (workload.cells, workload.fits) == (cells, fits)


def test_the_whole_robustness_paper_is_its_three_stages():
    whole, *stages = (yaml.safe_load(file.read_bytes()) for file in sorted(RECIPES.glob("robustness*"), reverse=True))
    for section in ("conditions", "experiments"):
        assert whole[section] == {name: entry for stage in stages for name, entry in stage[section].items()}


def test_the_hierarchical_recipe_plans_both_splits_on_what_is_present(study):
    write_audio(study.emodb / "03a01Aa.wav", tone(seed=1))
    write_audio(study.emodb / "08a01Aa.wav", tone(seed=2))
    write_audio(study.emodb / "03a01Fa.wav", tone(seed=3))
    write_audio(study.emodb / "08a01Fa.wav", tone(seed=4))
    sets = serbench.plan(RECIPES / "hierarchical.yaml", data=study.data, jobs=1).training_sets
    assert sets["corpus"].tolist() == ["emodb", "integrated", "emodb", "integrated", "emodb"]
    assert sets["cells"].tolist() == [6, 6, 6, 6, 2]
