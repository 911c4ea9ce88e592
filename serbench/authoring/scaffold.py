"""Writing a new plugin project."""

import keyword
import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from serbench.components.registry import Registry
from serbench.errors import InputError, unknown

KINDS = ("corpus", "augmenter", "features", "classifier", "system", "split")


def scaffold(registry: Registry, folder: Path, kind: str) -> list[Path]:
    """The folder's name gives the component's: `my-model` makes `my_model`, in the module `serbench_my_model`."""
    name = re.sub(r"[^a-z0-9]+", "_", folder.absolute().name.lower()).strip("_").removeprefix("serbench_")
    module, cls = f"serbench_{name}", name.title().replace("_", "")
    if kind not in KINDS:
        raise InputError(f"--kind: {unknown('kind', kind, KINDS)}")
    if not cls.isidentifier() or keyword.iskeyword(cls):
        raise InputError(f"the folder's name should start with a letter, since it names the component: '{folder.name}'")
    if any(name in classes for classes in registry.classes.values()) or find_spec(module):
        raise InputError(f"the name '{name}' is taken. Give the folder another.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} should be a new or empty folder")
    templates = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}.py": f"{kind}.py",
        f"test_{name}.py": "test_corpus.py" if kind == "corpus" else "test.py",
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, template in templates.items():
            text = Template(files("serbench.authoring").joinpath("templates", f"{template}.in").read_text("utf-8"))
            project = module.replace("_", "-")
            (folder / file).write_text(text.substitute(name=name, module=module, cls=cls, project=project), "utf-8")
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from None
    return [folder / file for file in templates]
