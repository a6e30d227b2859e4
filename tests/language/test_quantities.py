import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.citations.checking import check_answer
from tools.citations.verdicts import ShownToModel
from tools.language.identifiers import find_identifiers
from tools.language.quantities import MONEY, UNITS, currency_in, find_quantities
from tools.result import Evidence


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "son 1.234,50 € al mes", [("1.234,50 €", 1234.5, "€", "EUR")]),
        ("es", "dos millones de dólares", [("dos millones de dólares", 2e6, "$", "USD")]),
        ("es", "U$S 300 o $500 pesos", [("U$S 300", 300, "$", "USD"), ("$500 pesos", 500, "$", "peso")]),
        ("es", "sube un 5 por ciento", [("un", 1), ("5 por ciento", 5, "%", None)]),
        ("es", "treinta días hábiles", [("treinta días", 30, "days", None)]),
        ("es", "3 mesas y 2 europeos", [("3", 3), ("2", 2)]),
        ("en", "£1.5m, or EUR 900", [("£1.5m", 1.5e6, "£", "GBP"), ("EUR 900", 900, "€", "EUR")]),
        ("en", "ten (10) business days", [("ten", 10), ("10) business days", 10, "days", None)]),
        ("en", "a 12-month term", [("12-month", 12, "months", None)]),
        ("en", "$ 12 $ 5%", [("$ 12", 12, "$", None), ("5%", 5, "%", None)]),
        ("en", "in 2023 $40", [("2023", 2023), ("$40", 40, "$", None)]),
        ("en", "cars 5, and 1 pen", [("5", 5), ("1", 1)]),
    ],
)
def test_a_number_is_read_with_its_unit(language, text, expected):
    found = find_quantities(text, language)

    assert [
        (text[each.start : each.end], each.number.value, *(each.unit or ())) for each in found
    ] == expected


@pytest.mark.parametrize(
    ("cell", "currency"),
    [("900 €", "EUR"), ("U$S 5", "USD"), ("$ 5", "$"), ("CHF5", "CHF"), ("R$ 5", "R$"), ("OPEN 5", None)],
)
def test_the_currency_of_a_cell(cell, currency):
    assert currency_in(cell) == currency


@settings(max_examples=150)
@given(st.integers(1, 10**7), st.sampled_from(sorted(UNITS)), st.sampled_from(["es", "en"]))
def test_whatever_is_money_to_the_parser_is_an_amount_to_search(value, spelling, language):
    text = f"total: {value} {spelling.replace('¤', '€')}."
    (found,) = find_quantities(text, language)
    keys = [each.key for each in find_identifiers(text)]

    assert (found.number.value, found.unit) == (value, UNITS[spelling])
    assert (f"amount:{value}" in keys) == (found.unit.name in MONEY)


@pytest.mark.parametrize(("said", "stands"), [("5 por ciento", True), ("5 CLP", False), ("5 semanas", False)])
def test_the_citation_checker_compares_units(said, stands):
    piece = Evidence(fragment="a", source="a", collection="", title="", text="El recargo es del 5 %.")
    answer = f"El recargo es de {said} [1]."
    checked = check_answer(answer, ShownToModel([piece], today=dt.date(2025, 3, 12)), "es")

    assert (checked.answer == answer) == stands
