import pytest

from tests.support.drafts import add_matters
from tests.support.scripted_model import scripted

__all__ = ["scripted"]


@pytest.fixture
def sources(legajo):
    return add_matters(legajo)
