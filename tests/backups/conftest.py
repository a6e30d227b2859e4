"""Every test here that uses a workspace runs on both engines."""

from contextlib import closing

import pytest

from legajo import Legajo
from legajo.process import Process
from tests.library.conftest import postgres, settings
from tests.support.keyrings import memory_keyring
from tools.scope import LOCAL_USER
from tools.settings import Settings

__all__ = ["memory_keyring", "postgres", "settings"]


@pytest.fixture
def elsewhere(tmp_path):
    """An empty workspace on SQLite."""
    with closing(Process(Settings(workspace=tmp_path / "elsewhere"))) as services:
        yield Legajo(services, LOCAL_USER)


@pytest.fixture
def shelf(tmp_path):
    """The folder that backups go to."""
    (tmp_path / "shelf").mkdir()
    return tmp_path / "shelf"


@pytest.fixture
def back_up(legajo, shelf):
    def create(of=legajo):
        of.backups.create(path := shelf / f"{len(list(shelf.iterdir()))}.zip")
        return path

    return create


@pytest.fixture
def restore(legajo):
    return lambda path, **options: legajo.backups.restore(path, replace=True, **options)
