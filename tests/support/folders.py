"""A connected folder, for tests."""

import pytest

from tests.library.conftest import postgres, settings
from tests.support.workspaces import write
from tools.connectors.folders import kind

__all__ = ["drive", "postgres", "settings"]

RENT = "# Lease\n\nThe monthly rent of the Olmedo warehouse is 900 euros. The gate code is zanzibar.\n"
MEALS = "# Travel policy\n\nStaff may claim 40 euros a day for meals.\n"
FEES = "# Fees\n\nThe audit costs 7000 euros.\n"


class Drive:
    def __init__(self, legajo, path):
        self.legajo, self.path = legajo, path

    def __truediv__(self, name):
        return self.path / name

    def connect(self, files, **options):
        for name, text in files.items():
            write(self / name, text)
        self.legajo.connectors.add_folder(self.path, **options)
        return self.sync()

    def sync(self):
        (synced,) = self.legajo.connectors.sync()
        return synced

    def titles(self):
        """Each source's title, with a star if it is missing."""
        return sorted(one.title + "*" * one.missing for one in self.legajo.sources.list())


@pytest.fixture
def drive(legajo, tmp_path, monkeypatch):
    """Files settle at once, and are searched by their words alone."""
    monkeypatch.setattr(kind, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(legajo.services.indexer, "finish", lambda *_, **__: None)
    monkeypatch.setattr(legajo.services.indexer, "_embed", lambda *_: iter(()))
    (tmp_path / "drive").mkdir()
    return Drive(legajo, tmp_path / "drive")
