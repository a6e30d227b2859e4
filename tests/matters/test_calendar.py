import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from legajo.agenda import ItemEdit
from tests.support.matters import MATTER
from tests.support.office import reader_of
from tools.settings import Settings
from tools.storage.preferences import Region

NOW = dt.datetime(2025, 3, 12, 9)
HEARING, SURVEY = "Attend the hearing", "Send the survey"


@pytest.fixture
def settings(tmp_path):
    return Settings(workspace=tmp_path / "workspace")


def events(legajo):
    found = Calendar.from_ical(legajo.agenda.calendar(now=NOW)).events
    by_summary = {str(event["summary"]): event for event in found}
    assert len(by_summary) == len(found)
    return by_summary


def is_later(event, earlier):
    same = event["uid"] == earlier["uid"]
    return same and event["sequence"] > earlier["sequence"] and event["dtstamp"].dt > earlier["dtstamp"].dt


def test_a_moved_hearing_moves_and_moves_back_when_its_postponement_is_erased(legajo, arrive):
    legajo.configuration.set(Region(time_zone="Europe/Madrid"))
    arrive("hearing.eml")
    first = events(legajo)
    assert first[HEARING].start == dt.datetime(2025, 3, 20, 10, tzinfo=ZoneInfo("Europe/Madrid"))
    assert b"BEGIN:VTIMEZONE" in legajo.agenda.calendar(now=NOW)

    (postponement,) = arrive("postponed.eml")
    moved = events(legajo)
    legajo.sources.remove([postponement])
    back = events(legajo)

    assert (moved[HEARING].start, back[HEARING].start) == (dt.date(2025, 4, 2), first[HEARING].start)
    assert is_later(moved[HEARING], first[HEARING])
    assert is_later(back[HEARING], moved[HEARING])
    assert moved[SURVEY].to_ical() == first[SURVEY].to_ical()


def test_an_event_says_who_the_matter_the_source_and_the_working_and_is_cancelled(legajo, arrive):
    arrive("lease.md", "notice.eml")
    event = events(legajo)["Cure the breach"]
    legajo.agenda.edit(legajo.agenda.list(now=NOW)[0].id, ItemEdit(status="cancelled"))
    dismissed = events(legajo)["Cure the breach"]

    for words in (
        "Who: Ferrer",
        "Matter: ferrer",
        "Source: Notice",
        "10 working days",
        "without any court's",
    ):
        assert words in event["description"]
    assert (event["status"], dismissed["status"]) == ("CONFIRMED", "CANCELLED")
    assert is_later(dismissed, event)


@pytest.mark.parametrize("day", [dt.date(1, 1, 2), dt.date(9999, 12, 30)])
def test_typed_text_stays_text_and_a_calendar_has_only_its_readers_matters(legajo, day):
    legajo.configuration.set(Region(time_zone="Europe/Madrid"))
    typed = ItemEdit(what="Pay; now,\r\nEND:VEVENT\x07", who="Ana\rSTATUS:CANCELLED", due=day, time="09:00")
    legajo.accounts.add_collection(MATTER)
    legajo.agenda.add(MATTER, typed)

    ((summary, event),) = events(legajo).items()

    assert (summary.strip(), event["status"]) == ("Pay; now, END:VEVENT", "CONFIRMED")
    assert events(reader_of(legajo, "other")) == {}
