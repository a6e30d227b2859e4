import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.planner.cues import clauses
from graph.planner.memory import MemoryCommand, read_memory_command
from graph.supervisor.disagreements import disagreements
from tools.citations.sentences import statements
from tools.context.question.wording import meaningful
from tools.forms.understanding.message import Message
from tools.language.dates.tense import read_tense
from tools.language.sentences import around, cut_at, opens_sentence, split_sentences, stops
from tools.result import Evidence, Result
from tools.sql.values.fit import read_words

PIECES = ["Sr.", "art.", "5", "Pérez", "pagó", "no.", "Sí.", "¿Qué?", "2.", "S.L.", "\n", ";", "fin.²", "☐"]
TEXTS = st.lists(st.sampled_from(PIECES)).map(" ".join) | st.text()


@pytest.mark.parametrize(
    "marked",
    [
        "Vino el Sr. Pérez.|Pagó la Dra. Ruiz.",
        "Lo dice el art. 5 de la ley.|Y el Art. IV también.",
        "She teaches art.|He paints.",
        "See invoice No. 42.|He said no.|We left.",
        "No.|30 days is the notice.",
        "Firmado el 15 de mar. de 2024.|Vive junto al mar.|Es suyo.",
        "It was due on Mar. 15, two days ago.|Nobody paid.",
        "John F. Kennedy saw Mt. Hood.|Acme Ltd. pays.",
        "I don't.|It is Ana's.|Habló con él.|Nada más.",
        "Son 1.500,50 euros.|¿Los pagó?|¡Sí!|Bien.",
        "The rent rose.²|It fell.",
    ],
)
def test_a_passage_and_a_message_are_cut_at_the_same_places(marked):
    text, expected = marked.replace("|", " "), marked.split("|")

    assert [sentence.text for sentence in split_sentences(text)] == expected
    assert cut_at(text, stops(text)) == expected


def test_only_a_message_may_open_a_sentence_in_lower_case():
    text = "vino el sr. pérez. pagó todo"

    assert cut_at(text, stops(text)) == ["vino el sr. pérez.", "pagó todo"]
    assert len(list(split_sentences(text))) == 1


@pytest.mark.parametrize(
    ("marked", "opens"),
    [
        ("|Pagó", True),
        ("Vino. «|Pagó»", True),
        ("Hola, ¿|Quién", True),
        ("Acme Inc. |What", True),
        ("el Sr. |Pérez", False),
        ("Vino, |Pérez", False),
        ("Cliente: |Pérez", False),
    ],
)
def test_which_word_may_open_a_sentence(marked, opens):
    assert opens_sentence(marked.replace("|", ""), marked.index("|")) == opens


@settings(max_examples=200)
@given(TEXTS)
def test_sentences_tile_the_text(text):
    sentences = list(split_sentences(text))

    assert "".join("".join(each.text for each in sentences).split()) == "".join(text.split())
    assert all(text[each.start : each.end].rstrip() == each.text for each in sentences)
    assert "".join("".join(cut_at(text, stops(text))).split()) == "".join(text.split())


@settings(max_examples=200)
@given(TEXTS, st.integers(0, 60))
def test_what_is_around_a_place_touches_it(text, at):
    at = min(at, len(text))
    before, after = around(text, at, at, 20)

    assert text[:at].endswith(before)
    assert text[at:].startswith(after)
    assert max(len(before), len(after)) <= 20


@pytest.mark.parametrize("shortened", ["Sr. Pérez", "art. 12", "Expte. 12"])
def test_nothing_that_reads_sentences_cuts_at_an_abbreviation(shortened):
    said = f"Pagaremos lo del {shortened} el lunes"

    assert statements(f"{said} [1]. Nada más.") == [f"{said} [1].", "Nada más."]
    assert clauses(f"{said}. Dime cuánto es") == [f"{said}.", "Dime cuánto es"]
    assert read_memory_command(f"Recuerda que {said}. ¿Cuánto es?") == MemoryCommand(
        "add", said, "¿Cuánto es?"
    )
    assert read_tense(said, said.index("lunes")) == "future"
    assert len({word.clause for word in Message(said).words}) == 1


def test_the_name_after_a_title_is_a_name_in_a_question():
    question = "¿Cuánto debe el Sr. Pérez?"

    assert meaningful(question, "es")[-1].capitalised
    assert read_words(question)[-1].marked


def test_figures_are_compared_by_their_whole_sentences():
    class Embedder:
        def embed(self, texts):
            subjects.extend(texts)
            return np.ones((len(texts), 1))

    subjects = []
    texts = {"rag": "La renta del Sr. Pérez es de 900 euros.", "web": "La renta del art. 5 es de EUR 950."}
    evidence = [
        Evidence(fragment=a, source=a, collection="", title="", text=text) for a, text in texts.items()
    ]
    parts = [Result(route=[piece.source], evidence=[piece]) for piece in evidence]

    assert disagreements(parts, evidence, Embedder(), "es") == ["- 900 euros [1] frente a EUR 950 [2]"]
    assert all(subject.startswith("La renta") for subject in subjects)
