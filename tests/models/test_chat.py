import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from tests.support.scripted_model import Reply, ScriptedModel, name_model
from tools.models.chat import ModelError, TooLong
from tools.models.choice import ModelSettings
from tools.models.replies import safe_to_show


class Route(BaseModel):
    route: Literal["rag", "sql"]


def test_writing_is_streamed_and_counted(services, scripted):
    scripted.say("La renta es de 950 euros [1].")
    model, tokens = services.open_model(), []

    written = model.write("Responde.", "¿Renta?", on_token=tokens.append)

    assert "".join(tokens) == written.text == "La renta es de 950 euros [1]."
    assert len(tokens) > 1
    assert (model.usage.model_calls, scripted.calls) == (1, 1)
    assert model.usage.tokens > 0


@pytest.mark.parametrize(
    "reply",
    [
        '<think>{"route":"sql"}</think>{"route":"rag"}',
        'Perhaps {"route":"sql"}?</think>\n{"route":"rag"}',
        'Here {it} is:\n```json\n{"route": "rag"}\n```',
    ],
)
def test_reasoning_and_prose_are_not_taken_for_the_decision(services, scripted, reply):
    scripted.say(reply)

    assert services.open_model().decide("Route.", "Hello", Route).route == "rag"
    assert scripted.calls == 1


@given(st.text("abc <>/", max_size=12), st.integers(0, 60))
def test_no_part_of_a_stream_shows_reasoning(answer, length):
    shown = safe_to_show(f"<think>SECRET</think>{answer}"[:length])

    assert answer.strip().startswith(shown)


def test_a_reply_that_is_all_reasoning_is_a_failure(services, scripted):
    scripted.say(Reply("<think>Let me see", finish="length"))

    with pytest.raises(ModelError, match="ran out of room"):
        services.open_model().write("a", "b")


def test_bad_json_is_asked_for_once_more_and_no_further(services, scripted):
    scripted.say('{"route": "ra', {"route": "rag"}, {"route": "web"}, "no")
    model = services.open_model()

    assert model.decide("a", "b", Route).route == "rag"
    with pytest.raises(ModelError, match="twice"):
        model.decide("a", "b", Route)
    assert scripted.calls == 4


@pytest.mark.parametrize(
    "refused", [{"json_schema"}, {"json_schema", "json_object"}, {"temperature"}, {"stream_options"}]
)
def test_what_a_server_refuses_is_dropped_and_never_sent_again(services, scripted, refused):
    scripted.refuses, scripted.otherwise = refused, {"route": "rag"}

    decisions = [services.open_model().decide("a", "b", Route).route for _ in range(2)]

    assert decisions == ["rag", "rag"]
    assert scripted.calls == 2 + len(refused)


def test_a_busy_server_is_tried_again_when_it_says(services, scripted):
    arrivals = []

    def noted(line):
        return lambda request: arrivals.append(time.monotonic()) or line

    name_model(services, scripted, retries=1)
    scripted.say(noted(Reply(status=429, headers={"Retry-After": "1"})), noted("Done."))

    assert services.open_model().write("a", "b").text == "Done."
    assert arrivals[1] - arrivals[0] >= 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("key sk-secret is wrong", status=401), "refused the key"),
        (Reply(status=404), "no model"),
        (Reply(status=429), "rate limit"),
        (Reply(status=500), "status 500"),
        (Reply("La renta es de 9", cut=True), "broke off"),
        (Reply("Late.", delay=30), "within 0.5 s"),
    ],
)
def test_a_failure_is_one_line_with_its_cause_in_either_language(services, scripted, reply, cause):
    name_model(services, scripted, seconds=0.5 if reply.delay else 60)
    scripted.say(reply)

    with pytest.raises(ModelError, match=cause) as failure:
        services.open_model().write("a", "b")

    assert "\n" not in str(failure.value)
    assert "sk-secret" not in str(failure.value)
    assert failure.value.text.shown("es") != failure.value.text.shown("en")


def test_an_endpoint_that_is_down_is_waited_for_once_a_turn(services):
    with ScriptedModel() as server:
        name_model(services, server)
    model = services.open_model()

    for _ in range(2):
        with pytest.raises(ModelError, match="cannot be reached"):
            model.write("a", "b")
    assert model.usage.model_calls == 1


def test_a_name_with_no_key_or_endpoint_is_refused_before_any_call(services):
    services.workspace.preferences.set(ModelSettings(name="some-model"))

    with pytest.raises(ModelError, match="needs a key"):
        services.open_model().write("a", "b")


def test_the_budget_holds_across_threads_until_it_is_raised(services, scripted):
    name_model(services, scripted, calls=3)
    scripted.otherwise = "Done."
    model = services.open_model()

    with ThreadPoolExecutor(6) as pool:
        attempts = [pool.submit(model.write, "a", "b") for _ in range(6)]

    assert sum(isinstance(attempt.exception(), ModelError) for attempt in attempts) == scripted.calls == 3
    model.allow(1)
    assert model.write("a", "b").text == "Done."


def test_a_prompt_past_the_context_is_never_sent(services, scripted):
    name_model(services, scripted, context_tokens=4096)

    with pytest.raises(TooLong):
        services.open_model().write("a", "word " * 4000)
    assert scripted.calls == 0


def test_planning_goes_to_the_planning_model(services, scripted):
    name_model(services, scripted, planning_name="small")
    scripted.otherwise = {"route": "rag"}
    model = services.open_model()

    model.decide("a", "b", Route, planning=True)
    model.decide("a", "b", Route)

    assert [request.body["model"] for request in scripted.requests] == ["small", "scripted"]


def test_with_no_model_named_its_libraries_are_not_even_loaded():
    code = "import sys, agents.rag.flow; sys.exit(bool({'openai', 'langchain_openai'} & set(sys.modules)))"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
