"""The schema's migrations, and the workspaces of earlier releases."""

import signal
import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Engine, event, inspect

from legajo import Legajo
from tests.fixtures.new_format import FIXTURES
from tests.support.matters import MATTER
from tests.support.workspaces import dying_after, run, variables_of
from tools.errors import LegajoError
from tools.settings import Settings
from tools.storage.format import FORMAT, VERSION_TABLE
from tools.storage.tables import whole_schema
from tools.storage.workspace import Workspace


def test_the_migrations_make_the_declared_schema(services):
    with services.workspace.read() as db:
        context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE})

        assert context.get_current_revision() == FORMAT
        assert compare_metadata(context, whole_schema()) == [], (
            "docs/workspace.md says how to add a migration"
        )
        for table in whole_schema().sorted_tables:
            assert (
                inspect(db).get_pk_constraint(table.name)["constrained_columns"]
                == table.primary_key.columns.keys()
            )


def test_opening_a_workspace_that_is_up_to_date_is_one_query(services, settings):
    asked = []

    def note(_connection, _cursor, statement, *_):
        asked.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    Workspace(settings).close()
    event.remove(Engine, "before_cursor_execute", note)

    assert [VERSION_TABLE in statement for statement in asked if statement != "BEGIN"] == [True]


def test_a_workspace_from_a_newer_release_is_refused(services, settings):
    with services.workspace.write() as db:
        db.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")

    with pytest.raises(LegajoError, match=r"newer Legajo .* Upgrade"):
        Workspace(settings)


def test_a_migration_killed_halfway_is_done_again(settings):
    dying = dying_after("alembic.ddl.impl:DefaultImpl.create_table", times=9)
    assert (
        run(settings.workspace, "sources", before=dying, **variables_of(settings)).returncode
        == -signal.SIGKILL
    )

    with closing(Workspace(settings)) as workspace, workspace.read() as db:
        assert {*inspect(db).get_table_names()} == {*whole_schema().tables, VERSION_TABLE}


@pytest.mark.parametrize("number", range(1, int(FORMAT) + 1))
def test_the_workspace_of_each_format_opens_whole(tmp_path, number):
    with zipfile.ZipFile(FIXTURES / f"format-{number:04}.zip") as archive:
        archive.extractall(tmp_path)
    legajo = Legajo.open(Settings(workspace=tmp_path))

    with closing(legajo.services):
        lease, chat, _ = (one for one in legajo.sources.list() if one.collection != MATTER)
        assert (lease.title, chat.messages) == ("Alquiler de la nave", 4)
        assert b"45" in legajo.sources.original(lease.id)[1]
        assert "45 días" in legajo.sources.read(lease.id)[0].text
        (turn,) = legajo.threads.turns("lease")
        assert "30 días" in legajo.sources.around(turn.result.evidence[0].fragment)[0].text
        assert "45 días" in legajo.chat.ask("¿Cuál es el preaviso?", thread="lease", agent="rag").answer
        assert [note.text for note in legajo.memory.list()] == ["Llevo el caso Ruiz."]
        assert [row[-1] for row in legajo.forms.records("parking").rows] == [2]
        assert len(legajo.databases.queries()) == 1
        assert legajo.chat.ask("What do the costs add up to?", agent="sql").sql.rows == [[30]]
        assert legajo.sources.upload("new.md", b"Se firma el lunes.").added == 1
        if number >= 3:
            assert "The judge is Quillfeather" in legajo.matters.page(MATTER).answer
            assert [(str(item.due), item.status) for item in legajo.agenda.list(MATTER, everything=True)] == [
                ("2025-03-12", "open"),
                ("2025-03-14", "open"),
                ("2025-03-20", "moved"),
                ("2025-04-02", "done"),
            ]
            (draft,), (table,) = legajo.drafts.list(), legajo.reviews.list()
            assert [version.text for version in draft.versions] == ["Dear Nadia", "Dear Ms Roca"]
            assert "900" in legajo.reviews.get(table.id).rows[0].cells[0].answer
        if number >= 4:
            assert [(one.name, one.state) for one in legajo.connectors.list()] == [("Ana", "paused")]
            assert [rule.text for rule in legajo.filing.rules()] == ["roca.example"]
