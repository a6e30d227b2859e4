import pytest

from tests.support.workspaces import write


@pytest.fixture
def workspace(settings):
    return settings.workspace


@pytest.fixture
def invoices(tmp_path):
    for number in range(6):
        write(
            tmp_path / "invoices" / f"{number}.md", f"# Factura {number}\n\nLa factura {number} está vencida."
        )
    return tmp_path / "invoices"
