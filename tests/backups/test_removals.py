"""What was erased since a backup stays erased, unless it is asked for."""

import datetime as dt
import json

import pytest

from tests.support.office import LEASE, POLICY, RENT, add_database, add_forms
from tests.support.workspaces import holders, refusal, run, variables_of
from tools.errors import NotFound
from tools.web.outlines import parse_outline
from tools.web.reports import ReportRequest, ReportStore


@pytest.fixture
def lease(legajo):
    legajo.sources.upload("policy.md", POLICY.encode())
    return legajo.sources.upload("lease.md", LEASE.encode(), "olmedo").sources[0]


def titles(legajo):
    return sorted(source.title for source in legajo.sources.list())


def test_an_erased_source_never_enters_the_workspace_again(legajo, lease, back_up, restore):
    assert "zanzibar" in legajo.chat.ask("What is the gate code?", thread="t", agent="rag").answer
    saved = back_up()
    legajo.sources.remove([lease])

    (item,) = restore(saved).held_back

    assert (item.kind, item.id, item.recoverable) == ("source", lease, True)
    assert (titles(legajo), holders(legajo, "zanzibar")) == (["Travel policy"], set())
    assert [turn.withheld for turn in legajo.threads.turns("t")] == [True]
    assert [act.action for act in legajo.accounts.audit()].count("remove") == 1


def test_a_source_removed_by_mistake_is_recovered_with_its_answers(legajo, lease, back_up, restore):
    legajo.chat.ask(RENT, thread="t", agent="rag")
    saved = back_up()
    legajo.sources.remove([lease])
    restore(saved)

    restored = restore(saved, with_erased=True)

    assert (restored.held_back, [item.id for item in restored.recovered]) == ([], [lease])
    assert "900" in legajo.threads.turns("t")[0].result.answer
    assert legajo.sources.original(lease)[1] == LEASE.encode()
    assert [act.action for act in legajo.accounts.audit(3)] == ["restore", "recover source", "restore"]


def test_a_recovered_source_counts_as_erased_only_if_it_is_erased_again(legajo, back_up, restore):
    empty = back_up()
    (lease,) = legajo.sources.upload("lease.md", LEASE.encode()).sources
    saved = back_up()
    legajo.sources.remove([lease])
    restore(saved, with_erased=True)
    restore(empty)

    assert restore(saved).sources == 1
    legajo.sources.remove([lease])
    assert restore(saved).sources == 0


@pytest.mark.full
def test_the_commands_list_what_is_held_back_and_recover_one_source(legajo, settings, lease, back_up):
    def restore(*options):
        return run(settings.workspace, "restore", saved, "--replace", *options, **variables_of(settings))

    saved = back_up()
    legajo.sources.remove([lease, "Travel policy"])
    legajo.sources.upload("later.md", b"# Later\n\nThe ferry leaves at noon.")

    assert "no source, database or form called Travel" in refusal(restore("--recover", "Travel"))
    assert titles(legajo) == ["Later"]

    told = restore("--recover", "travel policy").stdout
    assert (
        f'Held back:\n  The source "Lease of the Olmedo warehouse" ({lease}, in olmedo) stays erased.' in told
    )
    assert 'Recovered:\n  The source "Travel policy"' in told
    assert "--with-erased" in told
    assert titles(legajo) == ["Travel policy"]

    reply = json.loads(restore("--with-erased", "--json").stdout)
    assert (reply["sources"], reply["held_back"], reply["recovered"][0]["id"]) == (2, [], lease)


def test_what_users_deleted_of_their_own_stays_deleted_and_is_not_named(legajo, back_up, restore):
    legajo.accounts.add_user("ana")
    ana = legajo.as_user("ana")
    (private,) = ana.sources.upload("x.md", b"# Okapi\n\nMy diagnosis.", private=True).sources
    for thread, text in (("gone", "Hello, quetzal"), ("kept", "Hello")):
        ana.chat.ask(text, thread=thread)
    note, _ = ana.memory.add("I am leaving for Pangolin."), ana.memory.add("I sit in Burgos.")
    commission = ReportRequest(
        subject="Narwhal", outline=parse_outline(["History"], "Brief"), language="en", day=dt.date(2025, 3, 1)
    )
    report = ReportStore(ana.services.workspace, ana.scope).begin(commission)
    saved = back_up()
    ana.sources.remove([private])
    ana.threads.delete("gone")
    ana.chat.ask("Hello again", thread="gone")
    ana.memory.erase(note.id)
    ana.memory.add("I was told this later.")
    ana.reports.delete(report.id)

    with pytest.raises(NotFound):
        restore(saved, recover=["Okapi"])
    restored = restore(saved, with_erased=True)

    assert [item.text for item in restored.held_back] == [
        "Still erased: 1 private file of other users.",
        "Still deleted: 1 thread of ana.",
        "Still deleted: 1 report of ana.",
        "Still erased: 1 remembered note.",
    ]
    assert [thread.id for thread in ana.threads.list()] == ["kept"]
    assert [note.text for note in ana.memory.list()] == ["I sit in Burgos."]
    assert (ana.sources.list(), ana.reports.list()) == ([], [])
    words = ("okapi", "quetzal", "pangolin", "narwhal", "told this later")
    assert [word for word in words if holders(legajo, word)] == []


def test_the_record_of_an_erasure_moves_with_the_workspace(legajo, lease, elsewhere, back_up):
    legajo.memory.add("I sit in Burgos.")
    early = back_up()
    legajo.sources.remove([lease])
    legajo.memory.clear()
    elsewhere.backups.restore(back_up())

    elsewhere.backups.restore(early, replace=True)

    assert (titles(elsewhere), elsewhere.memory.list()) == (["Travel policy"], [])


def test_notes_that_were_lost_and_not_erased_come_back(legajo, back_up, restore):
    empty = back_up()
    note = legajo.memory.add("I sit in Burgos.")
    saved = back_up()
    restore(empty)

    assert restore(saved).notices == ["Back in users' memory: 1 note that it no longer had."]
    assert legajo.memory.list() == [note]


def test_databases_forms_and_queries_stay_removed_until_they_are_named(legajo, back_up, restore, tmp_path):
    add_database(legajo, tmp_path)
    add_forms(legajo)
    wrong = legajo.databases.save("quality", "How many findings are there?", "SELECT 7 FROM findings")
    saved = back_up()
    legajo.databases.remove_query(wrong.id)
    legajo.databases.disconnect("quality")
    legajo.forms.remove("leave")

    assert [item.id for item in restore(saved, with_erased=True).held_back] == ["quality", "leave"]
    assert (legajo.databases.list(), [form.name for form in legajo.forms.list()]) == ([], ["finding"])

    restored = restore(saved, recover=["quality", "leave"])

    assert ([item.id for item in restored.held_back], restored.forms) == ([wrong.id], 2)
    assert legajo.chat.ask("How many findings are open?").sql.rows == [[1]]
    assert len(legajo.databases.queries()) == 1
