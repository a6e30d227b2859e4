import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage

from tests.support.scripted_model import Reply, name_model
from tools.models.chat import NoTools, TooLong
from tools.models.choice import ModelSettings
from tools.stopping import Stopped

SEARCH = {
    "type": "function",
    "function": {
        "name": "search",
        "description": "Search the files.",
        "parameters": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
    },
}
ASKED = [SystemMessage("Help."), HumanMessage("When is the hearing?")]


def test_calls_come_back_in_order_and_go_back_with_their_results(services, scripted):
    scripted.say(Reply(calls=[("search", {"query": "hearing"}), ("search", {"query": "audiencia"})]), "May.")
    model = services.open_model()

    first = model.converse(ASKED, [SEARCH])
    results = [ToolMessage("Moved to May.", tool_call_id=call.id) for call in first.calls]
    second = model.converse([*ASKED, first.message, *results], [SEARCH], must_answer=True)

    assert [call.arguments for call in first.calls] == [{"query": "hearing"}, {"query": "audiencia"}]
    assert (first.text, second.text, second.calls) == ("", "May.", ())
    sent = scripted.requests[1]
    assert (sent.tools, sent.body["tool_choice"]) == (["search"], "none")
    assert [call["id"] for call in sent.body["messages"][2]["tool_calls"]] == [c.id for c in first.calls]
    assert model.usage.calls_in_sequence == 2
    assert 0 < model.usage.input_tokens < model.usage.tokens


@pytest.mark.parametrize("broken", ['{"query": "hear', "hearing", "[1]"])
def test_broken_arguments_are_not_guessed_and_the_thread_stays_valid(services, scripted, broken):
    scripted.say(Reply(calls=[("search", broken)]))

    written = services.open_model().converse(ASKED, [SEARCH])

    assert written.calls[0].arguments is None
    assert [(call["id"], call["args"]) for call in written.message.tool_calls] == [(written.calls[0].id, {})]


def test_a_forbidden_call_is_dropped(services, scripted):
    scripted.say(Reply("In May.", calls=[("search", {"query": "again"})]))

    written = services.open_model().converse(ASKED, [SEARCH], must_answer=True)

    assert (written.text, written.calls, written.message.tool_calls) == ("In May.", (), [])


def test_the_same_input_gives_the_same_request_with_no_flag_in_it(services, scripted):
    scripted.otherwise = "Yes."
    picture = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}
    messages = [HumanMessage("Files.", additional_kwargs={"stable": True}), HumanMessage([picture])]

    for _ in range(2):
        services.open_model().converse(messages, [SEARCH])

    first, second = scripted.requests
    assert repr(first.body) == repr(second.body)
    assert "stable" not in repr(first.body)
    assert [message["role"] for message in first.body["messages"]] == ["user"]
    assert first.pictures == ["data:image/png;base64,AAAA"]


def test_tools_count_against_the_context(services, scripted):
    name_model(services, scripted, context_tokens=1024)

    with pytest.raises(TooLong):
        services.open_model().converse(ASKED, [SEARCH] * 40)
    assert scripted.calls == 0


def test_a_server_that_refuses_tools_is_not_offered_them_in_the_next_turn(services, scripted):
    scripted.refuses, scripted.otherwise = {"tools"}, "In May."
    model = services.open_model()
    assert model.calls_tools

    with pytest.raises(NoTools):
        model.converse(ASKED, [SEARCH])

    assert model.converse(ASKED).text == "In May."
    assert not services.open_model().calls_tools


@pytest.mark.parametrize(
    ("given", "look", "pictures"),
    [
        ({"context_tokens": 6000}, 2000, False),
        ({"name": "gpt-4o"}, 12_000, True),
        ({"name": "gpt-4o", "look_tokens": 500, "pictures": False}, 500, False),
    ],
)
def test_what_a_model_can_take_is_known_without_asking_it(services, scripted, given, look, pictures):
    name_model(services, scripted, **given)
    model = services.open_model()

    assert (model.look_tokens, model.takes_pictures, scripted.calls) == (look, pictures, 0)


def test_calls_side_by_side_count_once_in_the_sequence(services, scripted):
    together = threading.Barrier(3, timeout=60)
    scripted.say(*[lambda _: together.wait() * "" + "Done."] * 3, "Done.")
    model = services.open_model()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: model.write("a", "b"), range(3)))
    model.write("a", "b")

    assert (model.usage.model_calls, model.usage.calls_in_sequence) == (4, 2)


@pytest.mark.parametrize("provider", ["other", "anthropic", "gemini", "ollama"])
def test_stop_hangs_up_on_a_silent_server(services, provider):
    stop = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        server.settimeout(60)
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        services.workspace.preferences.set(ModelSettings(provider=provider, name="any", base_url=address))
        call = pool.submit(services.open_model(stop).converse, ASKED)
        with server.accept()[0] as connection:
            connection.settimeout(10)
            connection.recv(1)

            stop.set()

            assert isinstance(call.exception(timeout=2), Stopped)
            while connection.recv(65536):
                pass


def test_stop_ends_the_wait_before_another_try(services, scripted):
    stop = threading.Event()
    name_model(services, scripted, retries=1)
    scripted.say(
        lambda _: threading.Timer(0.3, stop.set).start() or Reply(status=429, headers={"Retry-After": "50"})
    )
    began = time.monotonic()

    with pytest.raises(Stopped):
        services.open_model(stop).converse(ASKED)

    assert time.monotonic() - began < 30
    assert scripted.calls == 1


def test_importing_the_model_loads_no_library_of_models():
    code = "import sys, tools.models.chat; sys.exit(bool({'langchain_core', 'keyring'} & set(sys.modules)))"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
