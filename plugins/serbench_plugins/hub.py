"""A model's files, in a folder or from Hugging Face. Only settings and one set of weights are fetched, never code."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

import serbench

# transformers 5 keeps the front end's settings inside the processor's.
FRONT_ENDS = ("preprocessor_config.json", "processor_config.json")
WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")


Revision = Annotated[str, Field(description="A branch, tag or commit of a model on Hugging Face.")]


@dataclass(frozen=True)
class SavedModel:
    """`model` is a folder, or a name on Hugging Face, which must be downloaded before anything else is asked."""

    model: str | Path
    revision: str

    def download(self) -> None:
        if isinstance(self.model, str):
            _download(self.model, self.revision)

    @cached_property
    def folder(self) -> Path:
        if isinstance(self.model, Path):
            return self.model
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(self.model, "config.json", revision=self.revision, local_files_only=True)).parent

    @cached_property
    def config(self) -> dict[str, Any]:
        return read_json(self.folder / "config.json")

    @property
    def pinned(self) -> dict[str, Any]:
        """A downloaded model's folder is named by its commit."""
        return {} if isinstance(self.model, Path) else {"revision": self.folder.name}

    def check_files(self) -> None:
        front_end_settings(self.folder)
        weight_files(self.folder)


def weight_files(folder: Path) -> list[Path]:
    if not (file := _first_present(folder, WEIGHTS)):
        raise serbench.InputError(f"{folder} has no weights, such as {WEIGHTS[0]}. Save the model there.")
    return [folder / shard for shard in _shards(file)] if file.suffix == ".json" else [file]


def _shards(index: Path) -> list[str]:
    return sorted(set(read_json(index)["weight_map"].values()))


def loaded(auto_class: str, folder: Path) -> tuple[Any, list[str]]:
    """A model in float32, by one of transformers' classes; and the weights that the folder lacks, which are random."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.backends.cudnn.allow_tf32 = False
    model, report = getattr(transformers, auto_class).from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True, trust_remote_code=False, local_files_only=True
    )
    # A vector for masking is of use only in training.
    missing = sorted(key for key in report["missing_keys"] if "masked_spec_embed" not in key)
    return model.eval().requires_grad_(False), missing


def _download(model: str, revision: str) -> None:
    """A file that has to be fetched shows a progress bar."""
    from huggingface_hub import hf_hub_download

    try:
        folder = Path(hf_hub_download(model, "config.json", revision=revision)).parent
        _download_first(model, folder, FRONT_ENDS)
        if (weights := _download_first(model, folder, WEIGHTS)) and weights.suffix == ".json":
            for shard in _shards(weights):
                hf_hub_download(model, shard, revision=folder.name)
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise serbench.InputError(
            f"{model} is no folder (relative paths start at the data folder), and cannot be had from Hugging Face: "
            f"{reason}"
        ) from None


def _download_first(model: str, folder: Path, names: tuple[str, ...]) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    if present := _first_present(folder, names):
        return present
    for name in names:
        try:
            return Path(hf_hub_download(model, name, revision=folder.name))
        except EntryNotFoundError:
            continue
    return None


def front_end_settings(folder: Path) -> dict[str, Any]:
    for file in (folder / name for name in FRONT_ENDS if (folder / name).is_file()):
        settings = read_json(file)
        settings = settings.get("feature_extractor") or settings.get("audio_processor") or settings
        if "sampling_rate" in settings or "feature_extractor_type" in settings:
            return dict(settings)
    raise serbench.InputError(
        f"{folder} has no {FRONT_ENDS[0]}, which says how the model takes its audio. Save its feature extractor or"
        " processor there too, with save_pretrained."
    )


def read_json(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        raise serbench.InputError(f"{file.parent} has no readable {file.name}, so it is not a saved model") from None


def _first_present(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
