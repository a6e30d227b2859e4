import datetime as dt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.language.dates.calendar import MONTH_NAMES
from tools.language.dates.lexicon import lexicon
from tools.language.dates.windows import find_mentions, mentioned_windows

TABLES = Path(__file__).with_name("directions.txt").read_text(encoding="utf-8").split("\n\n")[1:]
CASES = [(day, case) for day, *cases in map(str.splitlines, TABLES) for case in cases]
DAYS = st.dates(dt.date(2000, 1, 1), dt.date(2050, 1, 1))
WEEKDAYS = ["lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo"]


def meant(text, written):
    return [reading.span.start for reading in find_mentions(text, written, True)[-1].readings]


@pytest.mark.parametrize(("written", "case"), CASES)
def test_a_date_with_no_year_is_counted_from_its_message(written, case):
    text, *days = case.split(" | ")

    assert list(map(str, meant(text, dt.date.fromisoformat(written)))) == days


@given(DAYS, st.integers(-25, 25), st.sampled_from(["Quedó para el", "Fue el", "Será el", "Lo del"]))
def test_a_weekday_picks_the_month_whatever_the_verb(written, away, opening):
    day = written + dt.timedelta(away)
    found = meant(f"{opening} {WEEKDAYS[day.weekday()]} {day.day}.", written)

    # After a February of 28 days, the same date falls on the same weekday.
    assert found == [day] or all(abs(each - day).days in (0, 28) and each.month in (2, 3) for each in found)


@given(DAYS, st.integers(1, 300))
def test_a_deadline_lies_ahead_and_what_happened_lies_behind(written, away):
    for opening, sign in (("Mándalo antes del", 1), ("Lo notificaron el", -1)):
        day = written + dt.timedelta(away * sign)

        assert meant(f"{opening} {day.day} de {MONTH_NAMES['es'][day.month - 1]}.", written) == [day]


def test_a_day_in_doubt_is_found_under_both_readings():
    windows = mentioned_windows("Firmamos el jueves.", dt.date(2026, 7, 14), True)

    assert [window.start.day for window in windows] == [16, 9]


PIECES = ["pagó", "que", "we", "to", "\0", "\n", ",", ".", "el", "24", "29/2", "3 de mayo de 2020"]


@given(st.lists(st.sampled_from(sorted(lexicon())) | st.sampled_from(PIECES), max_size=30).map(" ".join))
def test_any_jumble_gives_only_sound_readings(text):
    for mention in find_mentions(text, dt.date(2026, 7, 14), True):
        assert mention.span != mention.otherwise
        assert 0 <= mention.start < mention.end <= len(text)
