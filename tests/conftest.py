import gc
import os

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", OPENBLAS_NUM_THREADS="1")
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # the tests already fill the cores, so commands use one unless given --jobs
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every server and command that a test starts compiles the project

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of the real window and of the page run only with `pytest -m screen`."""
    for item in items:
        if item.path.name.startswith(("test_real_window", "test_page")):
            item.add_marker("screen")


def pytest_collection_finish():
    """The garbage collector would take a fifth of the time, going over and over all that has been imported."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """No test sees the real application folder, or writes into the checkout."""
    monkeypatch.setattr(
        "tactful_survey.storage.store.user_data_path", lambda *_, **__: tmp_path / "home" / "tactful-pong"
    )
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TACTFUL_DATA", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_syncing(monkeypatch):
    """Only a power cut would show the difference. Servers and commands in processes of their own still sync."""
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "answers é"


@pytest.fixture
def no_waiting(monkeypatch):
    """A save that fails is tried again with no pause."""
    monkeypatch.setattr("time.sleep", lambda _: None)
