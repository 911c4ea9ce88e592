import ast

import serbench
from support import REPOSITORY


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports(folder):
    return (name for file in (REPOSITORY / folder).rglob("*.py") for name in imports_of(file))


def test_the_engine_imports_no_plugin():
    assert not [name for name in imports("serbench") if name.startswith("serbench_")]


def test_built_ins_use_only_the_public_api():
    used = {name for folder in ("plugins", "corpora") for name in imports(folder) if name.startswith("serbench.")}
    assert used
    assert used <= {f"serbench.{name}" for name in serbench.__all__}


LAYERS = [
    "errors emotions notices reads spelling",
    "audio options",
    "tables",
    "grids plugin_files components copies",
    "hooks",
    "registry results",
    "benchmark cache",
    "work",
    "identities",
    "session ingredients",
    "corpus reporting",
    "planning",
    "running authoring",
    "models",
    "api terminal",
    "cli",
    "__main__",
]


def test_imports_run_one_way():
    level = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
    upward = set()
    for file in (REPOSITORY / "serbench").rglob("*.py"):
        own = file.relative_to(REPOSITORY / "serbench").parts[0].removesuffix(".py")
        for used in (name.split(".")[1] for name in imports_of(file) if name.startswith("serbench.")):
            if used != own and level[used] >= level[own]:
                upward.add((own, used))
    assert upward == set()
