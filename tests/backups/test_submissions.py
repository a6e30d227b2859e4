"""A restore neither forgets a confirmed form nor lets it be sent again."""

import datetime as dt
import json

import pytest

from tests.support.form_target import FormTarget
from tests.support.office import LEAVE, TAKE_LEAVE


@pytest.fixture
def target():
    with FormTarget() as server:
        server.honours_keys = False
        yield server


def fill_in(legajo, target, thread="t", **options):
    form = LEAVE | {"x-target": {"url": target.url, **options}}
    legajo.forms.upload("leave.json", json.dumps(form).encode())
    assert legajo.chat.ask(TAKE_LEAVE, thread=thread).form.status == "confirming"


def test_a_second_yes_shows_the_receipt_and_sends_nothing(legajo, target, back_up, restore):
    fill_in(legajo, target)
    saved = back_up()
    receipt = legajo.chat.ask("yes", thread="t").form.receipt
    sent = legajo.forms.submissions()

    (item,) = restore(saved).held_back

    assert "1 submission" in item.text
    assert legajo.chat.ask("yes", thread="t").form.receipt == receipt
    assert (len(target.calls), legajo.forms.submissions()) == (1, sent)


def test_nor_is_it_sent_again_when_its_form_is_recovered(legajo, target, back_up, restore):
    fill_in(legajo, target)
    saved = back_up()
    legajo.chat.ask("yes", thread="t")
    legajo.forms.remove("leave")

    restore(saved, recover=["leave"])
    legajo.chat.ask("yes", thread="t")

    assert (len(target.calls), len(legajo.forms.submissions())) == (1, 1)


@pytest.mark.parametrize("sent_first", [True, False])
def test_one_that_was_waiting_is_sent_exactly_once(legajo, services, target, back_up, restore, sent_first):
    target.script = [(429, {})]
    fill_in(legajo, target)
    assert legajo.chat.ask("yes", thread="t").form.status == "queued"
    saved = back_up()
    later = services.workspace.clock() + dt.timedelta(hours=2)
    services.workspace.clock = lambda: later
    if sent_first:
        legajo.forms.send_due()

    restore(saved)
    legajo.forms.send_due()

    assert (len(target.received), [one.status for one in legajo.forms.submissions()]) == (1, ["submitted"])


def test_records_confirmed_since_are_kept(legajo, back_up, restore):
    legajo.forms.upload("leave.json", json.dumps(LEAVE).encode())
    saved = back_up()
    for text in (TAKE_LEAVE, "yes"):
        legajo.chat.ask(text, thread="t")
    records = legajo.forms.records("leave")

    restore(saved)

    assert (legajo.forms.records("leave"), len(records.rows)) == (records, 1)
