import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import SharedWorker, Study, drawing_figures

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

REAL_DATA = Path(os.environ["SERBENCH_TEST_DATA"]).absolute() if os.environ.get("SERBENCH_TEST_DATA") else None
for name in ("SERBENCH_DATA", "SERBENCH_DEVICE", "SERBENCH_MEMORY_GB", "COLUMNS", "FORCE_COLOR"):
    os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SERBENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session", autouse=True)
def shared_worker():
    """Starting workers would take most of the tests' time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("serbench.execution.executor.LocalWorkers", SharedWorker)
        yield
    SharedWorker(1).restart()


@pytest.fixture(scope="session", autouse=True)
def no_figures():
    """Drawing would take much of the rest. A test that looks at figures asks for them with `drawing_figures`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("serbench.reporting.write.MOST_FIGURES", 0)
        yield


@pytest.fixture
def figures():
    with drawing_figures():
        yield


@pytest.fixture
def own_workers(monkeypatch):
    """Each command starts its own, as it does for users."""
    monkeypatch.setattr("serbench.execution.executor.LocalWorkers", SharedWorker.__base__)


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    if REAL_DATA is None:
        pytest.skip("needs real corpora: set SERBENCH_TEST_DATA to a data folder")
    return REAL_DATA
