import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.language.names import capitalised_words, find_names, sure_name_words
from tools.language.words import WORD
from tools.timeline.parties import find_entities


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("¿Y el Banco de Chile?", ["Banco de Chile"]),
        ("What about AT&T, 3M and Coca-Cola?", ["AT&T", "3M", "Coca-Cola"]),
        ("y el Sr. Gómez", ["Sr. Gómez"]),
        ("Pagó Ana Núñez. Luego vino Özil", ["Ana Núñez", "Özil"]),
        ("Ask Acme Inc. What did I say?", ["Acme Inc"]),
        ("nadie", []),
    ],
)
def test_a_name_is_found_whole(text, names):
    assert [name.text for name in find_names(text)] == names


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("Firmó con Ana Ruiz, Ibarra y el Sr. Pérez.", ["Ana", "Ruiz", "Ibarra", "Pérez"]),
        ("Renta: Mensual | Plazo\n- Fianza (Total)", []),
        ("It is in USD, says Acme S.A. However, no.", ["Acme"]),
    ],
)
def test_only_prose_makes_sure_of_a_name(text, sure):
    assert sure_name_words(text, shortest=3) == sure


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("Marta Gil lleva el Contrato desde Marzo", ["Marta Gil"]),
        ("Firmamos con el Sr. Pérez el NC-2023-017", ["Pérez"]),
        ("Julio Vega vino", ["Julio Vega"]),
    ],
)
def test_the_timeline_keeps_the_words_that_name_somebody(sentence, names):
    assert [name.text for name in find_entities(sentence)] == names


@settings(max_examples=300)
@given(st.text() | st.text("aAñÑÖЖж3_-. "))
def test_no_word_with_a_capital_escapes_the_privacy_check(text):
    found = {(word.start, word.end) for word in capitalised_words(text)}

    assert found >= {word.span() for word in WORD.finditer(text) if word[0][0].isupper()}


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["Ana", "de", "Sr.", "3M", "A&B", "-", ".", "y", "\n"])).map(" ".join))
def test_names_are_in_order_and_never_overlap(text):
    names = find_names(text)
    edges = [edge for name in names for edge in (name.start, name.end)]

    assert edges == sorted(edges)
    assert all(text[name.start : name.end] == name.text for name in names)
