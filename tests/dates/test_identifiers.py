from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from tools.language.identifiers import find_identifiers
from tools.language.numbers import find_numbers

SPELLINGS = {
    "ley:24013": "Ley 24.013|ley nº 24013|Law 24013|LEY N.° 24.013.",
    "ley:39/2015": "Ley 39/2015|ley 39-2015",
    "art:246:lct": "art. 246 LCT|artículo 246 de la L.C.T.|art 246 lct|"
    "Art. 246 de la Ley de Contrato de Trabajo",
    "nc-2023-17": "NC-2023-017|nc 2023 017|NC2023-17|la NC 2023/017 sigue abierta",
    "expediente:2019": "expediente 2019|Expte. nº 2019|file #2019",
    "factura:42": "factura 0042|invoice no. 42",
    "iso:9001": "ISO 9001|ISO9001|iso-9001",
    "20123456789": "CUIT 20-12345678-9|20-12345678-9|20123456789",
    "12345678z": "DNI 12.345.678-Z|12345678Z",
    "amount:600000": "$600.000|600000 pesos|600 mil|$600,000.00|USD 600k|seiscientos mil pesos|600 000 €",
    "amount:1500000": "$1.5 million|1,5 millones de euros|un millón y medio de pesos|$1.5M",
}


@pytest.mark.parametrize(("key", "spellings"), SPELLINGS.items())
def test_every_spelling_has_the_same_key(key, spellings):
    for spelling in spellings.split("|"):
        assert [found.key for found in find_identifiers(spelling)] == [key], spelling


def test_a_text_is_also_found_by_less_than_it_says():
    first, second, law = find_identifiers("Véanse los arts. 8 y 15 de la Ley 24.013")
    assert (first.also, second.also, law.also) == (("art:8",), ("art:15",), ("24013",))


def test_years_dates_periods_and_short_names_are_not_identifiers():
    text = "3M 10-K FY2018 Q2 2T23 2019 12/03/2024 2024-03-12 05-ago-2016 mid-2019 2018-2019 AMD 2022 10-K"
    assert find_identifiers(text) == []


@given(st.text("artleyNC 0123456789.,-/$€ºñ\u0301", max_size=60))
def test_keys_are_single_tokens_that_point_into_the_text(text):
    for found in find_identifiers(text):
        assert found.key.split() == [found.key]
        assert 0 <= found.start < found.end <= len(text)


@pytest.mark.parametrize(
    ("text", "language", "values"),
    [
        ("treinta y dos, dos y tres", "es", [32, 2, 3]),
        ("dos mil veintitrés; mil millones; 2 millones y medio", "es", [2023, 10**9, 2_500_000]),
        ("one hundred and five, twenty-one, two and a half", "en", [105, 21, 2.5]),
        ("a loss of -5 over 3-4 years, once", "en", [-5, 3, 4]),
    ],
)
def test_numbers_are_read_in_words_and_figures(text, language, values):
    assert [number.value for number in find_numbers(text, language)] == values


def test_a_number_in_the_other_languages_notation_is_flagged():
    assert [number.ambiguous for number in find_numbers("1.500 y 1,500 y 1,5", "es")] == [False, True, False]


@given(st.integers(0, 10**12), st.sampled_from(["es", "en"]), st.sampled_from(["es", "en"]))
def test_an_amount_with_cents_reads_the_same_in_either_notation(cents, written, read):
    amount = Decimal(cents) / 100
    [number] = find_numbers(format_decimal(amount, "#,##0.00", locale=written), read)
    assert (number.value, number.ambiguous) == (amount, False)
