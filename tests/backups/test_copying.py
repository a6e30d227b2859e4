"""A backup is one file, taken at one moment, that restores on SQLite or PostgreSQL."""

import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from itertools import count

import pytest

from legajo import Legajo
from legajo.process import Process
from tests.support.office import RENT, TAKE_LEAVE, add_database, add_documents, add_forms
from tests.support.servers import free_port
from tests.support.workspaces import rows_in
from tools.errors import LegajoError
from tools.scope import LOCAL_USER
from tools.settings import Settings
from tools.storage.backup import SKIPPED
from tools.storage.transactions import DATABASE_FILE


def test_a_workspace_moves_to_another_engine_and_back_with_all_it_holds(legajo, elsewhere, back_up, tmp_path):
    lease = add_documents(elsewhere)
    add_forms(elsewhere)
    add_database(elsewhere, tmp_path)
    elsewhere.sources.correct_as_typed("Travel policy", attach_to="Plazo perdido")
    elsewhere.accounts.add_user("ana")
    elsewhere.accounts.grant("olmedo", "ana", "reader")
    _, token = elsewhere.accounts.create_token("ana")
    for text in ("Remember that I sit in Burgos", TAKE_LEAVE):
        elsewhere.chat.ask(text, thread="t")

    legajo.backups.restore(back_up(elsewhere))
    assert legajo.sources.list() == elsewhere.sources.list()
    assert legajo.sources.upload("new.md", b"# New\n\nThe tram leaves at noon.").added == 1

    with closing(Process(Settings(workspace=tmp_path / "third"))) as services:
        third = Legajo(services, LOCAL_USER)
        third.backups.restore(back_up())

        assert "900" in third.as_user(third.accounts.authenticate(token)).chat.ask(RENT).answer
        assert third.sources.original(lease) == elsewhere.sources.original(lease)
        assert third.sources.search("When does the tram leave?").evidence[0].title == "New"
        assert third.memory.list() == elsewhere.memory.list()
        assert third.chat.ask("How many findings are open?").sql.rows == [[1]]
        assert third.chat.ask("yes", thread="t").form.status == "submitted"


def test_what_is_added_after_a_restore_is_linked_to_what_was_restored(legajo, elsewhere, back_up):
    add_documents(elsewhere)
    legajo.backups.restore(back_up(elsewhere))

    for one in (legajo, elsewhere):
        one.sources.upload("new.md", b"# Meals\n\nStaff may claim 45 euros a day for meals.")

    assert rows_in(legajo, "neighbours") == rows_in(elsewhere, "neighbours")


def test_a_backup_holds_no_row_of_the_tables_that_it_skips(legajo, back_up, tmp_path):
    legajo.chat.ask("Hello", thread="t")
    legajo.threads.delete("t")
    assert any(rows_in(legajo, table.name) for table in SKIPPED)

    with (
        zipfile.ZipFile(back_up()) as archive,
        closing(sqlite3.connect(archive.extract(DATABASE_FILE, tmp_path))) as db,
    ):
        assert [row for table in SKIPPED for row in db.execute(f"SELECT * FROM {table.name}")] == []


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ("DROP TABLE legajo_version", "is not from `legajo backup`"),
        ("UPDATE legajo_version SET version_num = '9999'", r"other\.zip was made by a newer Legajo"),
    ],
)
def test_a_zip_of_another_database_is_refused(legajo, back_up, restore, tmp_path, change, refusal):
    with zipfile.ZipFile(back_up()) as archive:
        database = archive.extract(DATABASE_FILE, tmp_path)
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.execute(change)
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.write(database, DATABASE_FILE)
        archive.writestr("memory.json", "[]")
    legajo.sources.upload("a.md", b"The tram leaves at noon.")

    with pytest.raises(LegajoError, match=refusal):
        restore(tmp_path / "other.zip")

    assert len(legajo.sources.list()) == 1


def test_a_backup_taken_during_uploads_holds_whole_sources(legajo, elsewhere, tmp_path):
    begun, done = threading.Event(), threading.Event()

    def upload():
        for number in count():
            legajo.sources.upload(f"{number}.md", f"# Note {number}\n\nBody of note {number}.".encode())
            begun.set()
            if done.is_set():
                return

    writer = threading.Thread(target=upload)
    writer.start()
    begun.wait()
    saved = legajo.backups.create(tmp_path / "saved.zip")
    done.set()
    writer.join()

    assert elsewhere.backups.restore(tmp_path / "saved.zip").sources == saved.sources
    texts = [elsewhere.sources.read(source.id)[0].text for source in elsewhere.sources.list()]
    assert len(texts) == saved.sources > 0
    assert all("Body of note" in text for text in texts)


def test_nothing_is_overwritten_unasked_or_by_a_damaged_file(legajo, tmp_path):
    legajo.accounts.add_user("ana")
    legajo.backups.create(saved := tmp_path / "saved.zip")
    legajo.accounts.add_user("ben")
    damaged = bytearray(saved.read_bytes())
    damaged[len(damaged) // 2] ^= 0xFF
    (tmp_path / "damaged.zip").write_bytes(damaged)

    with pytest.raises(LegajoError, match="already exists"):
        legajo.backups.create(saved)
    with pytest.raises(LegajoError, match="--replace"):
        legajo.backups.restore(saved)
    with pytest.raises(LegajoError, match="damaged"):
        legajo.backups.restore(tmp_path / "damaged.zip", replace=True)

    assert [user.name for user in legajo.accounts.users()] == ["ana", "ben"]
    assert saved.stat().st_mode & 0o077 == 0


def test_a_submission_that_was_waiting_is_not_sent_again_after_a_restore(legajo, elsewhere, tmp_path):
    form = {
        "title": "Report a fault",
        "type": "object",
        "required": ["place"],
        "properties": {"place": {"type": "string", "title": "Place"}},
        "x-target": {"url": f"http://127.0.0.1:{free_port()}", "mode": "async"},
    }
    legajo.forms.upload("fault.json", json.dumps(form).encode())
    legajo.chat.ask("Report a fault. Place: hall", agent="form", thread="t")
    assert legajo.chat.ask("yes", thread="t").form.status == "queued"
    legajo.backups.create(tmp_path / "saved.zip")

    elsewhere.backups.restore(tmp_path / "saved.zip")
    elsewhere.forms.send_due()

    assert [sent.status for sent in elsewhere.forms.submissions()] == ["unknown"]
