"""Who sees a connector, how it is run, and what an answer says when it is behind."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from legajo.connectors import runner
from tests.support.folders import MEALS, RENT, drive, postgres, settings
from tests.support.keyrings import memory_keyring
from tests.support.office import reader_of
from tests.support.workspaces import dying_after, run, variables_of, write
from tools.connectors import runner as running
from tools.connectors.connector import Holdings, Outcome, secret_name
from tools.connectors.health import check_connectors
from tools.errors import LegajoError, NotAllowed, NotFound
from tools.storage import holding
from tools.storage.tables.connectors import connectors
from tools.task import Filters

__all__ = ["drive", "memory_keyring", "postgres", "settings"]
PLACE = "imaps://ana@mail.example"


class Mailboxes:
    """A kind that does what the test says."""

    def __init__(self):
        self.sync = lambda run: Outcome()

    def holdings(self, db, connector):
        return Holdings()

    def collections(self, db, connector):
        return {"default"}


@pytest.fixture
def mailboxes(services, monkeypatch):
    kinds = {**services.connector_kinds, "imap": lambda: made}
    monkeypatch.setattr(type(services), "connector_kinds", kinds)
    monkeypatch.setattr(holding, "POLL_SECONDS", 0.01)
    return (made := Mailboxes())


def add_mailbox(owner, secret=None, **options):
    registry = owner.services.connectors
    return registry.add(owner.scope, "imap", PLACE, options, name=None, usual_name="inbox", secret=secret)


def refuse(run):
    raise LegajoError("{place} refused the password.", place=PLACE)


def test_a_mailbox_is_its_owners_alone_and_a_folder_is_the_administrators(drive, legajo, mailboxes):
    ana = reader_of(legajo, "ana")
    add_mailbox(ana)
    legajo.connectors.add_folder(drive.path)
    mailboxes.sync = refuse

    assert [[one.name for one in who.connectors.list()] for who in (ana, legajo)] == [["inbox"], ["drive"]]
    with pytest.raises(NotAllowed):
        ana.connectors.add_folder(drive / "absent")
    for who, name in ((ana, "drive"), (legajo, "inbox")):
        with pytest.raises(NotFound):
            who.connectors.remove(name)
    assert [one.failure for one in ana.connectors.sync()] == [f"{PLACE} refused the password."]
    checks = list(check_connectors(legajo.services.workspace, legajo.scope))
    told = str([legajo.connectors.sync(), checks, legajo.accounts.audit()])
    assert ("A mailbox of ana" in told, "inbox" in told, PLACE in told) == (True, False, False)
    assert [one.ok for one in checks] == [False, True]


def test_an_owner_who_lost_access_is_a_failure_and_another_administrator_takes_over(drive, legajo, mailboxes):
    legajo.accounts.add_user("ben", admin=True)
    legajo.as_user("ben").connectors.add_folder(drive.path, "olmedo")
    ana = reader_of(legajo, "ana")
    legajo.accounts.grant("olmedo", "ana", "editor")
    add_mailbox(ana, collection="olmedo")
    legajo.accounts.grant("olmedo", "ana", "reader")
    legajo.accounts.update_user("ben", disabled=True)

    folder, mailbox = legajo.connectors.sync()

    assert ("ben has no access" in folder.failure, bool(mailbox.failure)) == (True, True)
    assert legajo.connectors.change("drive", paused=False).owner == "local"
    assert legajo.connectors.sync(["drive"])[0].failure is None


def test_the_worker_takes_turns_and_waits_after_a_failure(drive, legajo, mailboxes, monkeypatch):
    monkeypatch.setattr(running, "SLICE_SECONDS", 1e-9)
    for number in range(3):
        write(drive / f"{number}.md", f"Note number {number}.")
    legajo.connectors.add_folder(drive.path)
    worker, stop, read_by_then = runner(legajo.services), threading.Event(), []
    worker.work(stop)
    assert (legajo.connectors.get("drive").state, legajo.connectors.get("drive").waiting) == (
        "catching up",
        2,
    )
    add_mailbox(legajo)
    mailboxes.sync = lambda run: read_by_then.append(len(drive.titles())) or 1 / 0

    while worker.work(stop):
        pass

    assert (read_by_then, len(drive.titles())) == ([1], 3)
    assert [one.state for one in legajo.connectors.list()] == ["current", "failing"]


def test_a_sync_waits_for_the_run_under_way_which_a_pause_stops(legajo, mailboxes):
    add_mailbox(legajo)
    began, steps = threading.Event(), []

    def slow(run):
        steps.append("began")
        if not began.is_set():
            began.set()
            run.stop.wait(60)
        steps.append("ended")
        return Outcome()

    mailboxes.sync = slow
    with ThreadPoolExecutor() as pool:
        pool.submit(runner(legajo.services).work, threading.Event())
        began.wait(60)
        connector = legajo.services.connectors.named(legajo.scope, "inbox")
        second = pool.submit(runner(legajo.services).to_the_end, connector)
        legajo.connectors.change("inbox", paused=True)
        second.result()

    assert steps == ["began", "ended"] * 2
    with pytest.raises(LegajoError, match="is paused"):
        legajo.connectors.sync(["inbox"])


def test_removing_keeps_the_sources_and_no_restore_revives_a_secret(
    drive, legajo, mailboxes, memory_keyring, tmp_path
):
    drive.connect({"lease.md": RENT})
    mailbox = add_mailbox(legajo, secret="quetzal")
    assert legajo.services.secrets.get(secret_name(mailbox.id), PLACE) == "quetzal"
    legajo.backups.create(saved := tmp_path / "saved.zip")
    for name in ("drive", "inbox"):
        legajo.connectors.remove(name)

    restored = legajo.backups.restore(saved, replace=True)

    assert (legajo.connectors.list(), drive.titles(), restored.secrets) == ([], ["Lease"], [])
    assert legajo.services.secrets.get(secret_name(mailbox.id), PLACE) is None


def test_an_answer_says_when_a_connector_that_it_relies_on_is_behind(legajo, tmp_path, monkeypatch):
    monkeypatch.setattr("tools.connectors.folders.kind.SETTLE_SECONDS", 0)
    folder = write(tmp_path / "secret-path/lease.md", RENT).parent
    legajo.sources.upload("policy.md", MEALS.encode())
    legajo.connectors.add_folder(folder, "olmedo")
    ana, ben = reader_of(legajo, "ana", "default", "olmedo"), reader_of(legajo, "ben", "default")
    rent = "What is the monthly rent of the Olmedo warehouse?"

    def notices(who, question, **options):
        return " ".join(one for one in who.chat.ask(question, **options).notices if "behind" in one)

    assert "first sync" in notices(legajo, rent)
    assert notices(ben, rent) + notices(ana, rent, filters=Filters(collections=["default"])) == ""
    legajo.connectors.sync()
    assert notices(ana, rent) == ""
    folder.rename(tmp_path / "away")
    legajo.connectors.sync()
    assert notices(legajo, rent).startswith("The connector secret-path is behind")
    assert (told := notices(ana, rent)).startswith("A connector that feeds olmedo") and "secret" not in told
    assert notices(ana, "How much may staff claim a day for meals?") == ""
    with legajo.services.workspace.write() as db:
        db.execute(update(connectors), {"failure": None, "current_at": 86_400})
    assert "1970-01-02" in notices(ana, rent)


@pytest.mark.full
def test_the_commands_survive_a_kill_and_fail_when_a_connector_does(legajo, settings, tmp_path):
    def command(*arguments, **options):
        return run(settings.workspace, *arguments, **options, **variables_of(settings))

    for number in range(5):
        write(tmp_path / f"drive/{number}.md", f"Note number {number}.")
    assert (
        json.loads(command("connectors", "add", "folder", tmp_path / "drive", "--json").stdout)["state"]
        == "new"
    )
    killed = command("sync", before=dying_after("tools.library.importing:Import.commit"))

    assert (killed.returncode, command("sync").returncode) == (-signal.SIGKILL, 0)
    assert (len(legajo.sources.list()), legajo.sources.pending()) == (5, 0)
    (tmp_path / "drive").rename(tmp_path / "away")
    failed = command("sync", "--json")
    assert (failed.returncode, "cannot be opened" in json.loads(failed.stdout)[0]["failure"]) == (1, True)
