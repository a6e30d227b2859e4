import pytest

from tests.library.conftest import postgres, settings  # noqa: F401
from tests.support.matters import MATTER, add, reader
from tests.support.scripted_model import scripted  # noqa: F401


@pytest.fixture
def model(scripted):  # noqa: F811
    scripted.otherwise = reader
    return scripted


@pytest.fixture
def arrive(legajo, model):
    """Adds files to the matter, and brings it up to date. Returns their sources' ids."""

    def arrive(*names):
        sources = add(legajo, *names)
        legajo.matters.refresh(MATTER)
        return sources

    return arrive
