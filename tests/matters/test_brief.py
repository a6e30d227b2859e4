import time

import pytest

from legajo.agenda import ItemEdit
from tests.support.matters import MATTER, add, is_a_revision, reader
from tests.support.office import reader_of
from tests.support.scripted_model import Reply, calling
from tests.support.workspaces import holders
from tools.errors import LegajoError, NotAllowed, NotFound
from tools.library.corrections import Correction
from tools.matters import upkeep
from tools.models.choice import ModelSettings


def text_of(legajo, collection=MATTER):
    return legajo.matters.brief(collection).as_result().answer


def test_one_new_mail_updates_the_brief_in_two_calls_and_shows_what_it_changed(legajo, model, arrive):
    arrive("lease.md", "postponed.eml")
    before = model.calls

    (mail,) = arrive("rent.eml")

    brief = legajo.matters.brief(MATTER)
    rent, judge, change = brief.lines
    assert model.calls - before == 2
    assert (rent.text, rent.was, rent.causes) == (
        "The rent is 950 euros [1].",
        "The rent is 900 euros.",
        [mail],
    )
    assert judge.written_at < rent.written_at
    assert change.change.model_dump(mode="json") == {
        "subject": "Rent", "old": "900 euros", "new": "950 euros", "day": "2025-03-08", "source": mail
    }  # fmt: skip
    assert ("950" in brief.evidence[0].text, brief.unread) == (True, 0)

    legajo.matters.refresh(MATTER)
    assert model.calls - before == 2


def test_adding_calls_no_model_and_each_source_is_read_alone(legajo, model):
    add(legajo, "lease.md", "hearing.eml")
    legajo.sources.upload("other.md", b"The Ortiz settlement is secret.", "ortiz")
    legajo.memory.add("My own Ortiz note")
    assert (model.calls, legajo.matters.brief(MATTER).unread, legajo.matters.cost(MATTER).calls) == (0, 2, 3)

    legajo.matters.refresh(MATTER)

    assert model.calls == 3
    assert not any(
        "Ortiz" in prompt or ("900" in prompt and "hearing is on" in prompt) for prompt in model.prompts
    )


def test_what_the_passages_do_not_bear_out_is_not_stored(legajo, model):
    add(legajo, "lease.md")
    invented = {"kind": "money", "text": "The deposit is 7,777 euros.", "passages": [1]}
    lines = [
        {"section": "terms", "text": "The rent is 8,888 euros [1]."},
        {"section": "open", "text": "Uncited."},
    ]
    model.say(lambda request: {"facts": [*reader(request)["facts"], invented]}, {"lines": lines})

    legajo.matters.refresh(MATTER)

    assert [line.text for line in legajo.matters.brief(MATTER).lines] == [
        "The rent is 900 euros a month [1]."
    ]
    assert holders(legajo, "7,777") == set()


def test_a_model_that_fails_midway_leaves_the_last_good_brief(legajo, model, arrive):
    arrive("lease.md")
    good = legajo.matters.brief(MATTER)
    model.otherwise = lambda request: Reply("Down", status=500) if is_a_revision(request) else reader(request)

    with pytest.raises(LegajoError):
        arrive("rent.eml")

    left = legajo.matters.brief(MATTER)
    assert (left.lines, left.written, left.unread, bool(left.failure)) == (good.lines, good.written, 1, True)
    model.otherwise, before = reader, model.calls
    legajo.matters.refresh(MATTER)
    assert (model.calls - before, legajo.matters.brief(MATTER).failure) == (1, None)


def test_an_erased_source_leaves_nothing_and_the_brief_is_rebuilt_from_extracts(legajo, model, arrive):
    _, postponed = arrive("lease.md", "postponed.eml")
    (item,) = legajo.agenda.list()
    legajo.agenda.edit(item.id, ItemEdit(what="Hearing before Quillfeather"))

    legajo.sources.remove([postponed])

    assert (holders(legajo, "Quillfeather"), text_of(legajo), legajo.agenda.list()) == (set(), "", [])
    before = model.calls
    legajo.matters.refresh(MATTER)
    assert (model.calls - before, "900 euros" in text_of(legajo)) == (1, True)


def test_a_source_erased_while_the_model_reads_it_is_not_kept(legajo, model):
    _, postponed = add(legajo, "lease.md", "postponed.eml")

    def erasing(request):
        if is_a_revision(request) and "Quillfeather" in request.prompt:
            legajo.sources.remove([postponed])
        return reader(request)

    model.otherwise = erasing
    legajo.matters.refresh(MATTER)

    assert (holders(legajo, "Quillfeather"), "900 euros" in text_of(legajo)) == (set(), True)


def test_a_moved_source_takes_its_facts_along_and_is_not_read_again(legajo, model, arrive):
    _, postponed = arrive("lease.md", "postponed.eml")

    legajo.sources.correct(postponed, Correction(collection="walled"))

    assert (text_of(legajo), reader_of(legajo, "ben", MATTER).agenda.list()) == ("", [])
    before = model.calls
    for collection in (MATTER, "walled"):
        legajo.matters.refresh(collection)
    assert all(map(is_a_revision, model.requests[before:]))
    assert ("Quillfeather" in text_of(legajo), "Quillfeather" in text_of(legajo, "walled")) == (False, True)


def test_a_new_version_takes_the_old_ones_lines_away(legajo, arrive):
    arrive("lease.md")

    legajo.sources.upload("lease.md", b"# Lease\n\nThe rent is yet to be agreed.", MATTER, replace=True)
    legajo.matters.refresh(MATTER)

    assert text_of(legajo) == ""


def test_readers_read_a_brief_and_only_editors_send_it_to_a_model(legajo, arrive):
    arrive("lease.md")
    ben, eve = reader_of(legajo, "ben", MATTER), reader_of(legajo, "eve")

    assert "900 euros" in text_of(ben)
    for act in (lambda: ben.matters.refresh(MATTER), lambda: ben.matters.keep_current(MATTER, True)):
        with pytest.raises(NotAllowed):
            act()
    with pytest.raises(NotFound):
        eve.matters.brief(MATTER)
    assert (ben.matters.visit(MATTER), legajo.matters.visits()) == (None, {})
    assert ben.matters.visit(MATTER) is not None


def test_the_worker_keeps_current_only_what_is_switched_on(legajo, services, model, monkeypatch):
    monkeypatch.setattr(upkeep, "QUIET_SECONDS", 0)
    add(legajo, "lease.md")
    add(legajo, "postponed.eml", collection="off")
    legajo.matters.keep_current(MATTER, True)

    services.worker.wake()
    deadline = time.monotonic() + 60
    while legajo.matters.brief(MATTER).unread and time.monotonic() < deadline:
        time.sleep(0.05)

    assert "900 euros" in text_of(legajo)
    assert not any("Quillfeather" in prompt for prompt in model.prompts)


def test_a_restore_brings_the_brief_back_but_neither_the_erased_nor_the_switch(legajo, arrive, tmp_path):
    _, postponed = arrive("lease.md", "postponed.eml")
    legajo.matters.keep_current(MATTER, True)
    legajo.backups.create(backup := tmp_path / "backup.zip")
    legajo.matters.keep_current(MATTER, False)

    legajo.backups.restore(backup, replace=True)
    assert ("Quillfeather" in text_of(legajo), legajo.matters.brief(MATTER).keep_current) == (True, False)

    legajo.sources.remove([postponed])
    legajo.backups.restore(backup, replace=True)
    assert holders(legajo, "Quillfeather") == set()


def test_the_chat_shows_the_brief_with_a_model_or_without(legajo, services, model, arrive):
    arrive("lease.md")
    model.say(calling("read_brief", collection="Ferrer"))
    led = legajo.chat.ask("Bring me up to date on Ferrer")
    services.workspace.preferences.set(ModelSettings(provider="none"))
    planned = legajo.chat.ask("Summarise Ferrer")

    assert led.answer == planned.answer == "### Terms in force\n\n- The rent is 900 euros [1]."
    assert (led.usage.model_calls, planned.evidence[0].file) == (1, "lease.md")
