import datetime as dt

import pytest

from legajo.agenda import ItemEdit
from tests.support.matters import MATTER, add, due, mail
from tests.support.office import reader_of
from tools.errors import NotAllowed, NotFound
from tools.models.choice import ModelSettings

NOW = dt.datetime(2025, 3, 12, 9)


def listed(legajo, now=NOW, **options):
    return [(item.what, str(item.due), item.status) for item in legajo.agenda.list(now=now, **options)]


def hearing(legajo):
    return next(item for item in legajo.agenda.list(now=NOW) if "hearing" in item.what)


def test_a_postponement_moves_an_item_and_a_delivery_closes_it(legajo, arrive):
    arrive("hearing.eml")
    first = hearing(legajo)

    arrive("postponed.eml", "survey.eml")

    assert listed(legajo, everything=True) == [
        ("Send the survey", "2025-03-14", "done"),
        ("Attend the hearing", "2025-03-20", "moved"),
        ("Attend the hearing", "2025-04-02", "open"),
    ]
    assert hearing(legajo).id == first.id
    assert [piece.file for piece in hearing(legajo).evidence] == ["hearing.eml", "postponed.eml"]


def test_a_task_stays_overdue_and_a_hearing_is_over(legajo, arrive):
    arrive("hearing.eml")

    assert listed(legajo, dt.datetime(2025, 3, 25)) == [("Send the survey", "2025-03-14", "open")]


def test_code_counts_a_period_from_two_sources_and_shows_its_working(legajo, arrive):
    lease, _ = arrive("lease.md", "notice.eml")

    (item,) = legajo.agenda.list(now=NOW)

    assert (item.what, str(item.due), len(item.evidence)) == ("Cure the breach", "2025-03-24", 2)
    assert "10 working days" in item.working.steps
    legajo.sources.remove([lease])
    assert listed(legajo) == []


def test_a_day_that_no_passage_gives_is_unconfirmed(legajo, model):
    add(legajo, "hearing.eml")
    model.say({"facts": [due("Send the survey", "2025-05-19", passages=[1])]})

    legajo.matters.refresh(MATTER)

    assert listed(legajo) == [("Send the survey", "2025-05-19", "unconfirmed")]


def test_a_hearing_put_off_to_no_known_day_does_not_stay_open(legajo, arrive, model):
    arrive("hearing.eml")
    legajo.sources.upload("off.eml", mail("Off", "05 Mar", "The hearing is adjourned sine die."), MATTER)
    adjourned = {"kind": "event", "text": "The hearing is adjourned sine die.", "passages": [1]}
    model.say({"facts": [adjourned]}, {"links": [{"earlier": 1, "later": 3, "kind": "moves"}]})

    legajo.matters.refresh(MATTER)

    assert ("Attend the hearing", "2025-03-20", "cancelled") in listed(legajo, everything=True)


def test_an_extraction_only_proposes_to_move_what_a_person_confirmed(legajo, arrive):
    arrive("hearing.eml")
    legajo.agenda.edit(hearing(legajo).id, ItemEdit(what="Go to the hearing"), NOW)

    arrive("postponed.eml")

    item = hearing(legajo)
    assert (item.what, str(item.due), str(item.proposal.due)) == (
        "Go to the hearing",
        "2025-03-20",
        "2025-04-02",
    )
    legajo.agenda.accept_proposal(item.id, NOW)
    accepted = hearing(legajo)
    assert (accepted.id, accepted.what, str(accepted.due), accepted.proposal) == (
        item.id, "Go to the hearing", "2025-04-02", None
    )  # fmt: skip


def test_a_declined_proposal_is_not_made_again(legajo, arrive):
    arrive("hearing.eml")
    survey = legajo.agenda.list(now=NOW)[0]
    legajo.agenda.edit(survey.id, ItemEdit(), NOW)
    arrive("survey.eml")
    assert legajo.agenda.get(survey.id, NOW).proposal.status == "done"

    legajo.agenda.edit(survey.id, ItemEdit(), NOW)

    kept = legajo.agenda.get(survey.id, NOW)
    assert (kept.status, kept.proposal) == ("open", None)


def test_edits_survive_the_rebuilding_of_a_matter(legajo, arrive):
    lease, _ = arrive("lease.md", "hearing.eml")
    legajo.agenda.edit(hearing(legajo).id, ItemEdit(status="cancelled"), NOW)
    legajo.agenda.add(MATTER, ItemEdit(what="Call the client", due="2025-03-13"))

    legajo.sources.remove([lease])
    legajo.matters.refresh(MATTER)

    assert listed(legajo) == [
        ("Call the client", "2025-03-13", "open"),
        ("Send the survey", "2025-03-14", "open"),
    ]


def test_each_user_has_the_agenda_of_their_matters_and_only_editors_change_it(legajo, arrive):
    arrive("hearing.eml")
    ben, eve, item = reader_of(legajo, "ben", MATTER), reader_of(legajo, "eve"), hearing(legajo)

    assert (len(listed(ben)), listed(eve)) == (2, [])
    with pytest.raises(NotAllowed):
        ben.agenda.edit(item.id, ItemEdit(status="done"))
    with pytest.raises(NotFound):
        eve.agenda.get(item.id)


@pytest.mark.parametrize("question", ["What is due this week?", "¿Qué vence esta semana?"])
def test_what_is_due_is_answered_from_the_agenda(legajo, services, arrive, question):
    arrive("hearing.eml")
    legajo.agenda.add(MATTER, ItemEdit(what="Call the *client*", due="2025-03-11"))
    services.workspace.preferences.set(ModelSettings(provider="none"))

    result = legajo.chat.ask(question, now=NOW)

    assert [line.count("[1]") for line in result.answer.splitlines()[2:]] == [0, 1]
    assert "Call the \\*client\\*" in result.answer
    assert ("Send the survey" in result.answer, "Attend" in result.answer) == (True, False)
