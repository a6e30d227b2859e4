"""No secret travels in clear, and a restore names those to enter again."""

import re
import shlex
import sqlite3
import zipfile
from contextlib import closing

import pytest
from click.testing import CliRunner
from pydantic import SecretStr
from sqlalchemy import select, update

from legajo import Legajo
from tests.support.postgres import PASSWORD
from tests.support.workspaces import holders, variables_of
from tools.settings import Settings
from tools.storage.tables.databases import databases
from tools.storage.transactions import DATABASE_FILE
from ui.cli.main import legajo as command_line

ENDPOINT = "http://127.0.0.1:9/v1"
PHRASE = "a long and random phrase"


def use_key(legajo, key):
    legajo.configuration.use_model(legajo.configuration.propose_model("other", "any", ENDPOINT, key))


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def address_of(legajo):
    with legajo.services.workspace.read() as db:
        return db.scalar(select(databases.c.url))


@pytest.fixture
def in_clear(postgres, memory_keyring):
    """Connects a real server, and leaves its password as release 0.2.0 did."""
    url = postgres.url.render_as_string(hide_password=False)
    with postgres.connect() as db:
        db.exec_driver_sql("CREATE TABLE IF NOT EXISTS staff AS SELECT 7 AS heads")

    def connect(legajo, stored=url):
        legajo.databases.connect("hr", url)
        legajo.services.secrets.forget("database hr")
        with legajo.services.workspace.write() as db:
            db.execute(update(databases), {"url": stored, "revision": "earlier"})

    connect.url = url
    return connect


def test_a_key_that_stayed_in_another_keyring_is_named(legajo, elsewhere, back_up, memory_keyring):
    use_key(elsewhere, "sk-first")
    saved = back_up(elsewhere)
    memory_keyring.passwords.clear()

    (item,) = legajo.backups.restore(saved).secrets

    assert (item.id, item.text) == ("model", "The key of the language model: `legajo setup`.")


def test_an_encrypted_key_is_named_only_without_its_phrase(legajo, settings, back_up, tmp_path):
    with closing((origin := Legajo.open(Settings(workspace=tmp_path / "o", secret_key=PHRASE))).services):
        use_key(origin, "sk-first")
        saved = back_up(origin)
    assert b"sk-first" not in unzipped(saved)

    (item,) = legajo.backups.restore(saved).secrets

    assert "LEGAJO_SECRET_KEY" in item.text
    with closing(
        (given := Legajo.open(settings.model_copy(update={"secret_key": SecretStr(PHRASE)}))).services
    ):
        assert given.backups.restore(saved).secrets == []
        assert given.configuration.model().key.value == "sk-first"


def test_a_key_that_was_changed_since_is_kept(legajo, back_up, restore, memory_keyring):
    use_key(legajo, "sk-first")
    saved = back_up()
    use_key(legajo, "sk-second")

    assert restore(saved).secrets == []
    assert legajo.configuration.model().key.value == "sk-second"


@pytest.mark.parametrize("option", ["", "?password=hunter2", "?odbc_connect=DSN%3Dhr%3BPWD%3Dhunter2"])
def test_a_password_in_clear_is_left_out_of_a_backup(legajo, in_clear, back_up, option):
    in_clear(legajo, in_clear.url + option)

    held = unzipped(back_up())

    assert (f":{PASSWORD}@".encode() in held, b"hunter2" in held) == (False, False)
    assert address_of(legajo) == in_clear.url + option


def test_a_connection_string_is_asked_for_whole(legajo, elsewhere, in_clear, back_up):
    in_clear(legajo, "mssql+pyodbc://?odbc_connect=DSN%3Dhr%3BPWD%3Dhunter2")

    (item,) = elsewhere.backups.restore(back_up()).secrets

    assert item.text.endswith("`legajo connect hr URL`, with its whole URL.")


def test_the_workspace_that_has_it_keeps_it(legajo, in_clear, back_up, restore):
    in_clear(legajo)

    assert restore(back_up()).secrets == []
    assert legajo.databases.run("hr", "SELECT heads FROM staff").rows == [[7]]


def test_another_is_told_the_command_that_enters_it(legajo, settings, elsewhere, in_clear, back_up):
    def command(*arguments, **options):
        variables = {"LEGAJO_WORKSPACE": str(settings.workspace), **variables_of(settings)}
        return CliRunner().invoke(command_line, arguments, env=variables, catch_exceptions=False, **options)

    in_clear(elsewhere)

    told = command("restore", str(back_up(elsewhere))).stdout

    typed = re.search(r"Enter these again:\n  The password of the database hr: `legajo (.*)`", told)[1]
    assert [item.id for item in legajo.backups.restore(back_up(), replace=True).secrets] == ["database hr"]
    assert command(*shlex.split(typed), input=PASSWORD).exit_code == 0
    assert legajo.databases.run("hr", "SELECT heads FROM staff").rows == [[7]]


def test_a_password_that_was_changed_does_not_come_back_from_an_old_backup(
    legajo, in_clear, back_up, restore, tmp_path
):
    in_clear(legajo)
    with zipfile.ZipFile(back_up()) as archive:
        database = archive.extract(DATABASE_FILE, tmp_path)
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.execute("UPDATE databases SET url = ?", [in_clear.url.replace(f":{PASSWORD}@", ":hunter2@")])
        db.execute("DELETE FROM preferences WHERE section LIKE 'secret:%'")
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.write(database, DATABASE_FILE)
        archive.writestr("memory.json", "[]")
    legajo.databases.connect("hr", in_clear.url)

    assert restore(tmp_path / "old.zip").secrets == []
    assert holders(legajo, "hunter2") == set()
    assert legajo.databases.run("hr", "SELECT heads FROM staff").rows == [[7]]
