import datetime as dt
import unicodedata
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.language.dates.lexicon import lexicon
from tools.language.dates.spelling import spell_day, spell_window
from tools.language.dates.windows import covering_window, find_windows, mentioned_windows
from tools.result import Window

NOW = dt.datetime(2025, 3, 12, 10)
DAY = dt.timedelta(days=1)
CASES = Path(__file__).with_name("windows.txt").read_text(encoding="utf-8").splitlines()[1:]


def days(first, last=None):
    first, last = (None if day == "-" else dt.date.fromisoformat(day) for day in (first, last or first))
    return Window(start=first, end=last and last + DAY)


def windows(text, now=NOW, day_first=True, prefer=None):
    return [found.window for found in find_windows(text, now, day_first, prefer)]


@pytest.mark.parametrize("case", CASES)
def test_a_phrase_gives_its_window_and_anything_else_gives_none(case):
    marked, _, expected = case.partition(" | ")
    found = find_windows(marked.replace("[", "").replace("]", ""), NOW, True)

    assert found == (
        [(days(*expected.split()), marked.index("["), marked.index("]") - 1)] if expected else []
    )


def test_listed_dates_come_back_apart_and_share_what_only_the_last_one_says():
    assert windows("2022 and 2023") == [days("2022-01-01", "2022-12-31"), days("2023-01-01", "2023-12-31")]
    assert windows("el 3, 4 y 9 de mayo de 2021") == [days(f"2021-05-0{day}") for day in (3, 4, 9)]
    assert covering_window(windows("marzo y mayo de 2023")) == days("2023-03-01", "2023-05-31")


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("¿Qué pasó en marzo y abril de 2024?", "2024-03-01", "2024-04-30"),
        ("What happened in April and May?", "2024-04-01", "2024-05-31"),
        ("March/April 2024", "2024-03-01", "2024-04-30"),
        ("January 15 and 16, 2024", "2024-01-15", "2024-01-16"),
        ("el primer y segundo trimestre de 2023", "2023-01-01", "2023-06-30"),
        ("this week or next", "2025-03-10", "2025-03-23"),
        ("este año y el pasado", "2024-01-01", "2025-12-31"),
    ],
)
def test_what_a_list_says_once_holds_for_all_of_it(text, first, last):
    assert covering_window(windows(text)) == days(first, last)


def test_figures_follow_the_workspace_unless_only_the_other_order_is_valid():
    assert windows("3/4/2024") == [days("2024-04-03")]
    assert windows("3/4/2024", day_first=False) == [days("2024-03-04")]
    assert windows("3/24/2024") == [days("2024-03-24")]
    assert windows("from 3/4/2024 to 3/24/2024") == [days("2024-03-04", "2024-03-24")]


def test_a_form_looks_ahead():
    assert windows("el lunes", prefer="future") == [days("2025-03-17")]
    assert windows("from Monday to Friday", prefer="future") == [days("2025-03-17", "2025-03-21")]


def test_late_evening_in_buenos_aires_is_still_that_day_and_its_summer_is_in_january():
    now = dt.datetime(2025, 3, 12, 23, 30, tzinfo=ZoneInfo("America/Argentina/Buenos_Aires"))

    assert windows("hoy", now) == [days("2025-03-12")]
    assert windows("el verano pasado", now) == [days("2024-12-01", "2025-02-28")]


def test_a_passage_counts_from_its_own_date():
    text = "Ayer firmamos. The hearing is next Tuesday. Rige desde el 1 de abril."
    expected = [days("2024-03-09"), days("2024-03-12"), days("2024-04-01")]

    assert mentioned_windows(text, dt.date(2024, 3, 10), True) == expected


def test_an_undated_passage_names_only_absolute_dates():
    text = "Acta de 5 de octubre de 2018. Ayer, el lunes, el 3 de marzo y en mayo del año pasado."
    assert mentioned_windows(text, None, True) == [days("2018-10-05")]


def test_decomposed_accents_and_no_break_spaces_change_nothing():
    text = unicodedata.normalize("NFD", "Muñoz 😀 llamó el año\xa0pasado")
    [found] = find_windows(text, NOW, True)

    assert (found.window, text[found.start : found.start + 2]) == (days("2024-01-01", "2024-12-31"), "el")


@given(st.dates(dt.date(1950, 1, 1), dt.date(2059, 1, 1)), st.integers(1, 300), st.sampled_from(["es", "en"]))
def test_what_legajo_spells_it_reads_back(first, length, language):
    window = Window(start=first, end=first + DAY * length)

    assert windows(spell_day(first, language)) == [days(first.isoformat())]
    assert windows(spell_window(window, language)) == [window]


FIGURES = ["0", "1", "3rd", "29", "31", "999", "2024", "9999", "29/2", "1/1/00", "q1", "-", ",", "the", "el"]


@given(st.lists(st.sampled_from(sorted(lexicon())) | st.sampled_from(FIGURES), max_size=40).map(" ".join))
def test_any_jumble_of_time_words_gives_only_sound_windows(text):
    for window, start, end in find_windows(text, NOW, True):
        assert 0 <= start < end <= len(text)
        assert not (window.start and window.end) or window.start < window.end


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Si en enero no han pagado, vamos al juzgado.", "2025-01-01"),
        ("Han aplazado el juicio al 20 de enero.", "2025-01-20"),
        ("The hearing was adjourned to 3 February.", "2025-02-03"),
        ("Como acordamos, desde diciembre el alquiler pasa a 760 euros.", "2024-12-01"),
        ("Aplazaron el juicio el 20 de enero.", "2024-01-20"),
    ],
)
def test_a_past_verb_can_look_ahead(text, start):
    (window,) = mentioned_windows(text, dt.date(2024, 11, 19), True)

    assert str(window.start) == start
