import uuid

import pytest
from pydantic import SecretStr

from tests.library.conftest import on_engine, postgres  # noqa: F401
from tests.support.dovecot import dovecot_server
from tests.support.keyrings import memory_keyring  # noqa: F401
from tests.support.mailboxes import SECRET_KEY, Mailbox, TokenServer
from tools.readers.isolation import ReaderProcess
from tools.readers.reading import read
from tools.web.settings import WebSettings


@pytest.fixture(scope="package")
def provider():
    with TokenServer() as server:
        yield server


@pytest.fixture(scope="package")
def dovecot(provider):
    with dovecot_server(f"{provider.url}/tokeninfo?token=") as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.full)])
def settings(request, tmp_path):
    return on_engine(request, tmp_path).model_copy(update={"secret_key": SecretStr(SECRET_KEY)})


@pytest.fixture
def quickly(memory_keyring, monkeypatch):  # noqa: F811
    """Without a reader's process to start, or a slow hash for each password."""
    monkeypatch.setattr(ReaderProcess, "read", staticmethod(read))


@pytest.fixture
def new_mailbox(legajo, dovecot):
    """A member who edits the matters olmedo and soto, with an empty mailbox that is not yet connected."""
    legajo.configuration.set(WebSettings(allowed_hosts=[f"127.0.0.1:{dovecot.port}"]))
    for matter in ("olmedo", "soto"):
        legajo.accounts.add_collection(matter)

    def make(name):
        legajo.accounts.add_user(name, email=f"{name}@firm.example")
        for matter in ("olmedo", "soto"):
            legajo.accounts.grant(matter, name, "editor")
        return Mailbox(dovecot, f"{name}{uuid.uuid4().hex[:8]}", legajo.as_user(name))

    return make


@pytest.fixture
def ana(new_mailbox):
    return new_mailbox("ana")
