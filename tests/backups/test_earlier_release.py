"""What release 0.2.0 stored. It wrote `backup-0001.zip`, of the fixtures' workspace with one user added."""

import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.command import upgrade
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine

from legajo import Legajo
from tests.fixtures.new_format import FIXTURES
from tests.support.workspaces import holders
from tools.storage.backup import _copy
from tools.storage.database import postgres_engine
from tools.storage.format import MIGRATIONS, VERSION_TABLE
from tools.storage.tables import whole_schema
from tools.storage.transactions import DATABASE_FILE

BACKUP = FIXTURES / "backup-0001.zip"


def assert_whole(legajo):
    lease, chat, _ = legajo.sources.list()
    assert (lease.title, chat.messages) == ("Alquiler de la nave", 4)
    assert b"45" in legajo.sources.original(lease.id)[1]
    (turn,) = legajo.threads.turns("lease")
    assert "30 días" in legajo.sources.around(turn.result.evidence[0].fragment)[0].text
    assert "45 días" in legajo.chat.ask("¿Cuál es el preaviso?", thread="lease", agent="rag").answer
    assert [row[-1] for row in legajo.forms.records("parking").rows] == [2]
    assert legajo.chat.ask("What do the costs add up to?", agent="sql").sql.rows == [[30]]
    assert [(token.user, token.label) for token in legajo.accounts.tokens()] == [("ana", "laptop")]
    assert legajo.sources.upload("new.md", b"Se firma el lunes.").added == 1

    # The old turns still know what they cite.
    ana = legajo.as_user("ana")
    assert "Viene el lunes" in ana.threads.turns("roof")[0].result.answer
    legajo.sources.remove([chat.id])
    assert (ana.threads.turns("roof")[0].withheld, legajo.threads.turn(turn.id).withheld) == (True, False)
    assert holders(legajo, "perito") == set()


def test_its_backup_restores_whole(legajo):
    restored = legajo.backups.restore(BACKUP)

    assert str(restored) == "3 sources, 3 threads, 1 user, 0 databases, 1 form"
    assert [note.text for note in legajo.memory.list()] == ["Llevo el caso Ruiz."]
    assert_whole(legajo)


def test_its_backup_revives_nothing_either(legajo, restore):
    restore(BACKUP)
    legajo.accounts.revoke_token(legajo.accounts.tokens()[0].id)
    legajo.sources.remove(["Alquiler de la nave"])

    assert [item.kind for item in restore(BACKUP).held_back] == ["token", "source"]
    assert (legajo.accounts.tokens(), holders(legajo, "preaviso")) == ([], set())


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_its_workspace_on_postgresql_is_migrated_whole(settings, tmp_path):
    with zipfile.ZipFile(BACKUP) as archive:
        rows = create_engine(f"sqlite:///{archive.extract(DATABASE_FILE, tmp_path)}")
    server, earlier = postgres_engine(settings.database_url.get_secret_value()), MetaData()
    with rows.connect() as old, server.begin() as new:
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", str(MIGRATIONS))
        upgrade(config, "0001")
        earlier.reflect(new, only=lambda name, _: name != VERSION_TABLE)
        for table in earlier.sorted_tables:
            _copy(old, new, table)
    for engine in (rows, server):
        engine.dispose()
    assert "turn_sources" in earlier.tables

    with closing((legajo := Legajo.open(settings)).services):
        with legajo.services.workspace.read() as db:
            context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE})
            assert compare_metadata(context, whole_schema()) == []
        assert_whole(legajo)
