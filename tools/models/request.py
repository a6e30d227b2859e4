"""A request to a language model: estimating its tokens, and adapting it to each provider."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tools.models.choice import ModelChoice

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langchain_core.runnables import Runnable

PICTURE_TOKENS = 1500
# Providers allow four cache breakpoints, and OpenAI places one by itself.
CACHE_BREAKPOINTS = 3
_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S")


@dataclass(frozen=True)
class ModelRequest:
    name: str
    messages: Sequence["BaseMessage"]
    tools: Sequence[dict[str, Any]] = ()
    must_answer: bool = False
    schema: dict[str, Any] | None = None


@dataclass(frozen=True)
class PreparedRequest:
    model: "Runnable[Any, Any]"
    messages: list["BaseMessage"]
    json_mode: str | None


def count_tokens(text: str) -> int:
    """An estimate that errs high: every server has its own tokenizer, and some give each digit a token."""
    return len(_TOKEN.findall(text))


def prompt_tokens(messages: Sequence["BaseMessage"], tools: Sequence[dict[str, Any]] = ()) -> int:
    """The estimated size of a prompt, to compare with `Model.context_tokens`."""
    calls = [[call["name"], call["args"]] for one in messages for call in getattr(one, "tool_calls", ())]
    # Tokenizers join a quotation mark to the punctuation beside it.
    data = "".join(json.dumps(one, ensure_ascii=False) for one in (*tools, *calls)).replace('"', "")
    pictures = sum(block["type"] in ("image", "image_url") for one in messages for block in _blocks(one))
    return sum(count_tokens(one.text) for one in messages) + count_tokens(data) + pictures * PICTURE_TOKENS


def prepare(choice: ModelChoice, request: ModelRequest, without: frozenset[str]) -> PreparedRequest:
    from tools.models import endpoint

    model, provider = endpoint.configured(choice, request.name, without), choice.provider.id
    responses = endpoint.uses_responses_api(choice, request.name)
    options: dict[str, Any] = {}
    if mode := _json_mode(choice, request, without):
        described = (
            {"json_schema": {"name": "reply", "schema": request.schema}} if mode == "json_schema" else {}
        )
        options["response_format"] = {"type": mode, **described}
        if provider in ("openai", "azure", "other") and not responses:
            # As an argument, `response_format` makes the SDK parse the reply and raise if it was cut short.
            options = {"extra_body": (getattr(model, "extra_body", None) or {}) | options}
    if provider == "ollama":
        options["options"] = _ollama_options(model, request)

    messages = list(request.messages)
    cache = endpoint.profile(provider, request.name).get("cache") or {}
    if provider == "anthropic":
        messages = _with_breakpoints(messages, {"cache_control": {"type": "ephemeral"}})
    elif responses and cache.get("explicit"):
        messages = _with_breakpoints(messages, {"prompt_cache_breakpoint": {"mode": "explicit"}})
    elif provider in ("ollama", "other"):
        messages = _alternating(messages)

    # With no way to forbid calls, the tools are left out.
    cannot_forbid = provider == "ollama" or "tool_choice" in without
    if not request.tools or (request.must_answer and cannot_forbid):
        return PreparedRequest(model.bind(**options), messages, mode)
    if request.must_answer:
        options["tool_choice"] = {"type": "none"} if provider == "anthropic" else "none"
    tools = [_plainly_typed(tool) for tool in request.tools] if provider == "ollama" else request.tools
    return PreparedRequest(model.bind_tools(tools, **options), messages, mode)


def _json_mode(choice: ModelChoice, request: ModelRequest, without: frozenset[str]) -> str | None:
    # Anthropic's enforced schemas cannot hold an open mapping, so there the prompt alone asks for JSON.
    if request.schema is None or choice.provider.id == "anthropic":
        return None
    return next((mode for mode in ("json_schema", "json_object") if mode not in without), None)


def _ollama_options(model: Any, request: ModelRequest) -> dict[str, Any]:
    # A reply that outgrows the context makes Ollama forget the prompt and write on.
    left = model.num_ctx - prompt_tokens(request.messages, request.tools)
    options = {"num_ctx": model.num_ctx, "num_predict": min(model.num_predict or left, left)}
    return options if model.temperature is None else options | {"temperature": model.temperature}


def _plainly_typed(tool: dict[str, Any]) -> dict[str, Any]:
    """Give optional arguments a plain type: Ollama's client drops `anyOf`, and their types with it."""
    parameters = tool["function"].get("parameters", {})
    properties = {
        name: next((one for one in described.get("anyOf", ()) if one.get("type") != "null"), {}) | described
        for name, described in parameters.get("properties", {}).items()
    }
    return tool | {"function": tool["function"] | {"parameters": parameters | {"properties": properties}}}


def _with_breakpoints(messages: list["BaseMessage"], mark: dict[str, Any]) -> list["BaseMessage"]:
    stable = [at for at, one in enumerate(messages) if one.additional_kwargs.get("stable") and one.content]
    marked = list(messages)
    for at in stable[-CACHE_BREAKPOINTS:]:
        *blocks, last = _blocks(messages[at])
        marked[at] = messages[at].model_copy(update={"content": [*blocks, last | mark]})
    return marked


def _alternating(messages: list["BaseMessage"]) -> list["BaseMessage"]:
    """Join consecutive user messages: the chat templates of Gemma and Mistral refuse two in a row."""
    joined: list[BaseMessage] = []
    for message in messages:
        if joined and joined[-1].type == message.type == "human":
            before = joined.pop()
            plain = isinstance(before.content, str) and isinstance(message.content, str)
            content = (
                f"{before.content}\n\n{message.content}" if plain else _blocks(before) + _blocks(message)
            )
            message = message.model_copy(update={"content": content})
        joined.append(message)
    return joined


def _blocks(message: "BaseMessage") -> list[dict[str, Any]]:
    parts = [message.content] if isinstance(message.content, str) else message.content
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
