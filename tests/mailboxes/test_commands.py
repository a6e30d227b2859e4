"""Mailboxes from the command line, and at size."""

import json
import signal
import time

import pytest
from click.testing import CliRunner
from sqlalchemy import func, insert, select, update

from tests.support.dovecot import PASSWORD
from tests.support.mailboxes import SECRET_KEY, mail
from tests.support.workspaces import ended, rows_in, start, variables_of
from tools.mailbox import fetching
from tools.storage.tables.mailboxes import seen_mails, stored_mails
from tools.storage.tables.sources import messages
from ui.cli.main import legajo as command

WITHOUT_EMBEDDINGS = "from tools.library.indexing import Indexer; Indexer.finish = lambda *_: None"


def variables(settings):
    return variables_of(settings) | {"LEGAJO_SECRET_KEY": SECRET_KEY}


@pytest.mark.usefixtures("quickly")
def test_a_mailbox_is_added_synced_mapped_and_filed(ana, settings):
    environment = {"LEGAJO_WORKSPACE": str(settings.workspace), **variables(settings)}

    def run(*arguments, **options):
        done = CliRunner().invoke(
            command, [*arguments, "--json"], env=environment, catch_exceptions=False, **options
        )
        return json.loads(done.stdout)

    ana.gets(mail(1)).gets(mail(2, sender="z@soto.example"), folder="Soto")
    added = run("connectors", "add", "imap", ana.url, "--folder", "Soto=soto", input=f"{PASSWORD}\n")
    assert run("sync")[0]["added"] == 2
    assert run("connectors", "map", added["name"], "Soto", "--clear")[1] == {
        "folder": "Soto",
        "collection": None,
    }

    (thread,) = run("filing")
    assert run("filing", "file", thread["id"], "olmedo", "--subject", "renta")["collection"] == "olmedo"
    assert ([rule["text"] for rule in run("filing", "rules")], run("filing")) == (["renta"], [])


@pytest.mark.full
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_each_of_5000_mails_arrives_once_though_the_sync_is_killed(ana, legajo, settings):
    count = 5000
    ana.gets(*(mail(at, answers=range(at - at % 5, at)) for at in range(count))).connect()

    def sync():
        return start(settings.workspace, "sync", before=WITHOUT_EMBEDDINGS, **variables(settings))

    for table, least in [("mail_places", 1), *(("stored_mails", at) for at in (300, 2000, 4000))]:
        with sync() as process:
            while rows_in(legajo, table) < least and process.poll() is None:
                time.sleep(0.37)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    assert ended(sync()).returncode == 0

    with legajo.services.workspace.read() as db:
        stored = db.execute(select(func.count(), func.count(messages.c.given_id.distinct()))).one()
    assert (tuple(stored), rows_in(legajo, "sources"), ana.state.items) == ((count, count), count // 5, count)


@pytest.mark.full
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_sync_with_nothing_new_opens_no_folder_of_20000_mails(ana, legajo, settings, monkeypatch):
    """The mails are listed for real, and then noted as stored in one source."""
    ana.gets(mail(20_000)).connect().sync()
    for folder in range(20):
        ana.gets(*map(mail, range(folder, 20_000, 20)), folder=f"Carpeta {folder}")
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "next_batch", lambda *_: [])
        assert ana.sync().waiting == 20_000
    with legajo.services.workspace.write() as db:
        first = db.execute(select(stored_mails)).mappings().one()
        keys = db.scalars(select(seen_mails.c.key).filter_by(state="waiting")).all()
        db.execute(insert(stored_mails), [{**first, "key": key} for key in keys])
        db.execute(update(seen_mails), {"state": "stored"})
    legajo.services.indexer.finish()

    unopened = "from imapclient import IMAPClient; del IMAPClient.select_folder"
    began = time.monotonic()
    done = ended(start(settings.workspace, "sync", "--json", before=unopened, **variables(settings)))
    print(f"The whole command took {time.monotonic() - began:.2f} s.")  # noqa: T201

    assert (done.returncode, json.loads(done.stdout)[0]["added"], ana.state.items) == (0, 0, 20_001)


@pytest.mark.full
@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_running_worker_makes_new_mail_searchable(ana, legajo):
    ana.connect().sync()
    legajo.sources.warm_up()

    began = time.monotonic()
    ana.gets(mail(1, "La fianza del local es de 4.200 euros."))
    while not ana.threads() or ana.legajo.sources.pending():
        time.sleep(0.1)
    print(f"It was indexed {time.monotonic() - began:.1f} s after its delivery.")  # noqa: T201

    assert "4.200" in ana.legajo.sources.search("¿Cuál es la fianza?").evidence[0].text
