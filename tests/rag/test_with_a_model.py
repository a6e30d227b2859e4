"""A model that calls no tools, and only writes. It is scripted, so these show nothing of its quality."""

import re

import pytest

from tests.rag.conftest import LEASE, conversations
from tests.support.office import reader_of
from tests.support.scripted_model import Reply, citing, name_model
from tools.citations.numbering import cited
from tools.models.chat import count_tokens

DEPOSIT = "¿Cuál es la fianza de la nave de Olmedo?"
IS_1800 = citing("La fianza es de 1.800 euros [fianza].")
QUOTED = "> El arrendatario entrega una **fianza** de 1.800 euros."


def test_an_ordinary_answer_is_one_call_without_tools(ask, firm, writer, legajo):
    legajo.memory.add("Llámame Nuria")
    writer.say(IS_1800)

    result = ask(DEPOSIT)

    assert (result.answer, result.notices, writer.calls) == ("La fianza es de 1.800 euros [1].", [], 1)
    assert ["1.800" in piece.text for piece in result.evidence] == [True]
    assert ("Nuria" in writer.prompts[0], writer.requests[0].tools) == (True, [])


@pytest.mark.parametrize("draft", [citing("La fianza es de 2.800 euros [fianza]."), "Son 2.800 euros [99]."])
def test_an_amount_that_it_alters_twice_gives_way_to_codes_answer(ask, firm, writer, draft):
    writer.otherwise = draft

    result = ask(DEPOSIT)

    assert "2.800" not in result.answer
    assert (QUOTED in result.answer, writer.calls) == (True, 2)
    assert result.notices


def test_an_answer_that_cites_nothing_is_followed_by_codes(ask, firm, writer):
    writer.say("Hay una fianza.")

    answer = ask(DEPOSIT).answer

    assert answer.startswith("Hay una fianza.")
    assert QUOTED in answer


@pytest.mark.parametrize("reply", [Reply(status=500), Reply("La fianza es de 1", cut=True), Reply("")])
def test_if_the_model_fails_the_passages_answer_and_the_user_is_told_why(ask, firm, writer, reply):
    writer.say(reply)

    result = ask(DEPOSIT)

    assert QUOTED in result.answer
    assert ("modelo" in result.notices[0], writer.calls) == (True, 1)


def test_the_first_look_rescues_a_question_that_the_search_refuses(ask, firm, writer):
    writer.say(citing("Dejó 1.800 euros [fianza]."))

    result = ask("¿Cuánta guita dejó de resguardo el locatario?")

    assert (result.answer, writer.calls) == ("Dejó 1.800 euros [1].", 1)


def test_a_list_stays_complete_whatever_the_model_mentions(ask, firm, writer):
    writer.say(citing("Destaca una sucesión sin testamento [testamento]."))

    result = ask("¿Qué casos se discutieron en agosto de 2023?")

    assert result.answer.startswith("Destaca una sucesión sin testamento [1].")
    assert {piece.title for piece in result.evidence} == {"Despido de Marín", "Herencia de Soto"}
    assert sorted(cited(result.answer)) == [1, 2]


@pytest.mark.parametrize("announced", [True, False])
def test_fifty_passages_are_read_in_parts_that_fit_a_small_context(ask, add, services, scripted, announced):
    chatter = "Repasamos los documentos pendientes y acordamos volver a hablar con el cliente. " * 5
    add(
        "a.json",
        conversations((f"Asunto {n}", "2023-08-10", f"Ana: {chatter} Expediente K{n}Z.") for n in range(50)),
    )
    name_model(services, scripted, tools=False, context_tokens=4096 if announced else None)
    read = []

    def answer(request):
        if count_tokens(request.prompt) > 4096:
            return Reply("the request exceeds the available context size", status=400)
        read.extend(re.findall(r"K\d+Z", request.prompt))
        return "Repasaron los documentos pendientes [{}].".format(
            re.findall(r"\[(\d+)\]", request.prompt)[-1]
        )

    scripted.otherwise = answer

    result = ask("Resume qué casos se discutieron en agosto de 2023")

    assert len(set(read)) == len(result.evidence) == 50
    assert result.answer.startswith("Repasaron")


@pytest.mark.parametrize(
    "message", [DEPOSIT, "Resume el contrato de Olmedo", "Resume este contrato", "Acórtalo"]
)
def test_another_user_s_material_reaches_no_answer_trace_or_prompt(add, legajo, writer, events, message):
    add("nota.txt", "La reunión de socios es los lunes.")
    private = add("nave.md", LEASE, collection="private")
    writer.say(IS_1800)
    reader_of(legajo, "luis", "default", "private").chat.ask(DEPOSIT, thread="his")
    writer.otherwise = "<missing>No consta.</missing>"
    writer.requests.clear()

    result = reader_of(legajo, "luis", "default").chat.ask(
        message, thread="his", attached=private, on_event=events.append
    )

    assert result.abstained
    assert not re.search(r"1\.800|Burgos|Contrato de arrendamiento", str([result, events, writer.prompts]))
