"""Importing a plugin file, and the modules beside it, as they are on disk now."""

import re
import sys
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

from serbench.errors import InputError, summary

_added_folders: list[Path] = []


def forget_plugin_folders() -> None:
    """Undo earlier imports from beside plugin files, so that a long-lived process sees edits to them."""
    for name, module in list(sys.modules.items()) if _added_folders else ():
        file, top = Path(getattr(module, "__dict__", {}).get("__file__") or ""), name.partition(".")[0]
        if any(file == folder / f"{top}.py" or file.is_relative_to(folder / top) for folder in _added_folders):
            del sys.modules[name]
    sys.path[:] = [entry for entry in sys.path if Path(entry) not in _added_folders]
    _added_folders.clear()
    invalidate_caches()


def import_plugin_file(path: Path, position: int = 0) -> ModuleType:
    """Run the file as a module. It may import its neighbours, which never shadow an installed library.

    `position` counts the earlier plugin files of the same name.
    """
    if not path.is_file():
        raise InputError(f"the plugin file {path} does not exist")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
        _added_folders.append(path.parent)
    module = ModuleType(_module_name(path, position))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Bytecode is matched to source by size and whole seconds, so it can outlive a quick edit to a neighbour.
    previous, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"the plugin file {path.name} failed to load: {summary(error)}") from error
    finally:
        sys.dont_write_bytecode = previous
    return module


def _module_name(path: Path, position: int) -> str:
    """Saved models name their classes by it, so it does not depend on the file's folder."""
    name = "serbench_file_" + re.sub(r"\W", "_", path.stem)
    return f"{name}_{position}" if position else name
