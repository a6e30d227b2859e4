import pytest

from evals.benchmarks.review import amendment, lease, reader
from tests.support.scripted_model import scripted  # noqa: F401


@pytest.fixture
def model(scripted):  # noqa: F811
    scripted.otherwise = reader
    return scripted


@pytest.fixture
def add(legajo):
    def add(name, text, collection="leases", **options):
        return legajo.sources.upload(name, text.encode(), collection, **options).sources[0]

    return add


@pytest.fixture
def leases(add):
    """One landlord's three leases, and an amendment to the second."""
    return [*(add(f"lease-{at}.md", lease(at)) for at in range(3)), add("amendment.md", amendment(1))]
