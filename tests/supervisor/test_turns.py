import threading

import pytest

from graph.specialists import SPECIALISTS, Specialist
from tests.support.office import RENT, TAKE_LEAVE
from tests.support.scripted_model import Reply, calling, citing
from tools.citations.numbering import cited
from tools.task import Filters

BOTH = "What is the rent of the warehouse in our lease? Search the web for warehouse rents"
VAGUE = "Anything on the billing process?"


@pytest.fixture
def rents(web):
    return web.publish(
        "Warehouse rents",
        "The monthly rent of a warehouse is 1,250 euros, according to the latest survey of warehouse rents.",
        "Estate agents say that demand for storage near the ring road has stayed strong through the winter.",
    )


def test_one_refusal_does_not_stick(lease, say):
    assert say("What is the fee of Bartholomew?").abstained
    assert "900" in say(RENT).answer


def test_a_question_sent_with_a_file_is_about_that_file(legajo, say):
    attached = legajo.sources.upload("note.txt", b"My locker is number 41.", private=True).sources

    assert "41" in say("Which is my locker?", attached=attached).answer
    assert say("What can you do?").route == ["help"]


def test_small_talk_costs_the_planner_no_model_call_and_keeps_the_subject(lease, say, writer):
    writer.otherwise = citing("Un despido [despido].")
    say("¿Qué casos de despido hubo en 2023?", agent="rag")
    calls = writer.calls

    assert say("gracias").answer == "De nada."
    assert writer.calls == calls
    writer.otherwise = citing("El de Soto [carta de despido].")
    assert [piece.title for piece in say("¿y en 2024?").evidence] == ["Despido de Soto"]


def test_a_follow_up_with_nothing_before_it_is_asked_about(lease, say):
    result = say("¿y en 2024?")

    assert (result.route, result.evidence) == (["chat"], [])
    assert result.answer.startswith("¿Qué quieres saber")


def test_stopping_ends_specialists_that_run_side_by_side(lease, say, rents, legajo, scripted):
    def reply(request):
        legajo.chat.stop("t")
        return Reply("It is 1,250 euros [1].", delay=30)

    scripted.say(
        Reply(calls=[("find", {"text": "rent"}), ("search_web", {"query": "warehouse rents"})]), reply
    )

    assert say(BOTH).answer.startswith("Stopped")
    assert not legajo.threads.get("t").running


def test_a_stop_given_to_one_turn_ends_it_while_the_model_is_silent_and_no_other(lease, say, scripted):
    stop = threading.Event()
    scripted.say(lambda request: stop.set() or Reply("Late.", delay=600), "On time.")

    assert say(RENT, stop=stop).answer.startswith("Stopped")
    assert say(RENT).answer == "On time."


def test_an_unsure_router_answers_from_the_workspace_and_offers_the_other_in_one_step(lease, database, say):
    offered = say(VAGUE)
    assert (offered.route, offered.pending.details["agent"]) == (["rag"], "sql")

    assert say("yes").route == ["sql"]


def test_an_offer_lapses_with_the_next_message(lease, database, say):
    say(VAGUE)

    assert say(RENT).pending is None
    assert say("yes").route == ["chat"]


def test_two_specialists_answer_under_one_numbering_and_their_disagreement_is_named(lease, say, rents):
    result = say(BOTH)

    assert result.route == ["rag", "web"]
    assert [(piece.source == lease, piece.url) for piece in result.evidence] == [(True, None), (False, rents)]
    assert cited(result.answer) == [1, 2]
    assert "900 euros [1] against 1,250 euros [2]" in result.answer


def test_a_model_writes_one_answer_from_the_files_and_the_web(lease, say, rents, scripted):
    scripted.say(
        calling("search_web", query="warehouse rents", with_files=True),
        "It is 1,250 euros [1].",
        citing("We pay 900 euros [900 euros], and others 1,250 euros [survey]."),
    )

    result = say(BOTH)

    assert (result.answer, result.route) == (
        "We pay 900 euros [1], and others 1,250 euros [2].",
        ["rag", "web"],
    )
    assert (result.evidence[1].url, scripted.calls) == (rents, 3)


def test_a_specialist_that_fails_says_so_and_the_others_still_answer(lease, say, monkeypatch):
    def broken(services):
        raise ZeroDivisionError

    monkeypatch.setattr("agents.web.flow.build", broken)

    result = say(BOTH)

    assert "900" in result.answer
    assert not result.failed
    assert "ZeroDivisionError" in result.notices[-1]
    assert say("diesel prices", agent="web").failed


def test_a_specialist_that_cannot_say_what_it_has_does_not_stop_routing(lease, say, monkeypatch):
    monkeypatch.setattr("agents.sql.offers.offers", lambda services, scope: 1 / 0)

    result = say("How many euros may staff claim for meals?")

    assert "40 **euros**" in result.answer
    assert "Databases" in result.notices[0]


def test_a_form_can_be_chained_after_what_was_discussed(lease, forms, say, sent):
    result = say("Abre un hallazgo por lo que hablamos ayer")

    assert result.route == ["rag", "form"]
    assert [piece.title for piece in result.evidence] == ["Plazo perdido"]
    assert (result.form.name, sent()) == ("finding", [])


def test_a_digression_is_answered_and_the_form_then_resumes(lease, forms, say, sent):
    asked = say(TAKE_LEAVE)

    digression = say(RENT)
    assert "900" in digression.answer
    assert digression.answer.endswith(asked.pending.prompt)
    assert (digression.pending, digression.form) == (asked.pending, asked.form)

    say("yes")
    assert sent() == [asked.form.values]


def test_a_yes_goes_only_to_the_last_thing_shown(lease, forms, say, sent, web):
    leave = say(TAKE_LEAVE)
    assert say("Search the web for Olmedo").pending.agent == "web"

    after = say("yes")

    assert (sent(), after.pending) == ([], leave.pending)
    assert web.queries


def test_a_specialist_plugs_in_with_one_folder_and_one_line(say, monkeypatch, tmp_path):
    folder = tmp_path / "tides"
    folder.mkdir()
    (folder / "offers.py").write_text(
        "from tools.task import Offer\n"
        "offers = lambda services, scope: [Offer(name='Vigo', terms=['tide'])]\n"
        "touches = lambda services, scope, message: float('tide' in message)\n"
    )
    (folder / "flow.py").write_text(
        "from langgraph.graph import StateGraph\n"
        "from tools.result import Result\n"
        "def build(services):\n"
        "    flow = StateGraph(dict).add_node('tell', lambda state: {'part': Result(answer='At noon.')})\n"
        "    return flow.set_entry_point('tell').compile(checkpointer=False)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(SPECIALISTS, "tides", Specialist("tides", "Mareas", "Tides", "knows the tides"))

    assert say("When is high tide?").answer == "At noon."
    assert "Vigo" in say("help").answer


@pytest.mark.parametrize(
    "limits", [{"collections": ["olmedo"]}, {"year": 2020, "person": "Ana"}, {"sources": ["x"]}]
)
@pytest.mark.parametrize("message", ["Which is my locker?", "Summarise this document"])
def test_filters_are_recorded_on_the_answer_and_spare_an_attachment(lease, legajo, say, limits, message):
    attached = legajo.sources.upload("note.txt", b"My locker is number 41.", private=True).sources

    result = say(message, attached=attached, filters=Filters(**limits))

    assert "41" in result.answer
    assert legajo.threads.turn(result.turn).result.filters == limits


def test_filters_that_leave_out_the_database_are_named_as_the_cause(lease, database, say):
    assert "filters" in say("How many findings are open?", filters=Filters(collections=["olmedo"])).answer
