"""What begins and ends a session, and what the audit log says."""

import sqlite3
import time
import zipfile
from contextlib import closing, nullcontext

import pytest
from click.testing import CliRunner

from legajo import Legajo
from tests.fixtures.new_format import FIXTURES
from tests.support.office import files_holding
from tests.support.postgres import postgres_server
from tools.errors import LegajoError, NotAllowed
from tools.settings import Settings
from ui.cli.main import legajo as command_line

ISSUER = "https://login.microsoftonline.com/aaaabbbb-0000-cccc-1111-dddd2222eeee/v2.0"
ANA = {"iss": ISSUER, "sub": "1", "email": "ana@firm.example", "xms_edov": True}
HOUR = 3600


@pytest.fixture
def accounts(legajo):
    legajo.accounts.add_user("ana", email="ana@firm.example", admin=True)
    return legajo.accounts


def test_a_sessions_secret_is_never_stored(accounts, settings):
    session = accounts.sign_in_with_token(accounts.create_token("ana")[1])

    assert accounts.signed_in(session) == "ana"
    assert files_holding(settings.workspace, session) == []


@pytest.mark.parametrize(("token_days", "hours"), [(None, 30 * 24), (1, 24), ("provider", 12)])
def test_a_session_expires_and_never_outlasts_its_token(accounts, monkeypatch, token_days, hours):
    if token_days == "provider":
        session = accounts.sign_in(ANA, "id token")
    else:
        session = accounts.sign_in_with_token(accounts.create_token("ana", days=token_days)[1])
    now = time.time()

    monkeypatch.setattr(time, "time", lambda: now + (hours - 1) * HOUR)
    assert accounts.signed_in(session) == "ana"
    monkeypatch.setattr(time, "time", lambda: now + hours * HOUR)
    assert accounts.signed_in(session) is None


def test_enabling_a_user_again_revives_no_session(accounts):
    session = accounts.sign_in(ANA, "id token")

    accounts.update_user("ana", disabled=True)
    accounts.update_user("ana", disabled=False)

    assert accounts.signed_in(session) is None


def test_another_identity_ends_the_sessions_of_the_old_one(legajo, accounts):
    by_token = accounts.sign_in_with_token(accounts.create_token("ana")[1])
    by_provider = accounts.sign_in(ANA, "id token")
    with pytest.raises(LegajoError, match="lock you out"):
        legajo.as_user("ana").accounts.update_user("ana", identity=f"{ISSUER}#2")

    accounts.update_user("ana", identity=f"{ISSUER}#2")

    assert (accounts.signed_in(by_provider), accounts.signed_in(by_token)) == (None, "ana")


@pytest.mark.parametrize(
    "claims",
    [
        {"email": "ana@firm.example"},
        {"email": "ana@firm.example", "xms_edov": False},
        {"email": "ana@firm.example", "xms_edov": "0"},
        {"email": "ana@firm.example", "xms_edov": True, "email_verified": False},
        {"preferred_username": "ana@firm.example", "upn": "ana@firm.example", "xms_edov": True},
    ],
)
def test_an_address_that_nobody_vouches_for_takes_no_account(accounts, claims):
    with pytest.raises(NotAllowed):
        accounts.sign_in({"iss": ISSUER, "sub": "2", **claims}, "id token")

    assert accounts.users()[0].identity is None


def test_an_identity_is_stored_without_what_cannot_be_seen_in_it(accounts):
    accounts.update_user("ana", identity=" " + ISSUER.replace(":", ":\u2060") + "#\u200b7")

    assert accounts.signed_in(accounts.sign_in({"iss": ISSUER, "sub": "7"}, "id token")) == "ana"


def test_an_identity_pasted_into_an_earlier_release_works(tmp_path):
    with zipfile.ZipFile(FIXTURES / "format-0001.zip") as archive:
        archive.extractall(tmp_path)
    pasted = ISSUER.replace(":", ":\u2060")
    stored = [("ana", f"{pasted}#1"), ("ben", f"{ISSUER}#2"), ("ben-again", f"{pasted}#2")]
    with closing(sqlite3.connect(tmp_path / "legajo.sqlite")) as db, db:
        db.executemany("INSERT INTO users (name, identity, admin, disabled) VALUES (?, ?, 0, 0)", stored)
    accounts = Legajo.open(Settings(workspace=tmp_path)).accounts

    with closing(accounts.services):
        sessions = [accounts.sign_in({"iss": ISSUER, "sub": sub}, "id token") for sub in "12"]
        assert [*map(accounts.signed_in, sessions)] == ["ana", "ben"]


@pytest.mark.parametrize("server", [nullcontext, postgres_server], ids=["sqlite", "postgresql"])
def test_a_backup_holds_no_session_and_a_restore_leaves_none(tmp_path, server):
    with server() as url:
        legajo = Legajo.open(Settings(workspace=tmp_path / "workspace", database_url=url))
        with closing(legajo.services):
            accounts = legajo.accounts
            accounts.add_user("ana", email="ana@firm.example")
            _, token = accounts.create_token("ana")
            ended, live = accounts.sign_in(ANA, "her id token"), accounts.sign_in_with_token(token)
            legajo.backups.create(tmp_path / "saved.zip")
            assert accounts.sign_out(ended) == "her id token"
            assert accounts.signed_in(live) == "ana"

            legajo.backups.restore(tmp_path / "saved.zip", replace=True)

            assert (accounts.signed_in(ended), accounts.signed_in(live)) == (None, None)
            assert accounts.signed_in(accounts.sign_in_with_token(token)) == "ana"
            assert accounts.audit()[0].action == "restore"
    with zipfile.ZipFile(tmp_path / "saved.zip") as archive:
        assert b"her id token" not in archive.read("legajo.sqlite")


def test_the_audit_log_says_what_was_done_to_what(legajo, accounts, settings, tmp_path):
    def log():
        typed = ["audit", "--workspace", str(settings.workspace)]
        return CliRunner().invoke(command_line, typed, catch_exceptions=False).stdout

    with closing(sqlite3.connect(tmp_path / "sales.db")) as db:
        db.execute("CREATE TABLE orders (amount INTEGER)")
    legajo.databases.connect("sales", f"sqlite:///{tmp_path / 'sales.db'}")
    legajo.databases.save("sales", "How many orders are there?", "SELECT COUNT(*) FROM orders")
    (lease,) = legajo.sources.upload("lease.md", b"# Quarzo lease\n\nThirty days.", "olmedo").sources
    ana = legajo.as_user("ana")
    ana.sources.upload("mine.md", b"# My diagnosis\n\nAll is well.", private=True)
    accounts.update_user("ana", admin=False)
    accounts.grant("default", "ana", "reader")
    ana.databases.save("sales", "What is my bonus?", "SELECT SUM(amount) FROM orders")
    token, _ = accounts.create_token("ana", "laptop")
    accounts.grant("olmedo", "ana", "reader")

    for named in (
        'database "sales"',
        'query "How many orders are there?"',
        'source "Quarzo lease" in olmedo',
        f"token {token.id} of ana (laptop)",
        "ana in olmedo",
        "a private source",
        "a private query",
    ):
        assert named in log()
    assert "diagnosis" not in log() and "bonus" not in log()

    legajo.sources.remove([lease])
    accounts.revoke_token(token.id)

    assert log().count(f"a removed source ({lease})") == log().count(f"token {token.id} of ana") == 2
    assert "Quarzo" not in repr(accounts.audit())
