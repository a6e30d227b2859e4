"""`kill -9` during a backup or a restore, a full disk, and an erasure beside a long backup."""

import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import event

from legajo import Legajo
from tests.support.office import LEASE, POLICY, files_holding
from tests.support.workspaces import dying_after, holders, refusal, run, variables_of, write
from tools.errors import Busy
from tools.storage import write_ahead_log
from tools.storage.scratch import SUFFIX

full = pytest.mark.full
on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
POWER_CUT = """
import contextlib, tools.storage.scratch
tools.storage.scratch._watcher = lambda folder: contextlib.nullcontext()
"""


@pytest.fixture
def kill(settings):
    def kill(function, *arguments, before=""):
        done = run(
            settings.workspace, *arguments, before=before + dying_after(function), **variables_of(settings)
        )
        assert done.returncode == -signal.SIGKILL, done.stderr

    return kill


@pytest.fixture
def lease(legajo):
    return legajo.sources.upload("lease.md", LEASE.encode()).sources[0]


@pytest.fixture
def saved(legajo, lease, back_up):
    """A backup with the lease and one note, of a workspace that has since gained a source and a note."""
    legajo.memory.add("I sit in Burgos.")
    path = back_up()
    legajo.sources.upload("policy.md", POLICY.encode())
    legajo.memory.add("I moved to Soria.")
    return path


def state(legajo):
    return len(legajo.sources.list()), len(legajo.memory.list())


def scratch_folders(tmp_path):
    return list(tmp_path.rglob(f"*{SUFFIX}"))


def until(condition):
    while not condition():
        time.sleep(0.05)


@pytest.mark.parametrize(
    "function",
    ["legajo.backups.leave_out_passwords", pytest.param("zipfile:ZipFile.writestr", marks=full)],
)
def test_a_killed_backup_leaves_nothing(lease, kill, shelf, function):
    kill(function, "backup", shelf)

    assert list(shelf.iterdir()) == []


def test_what_a_power_cut_leaves_of_a_backup_goes_with_the_next_erasure(legajo, lease, kill, shelf):
    kill("legajo.backups.leave_out_passwords", "backup", shelf, before=POWER_CUT)
    assert files_holding(shelf, "zanzibar")

    legajo.sources.remove([lease])

    assert list(shelf.iterdir()) == []


@on_sqlite
def test_what_one_leaves_of_a_restore_goes_with_the_next_command(settings, saved, kill, tmp_path):
    kill("legajo.backups.unpack", "restore", saved, "--replace", before=POWER_CUT)
    of_an_earlier_release = write(settings.workspace / ".legajo-x1y2" / "legajo.sqlite", "zanzibar")
    assert scratch_folders(tmp_path)

    Legajo.open(settings).services.close()

    assert (scratch_folders(tmp_path), of_an_earlier_release.parent.exists()) == ([], False)


def test_a_restore_killed_before_it_commits_changes_nothing(legajo, saved, kill, tmp_path):
    kill("graph.memory_backups:NoteChanges.commit_with", "restore", saved, "--replace")

    assert (state(legajo), scratch_folders(tmp_path)) == ((2, 2), [])
    assert "40 euros" in legajo.sources.search("meals").evidence[0].text


def test_one_killed_after_it_commits_is_whole_for_the_next_command(legajo, settings, saved, kill, tmp_path):
    legajo.chat.ask("What may staff claim for meals?", thread="t", agent="rag")

    kill("legajo.backups.secrets_to_enter", "restore", saved, "--replace")

    assert scratch_folders(tmp_path) == []
    with closing((later := Legajo.open(settings)).services):
        assert state(later) == (1, 1)
        assert holders(later, "soria") == holders(later, "40 euros") == set()


def test_and_a_running_server_finishes_it(legajo, services, saved, kill):
    kill("legajo.backups.secrets_to_enter", "restore", saved, "--replace")

    services.worker.wake()

    until(lambda: state(legajo) == (1, 1))


def test_one_killed_among_the_notes_gives_them_all(legajo, settings, elsewhere, back_up, kill):
    notes = [elsewhere.memory.add(f"Locker {number} is mine.") for number in range(3)]
    store = "postgres:PostgresStore" if settings.database_url else "sqlite:SqliteStore"
    one_by_one = "import graph.memory_backups; graph.memory_backups.NOTES_A_BATCH = 1"
    # The store reads through the same method, so it is killed at its first write.
    dying = f"""{one_by_one}
import os, pkgutil
store = pkgutil.resolve_name("langgraph.store.{store}"); batch = store.batch
store.batch = lambda self, ops: (batch(self, ops), hasattr(ops[0], "value") and os.kill(os.getpid(), 9))[0]
"""
    done = run(settings.workspace, "restore", back_up(elsewhere), before=dying, **variables_of(settings))

    assert done.returncode == -signal.SIGKILL
    assert legajo.memory.list() == notes


def test_a_backup_with_no_room_is_one_line_and_leaves_nothing(settings, lease, shelf):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"

    told = refusal(run(settings.workspace, "backup", shelf, before=limit, **variables_of(settings)))

    assert (str(shelf) in told, "free space" in told, list(shelf.iterdir())) == (True, True, [])


@contextmanager
def long_backup(settings, path):
    """Another process's, which stays in the middle of its reading until this ends."""
    reading, may_end, other = threading.Event(), threading.Event(), Legajo.open(settings)

    def pause():
        reading.set()
        may_end.wait()

    def watch(connection, *_):
        def authorize(action, table, *_):
            if (action, table) == (sqlite3.SQLITE_INSERT, "originals"):
                pause()
            return sqlite3.SQLITE_OK

        connection.set_authorizer(authorize)

    if settings.database_url:
        event.listen(
            other.services.workspace.engine,
            "after_cursor_execute",
            lambda _, __, statement, *___: "FROM originals" in statement and pause(),
        )
    else:
        event.listen(other.services.workspace.engine, "checkout", watch)
    with closing(other.services), ThreadPoolExecutor(1) as pool:
        backup = pool.submit(other.backups.create, path)
        try:
            until(lambda: reading.is_set() or backup.done())
            assert not backup.done(), backup.result()
            yield
        finally:
            may_end.set()
        backup.result()


@on_sqlite
def test_an_erasure_waits_for_a_long_backup_and_nobody_waits_for_it(legajo, settings, lease, shelf):
    owed = settings.workspace / f"legajo.sqlite{write_ahead_log.OWED}"
    with ThreadPoolExecutor(1) as pool:
        with long_backup(settings, shelf / "long.zip"):
            removal = pool.submit(legajo.sources.remove, [lease])
            until(owed.exists)

            legajo.accounts.add_user("ana")
            assert legajo.sources.upload("policy.md", POLICY.encode()).added == 1
            assert "40 euros" in legajo.chat.ask("What may staff claim for meals?", agent="rag").answer
            assert not removal.done()
        removal.result()

    assert holders(legajo, "zanzibar") == set()


@on_sqlite
def test_an_erasure_that_cannot_wait_says_so_and_the_backup_finishes_it(
    legajo, settings, lease, shelf, monkeypatch
):
    monkeypatch.setattr(write_ahead_log, "WAIT_SECONDS", 0)

    with long_backup(settings, shelf / "long.zip"):
        with pytest.raises(Busy, match=r"still in the files of legajo\.sqlite, because a backup"):
            legajo.sources.remove([lease])
        assert (legajo.sources.list(), bool(holders(legajo, "zanzibar"))) == ([], True)

    assert holders(legajo, "zanzibar") == set()


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
def test_on_postgresql_an_erasure_does_not_wait_and_the_backup_is_whole(
    legajo, settings, lease, shelf, elsewhere
):
    with long_backup(settings, shelf / "long.zip"):
        legajo.sources.remove([lease])

    elsewhere.backups.restore(shelf / "long.zip")
    assert (legajo.sources.list(), elsewhere.sources.original(lease)[1]) == ([], LEASE.encode())


@on_sqlite
@pytest.mark.parametrize("file", ["legajo.sqlite", "checkpoints.sqlite"])
def test_what_another_program_held_up_is_cleared_by_the_next_command(legajo, settings, monkeypatch, file):
    monkeypatch.setattr(write_ahead_log, "WAIT_SECONDS", 0)
    legajo.chat.ask("Hello, quetzal", thread="t")

    with closing(sqlite3.connect(settings.workspace / file, isolation_level=None)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM sqlite_master").fetchall()
        with pytest.raises(Busy, match=file):
            legajo.threads.delete("t")

    assert run(settings.workspace, "sources").returncode == 0
    assert holders(legajo, "quetzal") == set()
