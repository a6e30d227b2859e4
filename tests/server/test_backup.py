"""A backup is one file, taken at one moment, that restores on SQLite or PostgreSQL."""

import json
import threading
from contextlib import closing
from itertools import count

import pytest

from graph.facade import Legajo
from tests.support.office import RENT, TAKE_LEAVE, add_database, add_documents, add_forms
from tests.support.postgres import postgres_server
from tests.support.servers import free_port
from tools.errors import LegajoError
from tools.scope import LOCAL_USER
from tools.services import Services
from tools.settings import Settings


@pytest.fixture
def elsewhere(tmp_path):
    with closing(Services(Settings(workspace=tmp_path / "elsewhere"))) as services:
        yield Legajo(services, LOCAL_USER)


def test_a_workspace_moves_to_postgresql_and_back_with_all_it_holds(legajo, elsewhere, tmp_path):
    lease = add_documents(legajo)
    add_forms(legajo)
    add_database(legajo, tmp_path)
    legajo.sources.correct_as_typed("Travel policy", attach_to="Plazo perdido")
    legajo.accounts.add_user("ana")
    legajo.accounts.grant("olmedo", "ana", "reader")
    _, token = legajo.accounts.create_token("ana")
    for text in ("Remember that I sit in Burgos", TAKE_LEAVE):
        legajo.chat.ask(text, thread="t")
    legajo.backups.create(tmp_path / "first.zip")

    with (
        postgres_server() as url,
        closing(Services(Settings(workspace=tmp_path / "p", database_url=url))) as there,
    ):
        shared = Legajo(there, LOCAL_USER)
        shared.backups.restore(tmp_path / "first.zip")
        assert shared.sources.list() == legajo.sources.list()
        assert shared.sources.upload("new.md", b"# New\n\nThe tram leaves at noon.").added == 1
        shared.backups.create(tmp_path / "second.zip")
    elsewhere.backups.restore(tmp_path / "second.zip")

    assert "900" in elsewhere.as_user(elsewhere.accounts.authenticate(token)).chat.ask(RENT).answer
    assert elsewhere.sources.original(lease) == legajo.sources.original(lease)
    assert elsewhere.sources.search("When does the tram leave?").evidence[0].title == "New"
    assert elsewhere.memory.list() == legajo.memory.list()
    assert elsewhere.chat.ask("How many findings are open?").sql.rows == [[1]]
    assert elsewhere.chat.ask("yes", thread="t").form.status == "submitted"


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

    assert elsewhere.backups.restore(tmp_path / "saved.zip") == saved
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
