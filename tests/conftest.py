import datetime as dt
import os

import pytest
from hypothesis import settings as hypothesis

from legajo import Legajo
from legajo.process import Process
from tools.scope import LOCAL_USER
from tools.settings import Settings
from tools.storage.preferences import Region
from tools.turn import Turn

hypothesis.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.load_profile("seeded")

NOW = dt.datetime(2025, 3, 12, 10, 0, tzinfo=dt.UTC)

# A developer's own model, keys, keyring and workspace must never reach a test.
PROVIDERS = ("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_API_", "OLLAMA_")
for name in list(os.environ):
    if name.startswith(("LEGAJO_", "LANGSMITH_", "LANGCHAIN_", "TAVILY_", "LLAMA_CLOUD_", *PROVIDERS)):
        del os.environ[name]
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["LEGAJO_KEYLESS_SEARCH_URL"] = "none"


@pytest.fixture
def settings(tmp_path):
    return Settings(workspace=tmp_path / "workspace")


@pytest.fixture
def services(settings):
    """An empty workspace on Wednesday 12 March 2025, where the day comes before the month."""
    services = Process(settings, clock=lambda: NOW)
    services.workspace.preferences.set(Region(time_zone="UTC", day_first=True))
    yield services
    services.close()


@pytest.fixture
def legajo(services):
    return Legajo(services, LOCAL_USER)


@pytest.fixture
def events():
    return []


@pytest.fixture
def turn(services, events):
    """The context for running one specialist alone, with no language model."""
    return Turn(services.workspace.scope(LOCAL_USER), "thread", None, events.append)


# Their PostgreSQL variants would take CI past its time limit. Erasure, access, formats and SQL keep theirs.
SLOW_ON_POSTGRESQL = {
    "library": {"mail", "versions", "files", "rereading", "moving", "chats", "pasted"},
    "backups": {"access", "secrets", "copying", "crashes"},
    "matters": {"agenda"},
    "channels": {"answering"},
    "connectors": {"folders", "running"},
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        slow = SLOW_ON_POSTGRESQL.get(item.path.parent.name, ())
        if item.path.stem.removeprefix("test_") in slow and "postgresql" in item.name.partition("[")[2]:
            item.add_marker(pytest.mark.full)
