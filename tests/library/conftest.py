"""Every test here that uses a workspace runs on both engines."""

import secrets

import pytest
from sqlalchemy import create_engine, make_url

from tests.support.postgres import postgres_server
from tools.settings import Settings


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as url:
        engine = create_engine(url, isolation_level="AUTOCOMMIT")
        yield engine
        engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    return on_engine(request, tmp_path)


def on_engine(request, tmp_path):
    if request.param == "sqlite":
        return Settings(workspace=tmp_path / "workspace")
    server, name = request.getfixturevalue("postgres"), f"test_{secrets.token_hex(4)}"
    with server.connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
    url = make_url(server.url).set(database=name).render_as_string(hide_password=False)
    return Settings(workspace=tmp_path / "workspace", database_url=url)


@pytest.fixture
def sources(legajo):
    return legajo.sources


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "files"
