import pytest

from legajo.process import Process
from tests.support.keyrings import memory_keyring
from tests.support.scripted_model import scripted
from tools.settings import Settings

__all__ = ["memory_keyring", "scripted"]


@pytest.fixture
def process(services):
    """Opens the same workspace as another process would, with these settings in its environment."""
    opened = []

    def process(**environment):
        opened.append(Process(Settings(workspace=services.workspace.folder, **environment)))
        return opened[-1]

    yield process
    for each in opened:
        each.close()
