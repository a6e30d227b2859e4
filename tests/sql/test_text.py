"""Promises that hold for any text."""

import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlglot import exp

from agents.sql.figures import spell, suitable_chart
from graph.planner.typed_sql import typed_sql
from tools.sql.failures import QueryError
from tools.sql.queries.parsing import bind, parse
from tools.sql.queries.recognition import written_sql
from tools.sql.values.fit import EXACT, name_fit

AWKWARD = st.text(st.sampled_from("ab'\"\\;-/*%:$ \nñ"), max_size=12)


@given(AWKWARD, st.sampled_from(["sqlite", "postgres", "mysql", "duckdb"]))
def test_a_parameter_stays_one_string(text, dialect):
    (only,) = parse(bind("SELECT :value", {"value": text}, dialect), dialect).selects
    assert only == exp.Literal.string(text)


@given(AWKWARD | st.integers(-999, 999))
def test_the_database_gets_the_value_that_was_given(value):
    assert sqlite3.connect(":memory:").execute(bind("SELECT :v", {"v": value}, "sqlite")).fetchone() == (
        value,
    )


@given(
    st.lists(st.sampled_from(["SELECT", "FROM", "t", "(", ")", "'", ";", "*", "WITH", "AS", "DELETE", ","]))
)
def test_any_text_is_one_query_or_gets_a_clear_refusal(pieces):
    try:
        assert isinstance(parse(" ".join(pieces), "sqlite"), exp.Query)
    except QueryError as error:
        assert "\n" not in str(error)


@given(st.text(st.sampled_from("abcáéñ "), min_size=1, max_size=20).filter(str.strip))
def test_case_never_keeps_a_name_from_its_value(value):
    assert name_fit(value.upper(), value) == EXACT


@pytest.mark.parametrize(
    "reply",
    [
        "SELECT 1",
        "```sql\nSELECT 1\n```\nDone.",
        "```\nSELECT 1```",
        "Here it is: SELECT 1",
        '{"sql": "SELECT 1"}',
    ],
)
def test_sql_is_found_in_a_reply_however_it_is_wrapped(reply):
    assert written_sql(reply) == "SELECT 1"


@pytest.mark.parametrize(
    "message",
    [
        "Select the oldest customer from Cork",
        "With which clients do we work?",
        "Update me on the audit",
        "Create a report",
    ],
)
def test_a_request_in_words_is_not_taken_for_sql(message):
    assert typed_sql(message) is None


def test_numbers_are_spelt_for_the_reader_and_labels_are_left_alone():
    assert [spell(1234567.5, language) for language in ("en", "es")] == ["1,234,567.50", "1.234.567,50"]
    assert spell(1234567, "en", "invoice_id") == "1234567"
    assert spell(0.00001234, "en") == "1.234e-05"


def test_a_chart_is_offered_only_where_one_suits():
    assert suitable_chart(["month", "n"], [["2025-01", 1], ["2025-02", 2], ["2025-03", 4]]).kind == "line"
    assert suitable_chart(["name", "id"], [["a", 1], ["b", 2]]) is None
    assert suitable_chart(["name", "city"], [["a", "x"], ["b", "y"]]) is None


PHRASES = st.lists(st.sampled_from(["sky", "syk", "radio", "raido", "the", "7", "Ñu", "-"])).map(" ".join)


@given(PHRASES, PHRASES)
def test_any_words_fit_any_value_somewhere_between_not_at_all_and_exactly(typed, value):
    assert 0 <= name_fit(typed, value) <= EXACT
