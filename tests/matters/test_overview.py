import datetime as dt
from email.message import EmailMessage

import pytest

from legajo.agenda import ItemEdit
from tests.support.matters import MATTER, add
from tools.errors import LegajoError
from tools.library.corrections import Correction

pytestmark = pytest.mark.parametrize(
    "settings", ["sqlite", pytest.param("postgresql", marks=pytest.mark.full)], indirect=True
)


def reply_to(subject, day, text):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ana Gil <ana@firm.example>", f"Re: {subject}"
    message["Date"], message["Message-ID"] = f"{day} 2025 10:00 +0000", "<reply@x.example>"
    message["In-Reply-To"] = f"<{subject}@x.example>"
    message.set_content(text)
    return bytes(message)


def named(periods):
    return {period: [item.what for item in listed] for period, listed in periods.items()}


def test_news_is_what_came_since_this_user_last_looked(legajo, arrive):
    arrive("lease.md", "hearing.eml")
    legajo.accounts.add_user("ada", admin=True)
    ada = legajo.as_user("ada")
    ada.matters.visit(MATTER)
    assert not any(ada.overview.today())

    [postponed] = arrive("postponed.eml")

    [matter] = ada.overview.today().matters
    assert (matter.sources, matter.new_sources, matter.has_new_brief) == (3, 1, True)
    assert [item.due for item in ada.overview.today().new] == [dt.date(2025, 4, 2)]
    assert [(one.was_opened, one.new_sources) for one in legajo.overview.matters()] == [(False, 3)]
    sources, total = ada.overview.new_sources(MATTER, ada.matters.visit(MATTER), 5)
    assert ([source.id for source in sources], total) == ([postponed], 1)
    assert not any(ada.overview.today())


def test_items_are_grouped_by_when_they_are_due_and_ones_own_are_not_news(legajo):
    legajo.accounts.add_collection(MATTER)
    days = {"late": 11, "now": 12, "Sunday": 16, "Monday": 17}
    for what, day in days.items():
        legajo.agenda.add(MATTER, ItemEdit(what=what, due=dt.date(2025, 3, day)))
    legajo.agenda.add(MATTER, ItemEdit(what="over", due=dt.date(2025, 3, 3), status="done"))

    pending = {"overdue": ["late"], "today": ["now"], "week": ["Sunday"], "later": ["Monday"]}
    assert named(legajo.overview.agenda()) == pending
    assert named(legajo.overview.agenda(MATTER, everything=True)) == pending | {"past": ["over"]}
    today = legajo.overview.today()
    assert ([item.what for item in today.due + today.overdue], today.new) == (["now", "late"], [])


def test_with_no_model_a_matter_has_its_people_and_its_latest_activity(legajo):
    _, _, rent = add(legajo, "lease.md", "hearing.eml", "rent.eml")
    legajo.sources.upload("reply.eml", reply_to("Hearing", "09 Mar", "I will be there."), MATTER)

    [latest] = legajo.overview.latest_activity(MATTER, 1)
    assert (latest.source.title, latest.day, latest.text) == (
        "Hearing",
        dt.date(2025, 3, 9),
        "I will be there.",
    )

    legajo.sources.correct(rent, Correction(date=dt.date(2025, 3, 11)))
    writers = [(one.name.split()[0], one.messages, one.last.day) for one in legajo.overview.writers(MATTER)]
    assert writers == [("Nadia", 2, 11), ("Ana", 1, 9)]


def test_events_come_a_page_at_a_time_and_go_with_their_source(legajo, arrive):
    _, notice = arrive("survey.eml", "notice.eml")
    pages = [legajo.overview.events(MATTER, start, 1) for start in (0, 1)]
    assert [(fact.said.day, total) for [fact], total in pages] == [(10, 2), (7, 2)]

    legajo.sources.remove([notice])

    assert [fact.title for fact in legajo.overview.events(MATTER, 0, 9)[0]] == ["Survey"]


def test_nothing_is_shown_of_a_matter_that_the_user_does_not_read(legajo, arrive):
    arrive("hearing.eml")
    legajo.accounts.add_user("ada", admin=True)
    legajo.accounts.add_user("ben")
    ben = legajo.as_user("ben").overview

    assert (ben.matters(), ben.agenda(), any(ben.today())) == ([], {}, False)
    for read, *arguments in (
        (ben.agenda,),
        (ben.writers,),
        (ben.brief_state,),
        (ben.latest_activity, 5),
        (ben.events, 0, 5),
        (ben.new_sources, dt.datetime(2020, 1, 1, tzinfo=dt.UTC), 5),
    ):
        with pytest.raises(LegajoError):
            read(MATTER, *arguments)
