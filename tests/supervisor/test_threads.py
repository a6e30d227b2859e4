import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graph import turn_lock
from graph.history import TURNS_FOR_A_MODEL
from graph.state import LONGEST_MESSAGE
from legajo import Legajo
from tests.support.office import RENT, files_holding, reader_of
from tests.support.scripted_model import Reply, citing
from tools.errors import Busy, LegajoError, NotFound
from tools.task import Filters


def test_a_thread_goes_on_after_a_restart(lease, say, settings):
    say("¿Qué casos de despido hubo en 2023?")

    later = Legajo.open(settings).chat.ask("¿y en 2024?", thread="t")

    assert [piece.title for piece in later.evidence] == ["Despido de Soto"]


def test_a_question_without_a_thread_starts_one_of_its_own(lease, legajo):
    first, second = legajo.chat.ask(RENT), legajo.chat.ask("hello")

    assert [(t.id, t.title) for t in legajo.threads.list()] == [
        (second.thread, "hello"),
        (first.thread, RENT),
    ]


def test_the_trace_that_was_streamed_is_the_one_that_is_kept(lease, say, legajo, events):
    result = say(RENT)

    [turn] = legajo.threads.turns("t")
    assert turn.result == result
    assert turn.trace == events
    assert {event.agent for event in events} == {"supervisor", "rag"}


def test_an_exported_thread_carries_its_citations(lease, say, legajo):
    say(RENT)

    assert "Lease of the Olmedo warehouse" in legajo.threads.export("t")
    assert json.loads(legajo.threads.export("t", "json"))[0]["result"]["evidence"][0]["source"] == lease


def test_a_deleted_thread_leaves_nothing_in_any_file(say, legajo, services):
    say("Hello from Quixotania")

    legajo.threads.delete("t")

    assert legajo.threads.list() == []
    assert files_holding(services.workspace.folder, "Quixotania") == []


def test_a_removed_source_leaves_nothing_of_the_turns_that_used_it(lease, say, legajo, services):
    assert "zanzibar" in say("Is zanzibar the gate code of the Olmedo warehouse?").answer
    say("How much may staff claim for meals?")

    legajo.sources.remove([lease])

    assert files_holding(services.workspace.folder, "zanzibar") == []
    assert [turn.withheld for turn in legajo.threads.turns("t")] == [True, False]
    assert "40 euros" in say("How much may staff claim for meals?").answer


def test_a_source_removed_during_a_turn_is_not_kept_by_it(lease, say, legajo, services, scripted):
    def remove_then_answer(request):
        legajo.sources.remove([lease])
        return citing("The gate code is zanzibar [gate code].")

    scripted.say(remove_then_answer)

    assert "zanzibar" not in say("What is the gate code of the Olmedo warehouse?", agent="rag").answer
    assert files_holding(services.workspace.folder, "zanzibar") == []


def test_a_turn_is_neither_shown_nor_reused_once_its_source_cannot_be_read(lease, legajo, scripted):
    ana = reader_of(legajo, "ana", "default", "olmedo")
    scripted.otherwise = "It is 900 euros [1]."
    assert "900" in ana.chat.ask(RENT, thread="t", agent="rag").answer
    scripted.otherwise = "Staff may claim 40 euros [1]."
    scripted.requests.clear()

    reader_of(legajo, "ana", "default")
    later = [ana.chat.ask(text, thread="t", agent="rag") for text in ("Make it shorter", "Meals for staff?")]

    shown = [ana.threads.export("t", "json"), str(ana.threads.list()), str(ana.threads.activity())]
    assert not any("900 euros" in text for text in [*shown, *scripted.prompts, *(r.answer for r in later)])


def test_nobody_else_can_read_continue_rate_or_delete_a_thread(say, legajo):
    turn = say("hello").turn
    ben = reader_of(legajo, "ben")

    attempts = [
        ben.threads.turns,
        ben.threads.export,
        ben.threads.delete,
        lambda t: ben.chat.ask("hi", thread=t),
    ]
    for attempt in [*attempts, lambda _: ben.threads.rate(turn, True), lambda _: ben.threads.turn(turn)]:
        with pytest.raises(NotFound):
            attempt("t")
    assert ben.threads.list() == []
    assert len(legajo.threads.turns("t")) == 1


def test_a_pinned_thread_looks_in_its_collection_alone(lease, database, legajo, say):
    legajo.threads.start("olmedo", "t")

    assert say(RENT).evidence
    assert say("How much may staff claim for meals?", filters=Filters(collections=["default"])).abstained
    assert say("How many findings are open?").sql is None


def test_messages_sent_at_once_are_taken_in_turn(legajo, monkeypatch):
    monkeypatch.setattr(turn_lock, "POLL_SECONDS", 0.01)
    messages = [f"hello {number}" for number in range(6)]

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda message: legajo.chat.ask(message, thread="t"), messages))

    assert {turn.message: turn.id for turn in legajo.threads.turns("t")} == {
        message: result.turn for message, result in zip(messages, results, strict=True)
    }


def test_a_long_turn_keeps_its_thread_and_a_message_that_cannot_wait_is_refused(
    legajo, services, monkeypatch
):
    for name, seconds in {"LEASE_SECONDS": 1.0, "WAIT_SECONDS": 1.5, "POLL_SECONDS": 0.02}.items():
        monkeypatch.setattr(turn_lock, name, seconds)

    with turn_lock.hold(services.workspace, legajo.scope, "t"), pytest.raises(Busy, match="again"):
        legajo.chat.ask("hello", thread="t")


HOLDER = """
import sys, time
from graph import turn_lock
from tools.settings import Settings
from tools.storage.workspace import Workspace

turn_lock.LEASE_SECONDS = 1.0
workspace = Workspace(Settings(workspace=sys.argv[1]))
with turn_lock.hold(workspace, workspace.scope("local"), "t", message="Is it signed?"):
    print("held", flush=True)
    time.sleep(60)
"""


def test_a_thread_held_by_a_killed_process_comes_free_and_keeps_its_message(say, legajo, settings):
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER, settings.workspace], stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.readline() == b"held\n"
        holder.kill()

    assert legajo.threads.get("t").unanswered == "Is it signed?"
    assert say("hello").route == ["chat"]
    assert legajo.threads.get("t").unanswered is None


def test_a_stopped_turn_keeps_its_message_and_frees_the_thread(lease, say, legajo, scripted):
    def stop_then_answer(request):
        assert legajo.threads.get("t").running
        assert legajo.chat.stop("t")
        return Reply("It is 900 euros [1].", delay=5 * turn_lock.POLL_SECONDS)

    scripted.say(stop_then_answer, "It is 900 euros [1].")

    assert say(RENT, agent="rag").answer.startswith("Stopped")
    assert not legajo.chat.stop("t")
    assert "900" in say(RENT, agent="rag").answer
    assert [turn.message for turn in legajo.threads.turns("t")] == [RENT, RENT]


def test_a_listener_that_gives_up_loses_no_answer(lease, legajo):
    def click_elsewhere(event):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        legajo.chat.ask(RENT, thread="t", on_event=click_elsewhere)

    assert "900" in legajo.threads.turns("t")[0].result.answer


def test_state_and_prompt_level_off_in_a_long_thread(lease, say, services, scripted):
    scripted.otherwise = citing("It is 900 euros [900 euros].")
    saver, sizes = services.checkpoints.saver, []
    for _ in range(TURNS_FOR_A_MODEL + 3):
        say(RENT, agent="rag")
        [checkpoint] = saver.list({"configurable": {"thread_id": "t"}})
        sizes.append((len(checkpoint.checkpoint["channel_values"]["messages"]), len(scripted.prompts[-1])))

    assert len(set(sizes[-3:])) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"message": " \n"}, "empty"),
        ({"message": "x" * (LONGEST_MESSAGE + 1)}, "limit is 20,000"),
        ({"message": "hi", "agent": "oracle"}, "rag, sql, web, form, help"),
        ({"message": "hi", "thread": ""}, "printable"),
    ],
)
def test_bad_input_gets_one_line_and_stores_nothing(legajo, options, cause):
    with pytest.raises(LegajoError, match=cause):
        legajo.chat.ask(**options)

    assert legajo.threads.list() == []
