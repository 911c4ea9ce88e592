import ast

import serbench
from support import REPOSITORY


def imports(folder):
    for file in (REPOSITORY / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_engine_imports_no_plugin():
    assert not [name for name in imports("serbench") if name.startswith("serbench_")]


def test_built_ins_use_only_the_public_api():
    used = {name for folder in ("plugins", "corpora") for name in imports(folder) if name.startswith("serbench.")}
    assert used
    assert used <= {f"serbench.{name}" for name in serbench.__all__}
