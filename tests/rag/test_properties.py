"""What reads questions and passages, on text that nobody thought of."""

import datetime as dt

from hypothesis import given
from hypothesis import strategies as st

from agents.rag.chronology import chronology
from graph.planner.text_requests import read_text_request
from tests.support.evidence_pieces import piece
from tools.citations.checking import check_answer
from tools.citations.extracts import extract
from tools.citations.numbering import cited
from tools.citations.passages import as_markdown
from tools.citations.verdicts import ShownToModel
from tools.language.dates.clock import find_times
from tools.language.numbers import find_numbers
from tools.language.sentences import split_sentences
from tools.language.words import flatten, words
from tools.timeline.namesakes import namesakes
from tools.timeline.periods import counted_periods
from tools.timeline.standing import settle

PHRASES = """La renta es de;The fee is;pasa a;Ana:;Luis Ruiz;lleva el caso;la vista;el domicilio es;Sr.;resume
    ;TERCERA.-;compare;cláusula;quinta;plazo de;días;hábiles;months;desde;hasta;el;to;y;and;a half;mil;million
    ;hundred;dos;veinte;media;a las;quarter;pm;ayer;mayo;29 de febrero;31/12/9999;1/1/1500;0;1;24;2024;2023
    ;1.500;1,5;00;(45);99999999999999999999999;€;$;%;(in millions);Total;Mun\u0303oz;½;٣;İ;😀;[1];{{;}};+;/;=
    ;|;|;-;:;,;.;?;"
    """
PIECES = [*map(str.strip, PHRASES.split(";")), "\n", "\n", "\n\n"]
texts = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", ""])).map("".join), max_size=25
).map("".join)
days = st.sampled_from([None, "2024-02-29", "2025-01-01"])
passages = st.lists(
    st.builds(piece, texts, days, speakers=st.sampled_from([[], ["Ana"]])), min_size=1, max_size=3
)


@given(texts, st.sampled_from(["es", "en"]))
def test_numbers_hours_and_periods_point_into_the_text(text, language):
    assert len(flatten(text)) == len(text)
    for found in (*find_numbers(text, language), *find_times(text), *counted_periods(text)):
        assert 0 <= found.start < found.end <= len(text)


@given(texts)
def test_sentences_and_tables_lose_no_word(text):
    assert words(" ".join(sentence.text for sentence in split_sentences(text))) == words(text)
    assert "".join(words(as_markdown(text))) == "".join(words(text))


@given(texts, texts)
def test_an_extract_adds_no_word(text, question):
    assert set(words(extract(text, question, 6))) <= set(words(text))


@given(texts)
def test_a_request_is_about_words_of_the_message(text):
    request = read_text_request(text)

    assert request is None or set(request.subject.split()) <= set(words(text))


@given(passages, texts)
def test_settling_and_telling_namesakes_apart_neither_drop_nor_invent_evidence(evidence, question):
    settled = settle(evidence, question, dt.date(2025, 3, 12), None, True)
    apart = [each for namesake in namesakes(evidence, question) for each in namesake.evidence]

    assert sorted(each.text for each in settled) == sorted(each.text for each in evidence)
    assert all(each in evidence for each in apart)


@given(passages, texts)
def test_a_chronology_and_a_checked_answer_cite_only_what_there_is(evidence, answer):
    shown, kept = check_answer(answer, ShownToModel(evidence), "es").narrowed(evidence)

    assert set(cited(chronology(evidence, "es", True).markdown)) <= set(range(1, len(evidence) + 1))
    assert set(cited(shown)) == set(range(1, len(kept) + 1))
