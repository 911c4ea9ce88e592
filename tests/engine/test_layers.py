import ast
import subprocess
import sys

import serbench
from serbench.tasks.kinds import METRICS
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
    "errors emotions notices spelling stamps",
    "audio tables",
    "tasks",
    "components",
    "benchmark execution",
    "corpus results",
    "planning reporting",
    "features",
    "fitting",
    "studies authoring",
    "models",
    "api",
    "cli",
    "__main__",
]


def test_planning_has_no_way_to_decode_download_or_store():
    barred = ("audio", "execution.session", "execution.executor", "execution.cache.store", "components.registry")
    assert not [name for name in imports("serbench/planning") if name.removeprefix("serbench.").startswith(barred)]


def test_only_tasks_know_a_metric_by_name():
    named = set()
    for folder in ("serbench", "plugins/serbench_plugins"):
        for file in (REPOSITORY / folder).rglob("*.py"):
            texts = {node.value for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Constant)}
            if texts & set(METRICS):
                named.add(file.parent.name)
    assert named == {"tasks"}


def test_a_worker_imports_no_pandas():
    source = (
        "import sys, serbench.fitting.job, serbench.features.job, serbench.corpus.facts; print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", source], text=True).strip() == "False"


def test_imports_run_one_way():
    level = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
    upward = set()
    for file in (REPOSITORY / "serbench").rglob("*.py"):
        own = file.relative_to(REPOSITORY / "serbench").parts[0].removesuffix(".py")
        for used in (name.split(".")[1] for name in imports_of(file) if name.startswith("serbench.")):
            if used != own and level[used] >= level[own]:
                upward.add((own, used))
    assert upward == set()
