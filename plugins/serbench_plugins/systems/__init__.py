"""The built-in systems."""

import serbench
from serbench_plugins.systems.checkpoint import Checkpoint
from serbench_plugins.systems.finetune import Finetune
from serbench_plugins.systems.predictions import Predictions


@serbench.hookimpl
def serbench_systems() -> dict[str, type[serbench.System]]:
    return {"pair": serbench.Pair, "checkpoint": Checkpoint, "predictions": Predictions, "finetune": Finetune}
