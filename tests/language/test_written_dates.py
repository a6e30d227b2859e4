import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.citations.checking import check_answer
from tools.citations.verdicts import ShownToModel
from tools.language.dates.calendar import ANY_MONTH
from tools.language.dates.windows import mentioned_windows
from tools.language.dates.written import claimed_dates, written_dates
from tools.result import Evidence

SPELLINGS = [
    "{d} de {month} de {y}",
    "{d} de {month} del {y}",
    "{d} {month} {y}",
    "{d}th of {month}, {y}",
    "{month} {d}, {y}",
    "{d}-{month}-{y}",
    "{d}/{month}/{y}",
    "{d:02}-{month}-{yy:02}",
    "{d}/{m}/{y}",
    "{d:02}.{m:02}.{y}",
    "{d:02}/{m:02}/{yy:02}",
    "{y}-{m:02}-{d:02}",
    "{y}/{m:02}/{d:02}",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=40)
@given(st.sampled_from(sorted(ANY_MONTH)), st.integers(1, 28), st.integers(1960, 2050), st.booleans())
def test_the_quick_reader_and_the_grammar_agree(spelling, month, day, year, day_first):
    text = spelling.format(d=day, month=month, m=ANY_MONTH[month], y=year, yy=year % 100)
    (window,) = mentioned_windows(text, None, day_first)
    read = window.start

    assert [each.date.day for each in written_dates(text, day_first)] == [read]
    assert list(claimed_dates(text, day_first)) == [((0, len(text)), (read.year, read.month, read.day))]


@pytest.mark.parametrize(
    ("text", "written", "claimed"),
    [
        ("15-mar-2024", ["2024-03-15"], [(2024, 3, 15)]),
        ("el 15 de\nmarzo de 2.024", ["2024-03-15"], [(2024, 3, 15)]),
        ("marzo de 2024", ["2024-03-01"], [(2024, 3, None)]),
        ("el 5 de marzo y april 7", [], [(None, 3, 5), (None, 4, 7)]),
        ("30 de febrero de 2024", ["2024-02-01"], [(2024, 2, 30)]),
        ("row 12 march 31, 2023", ["2023-03-31"], [(2023, 3, 31)]),
        ("20240315", ["2024-03-15"], []),
        ("3 marcas, marzo 1,500, 13/13/2024", [], []),
    ],
)
def test_a_document_needs_a_real_day_but_an_answer_may_claim_any(text, written, claimed):
    assert [str(each.date.day) for each in written_dates(text, True)] == written
    assert [day for _, day in claimed_dates(text, True)] == claimed


@pytest.mark.parametrize(
    ("passage", "said", "stands"),
    [
        ("15 March 2024", "15-Mar-2024", True),
        ("15-Mar-2024", "15 March 2024", True),
        ("15-Mar-24", "March 15, 2024", True),
        ("15-Mar-2024", "16-Mar-2024", False),
        ("28 February 2024", "30 February 2024", False),
        ("order OCT-2024-017", "order OCT-2024-018", False),
    ],
)
def test_the_citation_checker_reads_a_date_however_it_is_spelt(passage, said, stands):
    piece = Evidence(fragment="a", source="a", collection="", title="", text=f"It was signed on {passage}.")
    answer = f"It was signed on {said} [1]."
    checked = check_answer(answer, ShownToModel([piece], today=dt.date(2025, 3, 12)), "en")

    assert (checked.answer == answer) == stands
