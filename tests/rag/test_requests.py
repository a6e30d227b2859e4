import pytest

from graph.planner.text_requests import read_text_request


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Hazlo más corto", "shorten"),
        ("acórtalo, por favor", "shorten"),
        ("Can you make it shorter?", "shorten"),
        ("shorten that to two sentences", "shorten"),
        ("¿Puedes traducirlo al inglés?", "translate"),
        ("Translate that into Spanish", "translate"),
        ("in English, please", "translate"),
        ("Redacta un correo al cliente con esto", "email"),
        ("Draft an email to Marta about this", "email"),
        ("turn that into an email", "email"),
        ("ponlo en una tabla", "rewrite"),
        ("Summarise your last answer", "summarise"),
    ],
)
def test_work_on_the_last_answer_is_recognised(message, kind):
    request = read_text_request(message)

    assert (request.kind, request.on_previous) == (kind, True)


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Resume este contrato", "summarise"),
        ("resúmelo en tres puntos", "summarise"),
        ("Hazme un resumen del archivo adjunto", "summarise"),
        ("¿De qué trata este documento?", "summarise"),
        ("What is this document about?", "summarise"),
        ("Give me a summary of this report", "summarise"),
        ("Compara estos dos contratos", "compare"),
        ("compare them", "compare"),
        ("Translate this letter", "translate"),
    ],
)
def test_work_on_an_attachment_is_recognised(message, kind):
    request = read_text_request(message)

    assert (request.kind, request.on_attached, request.on_previous) == (kind, True, False)


@pytest.mark.parametrize(
    "message",
    [
        "¿Qué decía el correo de Marta?",
        "Resume the leave form",
        "In English law, what is consideration?",
        "Write a report on the olive oil market",
        "¿Cuál es el plazo más corto?",
        "Comparecencia del 3 de marzo",
        "Draft an email about the Olmedo rent",
        "Resume lo que se habló en agosto",
        "Compare revenue in 2021 and 2022",
        "Make a note that the letter arrived",
        "",
    ],
)
def test_other_messages_are_left_to_be_routed_and_searched(message):
    request = read_text_request(message)

    assert not request or not (request.on_previous or request.on_attached)
