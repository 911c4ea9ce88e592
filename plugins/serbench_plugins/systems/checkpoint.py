from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

import serbench
from serbench_plugins import hub, neural
from serbench_plugins.systems.options import Labels, Range

HEADS = ("ForSequenceClassification", "ForAudioClassification")
RATINGS = {"arousal", "activation", "valence", "dominance"}
LONGEST_SECONDS = 30  # Whisper's front end would drop the rest


class Checkpoint(serbench.System):
    """A Hugging Face audio classification or regression model, scored as it is. Needs the `pretrained` extra."""

    is_pretrained = True

    model: serbench.NameOrPath = Field(description="A name on Hugging Face, or a folder.")
    labels: Labels = {}
    range: Range = None
    revision: hub.Revision = "main"

    @cached_property
    def _saved(self) -> hub.SavedModel:
        return hub.SavedModel(self.model, self.revision)

    def check(self) -> None:
        neural.check_installed("torch", "transformers")
        self._saved.download()
        self._saved.check_files()
        if self._saved.config.get("auto_map"):
            raise serbench.InputError(f"{self.model} needs code of its own, which is never run. Wrap it in a plugin.")
        architectures = self._saved.config.get("architectures") or []
        if architectures and not any(name.endswith(HEADS) for name in architectures):
            raise serbench.InputError(
                f"{self.model} is a {architectures[0]}, which is no audio classifier of transformers. For an encoder,"
                " use `pretrained` or `finetune`. For a head of its own, write a plugin system."
            )
        known = [*self._own_labels, *map(str, range(len(self._own_labels)))]
        if strangers := [label for label in self.labels if label not in known]:
            raise serbench.InputError(*(serbench.unknown("label", label, self._own_labels) for label in strangers))

    @cached_property
    def _own_labels(self) -> list[str]:
        config = self._saved.config
        if not (by_id := config.get("id2label")):
            return [f"LABEL_{number}" for number in range(config.get("num_labels", 2))]
        return [str(by_id[key]) for key in sorted(by_id, key=int)]

    def answer_names(self) -> list[str]:
        own = enumerate(self._own_labels)
        return [self.labels.get(label) or self.labels.get(str(number), label) for number, label in own]

    @cached_property
    def _is_regression(self) -> bool:
        names = {name.casefold() for name in self.answer_names()}
        if problem := self._saved.config.get("problem_type"):
            return bool(problem == "regression")
        return len(self._own_labels) == 1 or names <= RATINGS

    def learns_task(self, task: str) -> bool:
        if task == "ratings" and not self._is_regression:
            raise serbench.InputError(
                f"{self.model} is a classifier, and cannot give ratings. If it does, set problem_type to regression in"
                " its config.json."
            )
        return True

    def rating_range(self) -> tuple[float, float] | None:
        return self.range

    def pinned_options(self) -> dict[str, Any]:
        return self._saved.pinned

    def cache_identity(self) -> dict[str, Any]:
        return {"model": self.model, "labels": self.answer_names()} | self.pinned_options()

    def uses_gpu(self) -> bool:
        return neural.is_on_gpu()

    @cached_property
    def _loaded(self) -> tuple[Any, Any, list[str]]:
        """Its front end, its network, and the weights that it lacks."""
        import transformers

        network, missing = hub.loaded("AutoModelForAudioClassification", self._saved.folder)
        front_end = transformers.AutoFeatureExtractor.from_pretrained(self._saved.folder, trust_remote_code=False)
        return front_end, network.to(serbench.torch_device()), missing

    def predict(self, samples: np.ndarray) -> dict[str, float]:
        """Probabilities, or a regression's own values. A long clip gets their mean over equal windows."""
        windows = np.array_split(samples, -(-len(samples) // (LONGEST_SECONDS * serbench.RATE)))
        answer: dict[str, float] = defaultdict(float)
        for name, value in zip(self.answer_names(), np.mean(list(map(self._outputs, windows)), axis=0), strict=True):
            answer[name] += float(value)
        return answer

    def _outputs(self, samples: np.ndarray) -> np.ndarray:
        import soxr

        front_end, network, missing = self._loaded
        if missing:
            raise ValueError(f"{self.model} lacks weights that would be drawn at random, such as {missing[0]}")
        if (rate := front_end.sampling_rate) != serbench.RATE:
            samples = soxr.resample(samples, serbench.RATE, rate)
        (logits,) = network(**front_end(samples, sampling_rate=rate, return_tensors="pt").to(network.device)).logits
        if self._is_regression:
            return logits.cpu().numpy()
        is_multi_label = network.config.problem_type == "multi_label_classification"
        return (logits.sigmoid() if is_multi_label else logits.softmax(dim=0)).cpu().numpy()
