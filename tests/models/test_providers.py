"""Each provider's own protocol and failures, against mocks of its documented wire format."""

import json
from contextlib import ExitStack
from dataclasses import replace

import pytest
from langchain_core.messages import HumanMessage, ToolMessage
from pydantic import BaseModel

from tests.models.test_chat import Route
from tests.models.test_converse import ASKED, SEARCH
from tests.support.providers import SIGNATURE, Anthropic, Gemini, Ollama, Responses
from tests.support.scripted_model import Reply, ScriptedModel, name_model
from tools.models.chat import ModelError, NoTools, TooLong
from tools.models.choice import ModelSettings
from tools.models.endpoint import chat_model
from tools.models.failures import Declined, ModelDown
from tools.models.providers import PROVIDERS

NAMES = {Anthropic: "claude-sonnet-5-6", Gemini: "gemini-3.8-flash", Ollama: "qwen3", Responses: "gpt-6-sol"}
each_provider = pytest.mark.parametrize("kind", NAMES)


@pytest.fixture
def serve(process, monkeypatch):
    """Starts a mock, and gives it with a model that speaks to it."""
    with ExitStack() as stack:

        def serve(kind, *lines, **settings):
            mock = stack.enter_context(kind(*lines))
            if kind is Responses:
                monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], hosts=("127.0.0.1",)))
            services = process(openai_api_key="sk-o", anthropic_api_key="sk-a", gemini_api_key="sk-g")
            given = {
                "provider": getattr(kind, "provider", None),
                "name": NAMES.get(kind, "any"),
                "retries": 0,
            }
            services.workspace.preferences.set(ModelSettings(base_url=mock.url, **given | settings))
            return mock, services.open_model()

        yield serve


def failure(status, **error):
    return Reply(error.get("message", ""), status=status, error=error)


def whole(status, /, **error):
    return Reply(status=status, error={"error": error})


@each_provider
def test_calls_go_back_with_their_signed_reasoning_and_are_then_forbidden(serve, kind):
    mock, model = serve(kind, Reply(calls=[("search", {"query": "a"}), ("search", {"query": "b"})]), "May.")
    shown = []

    first = model.converse(ASKED, [SEARCH])
    results = [ToolMessage("Moved.", tool_call_id=call.id) for call in first.calls]
    second = model.converse(
        [*ASKED, first.message, *results], [SEARCH], must_answer=True, on_token=shown.append
    )

    assert [call.arguments for call in first.calls] == [{"query": "a"}, {"query": "b"}]
    assert (first.text, second.text, shown) == ("", "May.", ["May."])
    assert (model.usage.input_tokens, model.usage.tokens) == (200, 214)
    body = mock.requests[1].body
    assert json.dumps(body).count("Moved.") == 2
    assert kind is Ollama or SIGNATURE in json.dumps(body)
    assert {
        Anthropic: lambda: body["tool_choice"] == {"type": "none"},
        Gemini: lambda: body["toolConfig"]["functionCallingConfig"]["mode"] == "NONE",
        Ollama: lambda: not body.get("tools"),
        Responses: lambda: body["tool_choice"] == "none" and body["store"] is False,
    }[kind]()


@each_provider
def test_decisions_pictures_and_several_user_messages_are_sent(serve, kind):
    mock, model = serve(kind, {"route": "sql"}, "A van.")
    picture = {"type": "image", "base64": "QUJD", "mime_type": "image/png"}

    assert model.decide("a", "b", Route).route == "sql"
    model.converse([HumanMessage("Files.", additional_kwargs={"stable": True}), HumanMessage([picture])])

    sent = json.dumps(mock.requests[1].body)
    assert "QUJD" in sent
    assert "stable" not in sent
    assert ("cache_control" in sent) == (kind is Anthropic)
    assert ("prompt_cache_breakpoint" in sent) == (kind is Responses)


@each_provider
def test_a_provider_is_sent_its_own_key_and_no_other(serve, kind):
    mock, model = serve(kind, "Yes.")

    model.write("a", "b")

    own = {Anthropic: ["sk-a"], Gemini: ["sk-g"], Ollama: [], Responses: ["sk-o"]}[kind]
    assert [key for key in ("sk-o", "sk-a", "sk-g") if key in str(mock.seen)] == own


@each_provider
def test_a_stream_that_drops_is_not_an_answer(serve, kind):
    with pytest.raises(ModelError, match="broke off"):
        serve(kind, Reply("The rent is 9", cut=True))[1].write("a", "b")


@pytest.mark.parametrize(
    ("kind", "finish"),
    [(Anthropic, "max_tokens"), (Gemini, "max_tokens"), (Ollama, "length"), (Responses, "max_output_tokens")],
)
def test_a_reply_cut_for_length_says_so(serve, kind, finish):
    assert serve(kind, Reply("The rent", finish=finish))[1].write("a", "b").cut_short


@each_provider
def test_a_redirect_is_not_followed(serve, kind):
    with ScriptedModel() as elsewhere, pytest.raises(ModelDown, match="redirects"):
        serve(kind, Reply(status=307, headers={"Location": elsewhere.url}))[1].write("a", "b")

    assert elsewhere.calls == 0


@pytest.mark.parametrize("kind", [*NAMES, ScriptedModel])
def test_a_reply_has_room_to_reason_in(serve, kind):
    mock, model = serve(kind, "Yes.")

    model.write("a", "b")

    body = mock.requests[0].body
    body |= body.get("options", {}) | body.get("generationConfig", {})
    limits = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict")
    assert all(body[name] > 8000 for name in limits if name in body)
    assert ("temperature" in body) == (kind in (Ollama, ScriptedModel))


def test_ollama_is_told_its_context_and_the_types_of_optional_arguments(serve):
    mock, model = serve(Ollama, "Yes.", context_tokens=20_000)
    year = {"anyOf": [{"type": "integer"}, {"type": "null"}]}
    tool = {"type": "function", "function": {"name": "list", "parameters": {"properties": {"year": year}}}}

    model.converse(ASKED, [tool])

    body = mock.requests[0].body
    assert body["options"]["num_ctx"] == 20_000
    assert body["tools"][0]["function"]["parameters"]["properties"]["year"]["type"] == "integer"


@pytest.mark.parametrize(
    ("provider", "refuses", "sent"),
    [
        ("other", set(), "max_tokens"),
        ("other", {"max_tokens"}, "max_completion_tokens"),
        ("openai", set(), "max_completion_tokens"),
        ("openai", {"max_completion_tokens"}, "max_tokens"),
    ],
)
def test_the_limit_goes_by_the_name_that_the_server_takes(serve, provider, refuses, sent):
    mock, model = serve(ScriptedModel, {"route": "rag"}, provider=provider, reply_tokens=500)
    mock.refuses = refuses

    model.decide("a", "b", Route)

    assert {name: 500 for name in mock.requests[-1].body if name.startswith("max_")} == {sent: 500}


def test_a_gateway_that_names_both_limits_is_read_by_its_param(serve):
    said = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    refusal = failure(400, message=said, code="unsupported_parameter", param="max_tokens")
    mock, model = serve(ScriptedModel, refusal, "Yes.", reply_tokens=500)

    model.write("a", "b")

    assert mock.requests[1].body["max_completion_tokens"] == 500


@pytest.mark.parametrize(
    "replies",
    [
        [
            failure(
                400,
                code="content_filter",
                param="prompt",
                innererror={"code": "ResponsibleAIPolicyViolation"},
            )
        ],
        [failure(400, message="Something else.")] * 3,
        [failure(400, message="Something else."), Reply('{"route": "rag"}')],
        [failure(400, param="response_format"), failure(401)],
    ],
)
def test_an_unrelated_failure_does_not_turn_structured_output_off(services, scripted, replies):
    scripted.say(*replies, {"route": "rag"})
    with ExitStack() as stack:
        if replies[-1].status != 200:
            stack.enter_context(pytest.raises(ModelError))
        services.open_model().decide("a", "b", Route)

    services.open_model().decide("a", "b", Route)

    assert [request.format for request in scripted.requests[len(replies) :]] == ["json_schema"]


def test_one_refused_schema_leaves_the_others_enforced(services, scripted):
    class Odd(BaseModel):
        values: dict[str, str] = {}

    scripted.say(failure(400, param="response_format"), "{}", {"route": "rag"}, "{}")

    for schema in (Odd, Route, Odd):
        services.open_model().decide("a", "b", schema)

    assert [one.format for one in scripted.requests] == ["json_schema", "json_object"] * 2


DAILY = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}
GEMINI_OVERFLOW = "The input token count (134123) exceeds the maximum number of tokens allowed (131072)."


@pytest.mark.parametrize(
    ("kind", "reply", "raised", "remedy"),
    [
        (ScriptedModel, failure(429, code="insufficient_quota"), ModelDown, "Add credit"),
        (ScriptedModel, failure(402), ModelDown, "Add credit"),
        (ScriptedModel, failure(400, code="content_filter"), Declined, "content filter"),
        (ScriptedModel, Reply("The", finish="content_filter"), Declined, "content filter"),
        (ScriptedModel, failure(400, code="context_length_exceeded"), TooLong, "context"),
        (ScriptedModel, failure(404, code="DeploymentNotFound"), ModelDown, "no model"),
        (ScriptedModel, failure(403), ModelDown, "denied access"),
        (ScriptedModel, failure(500, message="tools param requires --jinja flag"), NoTools, "tools"),
        (ScriptedModel, failure(404, message="No endpoints found that support tool use."), NoTools, "tools"),
        (Responses, whole(401, code="invalid_api_key"), ModelDown, "OPENAI_API_KEY"),
        (Responses, Reply(error={"code": "context_length_exceeded", "message": "No."}), TooLong, "context"),
        (Responses, Reply(error={"code": "insufficient_quota", "message": "No."}), ModelDown, "Add credit"),
        (Responses, Reply("The", finish="content_filter"), Declined, "content filter"),
        (Anthropic, whole(401, type="authentication_error"), ModelDown, "ANTHROPIC_API_KEY"),
        (Anthropic, whole(400, message="Your credit balance is too low"), ModelDown, "Add credit"),
        (
            Anthropic,
            whole(429, details={"error_code": "enforced_spend_limit_reached"}),
            ModelDown,
            "Add credit",
        ),
        (Anthropic, whole(400, message="prompt is too long: 9 tokens > 8 maximum"), TooLong, "context"),
        (Anthropic, Reply(finish="refusal"), Declined, "declined"),
        (Gemini, whole(400, code=400, message=GEMINI_OVERFLOW), TooLong, "context"),
        (Gemini, whole(400, code=400, details=[{"reason": "API_KEY_INVALID"}]), ModelDown, "GEMINI_API_KEY"),
        (Gemini, whole(429, code=429, status="RESOURCE_EXHAUSTED", details=[DAILY]), ModelDown, "quota"),
        (Gemini, Reply(error={"promptFeedback": {"blockReason": "SAFETY"}}), Declined, "content filter"),
        (Gemini, Reply(finish="safety"), Declined, "declined"),
        (Ollama, Reply(status=400, error={"error": "gemma does not support tools"}), NoTools, "tools"),
        (Ollama, Reply(status=404, error={"error": "model 'qwen3' not found"}), ModelDown, "Download"),
        (
            Ollama,
            Reply(status=500, error={"error": "model requires more system memory"}),
            ModelDown,
            "smaller",
        ),
    ],
)
def test_each_cause_gets_its_own_remedy_and_is_not_tried_again(serve, kind, reply, raised, remedy):
    mock, model = serve(kind, reply, retries=2)

    with pytest.raises(raised, match=remedy) as caught:
        model.converse(ASKED, [SEARCH])

    assert mock.calls == 1
    assert caught.value.text.shown("es") != caught.value.text.shown("en")
    assert "`" not in str(caught.value)


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        (Anthropic, whole(529, type="overloaded_error")),
        (Anthropic, Reply(error={"type": "overloaded_error", "message": "Overloaded"})),
        (Gemini, whole(429, code=429, message="Over the token limit.", details=[{"retryDelay": "0s"}])),
        (Ollama, Reply(status=503, error={"error": "server busy"})),
        (Responses, Reply(error={"code": "server_error", "message": "Sorry."})),
    ],
)
def test_a_busy_provider_is_tried_again(serve, kind, reply):
    assert serve(kind, reply, "Done.", retries=1)[1].write("a", "b").text == "Done."


def test_the_size_that_a_server_states_is_learnt_at_once(services, scripted):
    scripted.say(failure(400, type="exceed_context_size_error", n_ctx=6000))

    with pytest.raises(TooLong):
        services.open_model().write("a", "b")

    assert services.open_model().whole_context == 6000


def test_the_evaluations_get_the_same_model(services, scripted):
    name_model(services, scripted, reply_tokens=99)
    scripted.say("Yes.")

    assert chat_model(services.models.chosen(), "peer").invoke("Hello").text == "Yes."
    assert scripted.requests[0].body["max_tokens"] == 99
