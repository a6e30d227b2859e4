"""Listing a server's models and their abilities, and downloading one to Ollama. Only setup uses this."""

import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx

from tools.models import rejections
from tools.models.choice import ModelChoice, require_address_and_key
from tools.models.failures import ModelError
from tools.models.rejections import Rejection
from tools.stopping import Stopped

OLLAMA_EXAMPLE = "qwen3:8b"
SECONDS = 10
# Ollama is silent while it checks a download of many gigabytes.
PULL_SECONDS = 600
_NOT_FOR_CHAT = re.compile(r"embed|audio|realtime|image|tts|transcribe|search|instruct|live|moderation")
# What vLLM, OpenRouter, Groq, Mistral, Anthropic and Gemini call the context's size.
_CONTEXT_FIELDS = (
    "max_model_len",
    "context_length",
    "context_window",
    "max_context_length",
    "max_input_tokens",
    "inputTokenLimit",
)

Progress = Callable[[int, int], None]
"""Called with the bytes downloaded so far, and their total."""


@dataclass(frozen=True)
class DeclaredAbilities:
    """What a server says that a model can do. A field is None where it does not say."""

    context_tokens: int | None = None
    preset_context_tokens: int | None = None
    """What the model's Modelfile asks Ollama for."""
    tools: bool | None = None
    pictures: bool | None = None
    reasons: bool = False


def list_models(choice: ModelChoice) -> list[str]:
    """The names of the models that can chat, the newest first where the server dates them."""
    provider = choice.provider.id
    if provider == "azure":
        return []  # A key does not give access to the list of deployments.
    with _client(choice) as client:
        listed = _listed(choice, client)
        if provider == "gemini":
            listed = [one for one in listed if "generateContent" in one.get("supportedGenerationMethods", ())]
        names = [_name(one) for one in sorted(listed, key=lambda one: one.get("created") or 0, reverse=True)]
    if provider in ("openai", "gemini"):
        return [one for one in names if re.match(r"gpt-|o\d|gemini-", one) and not _NOT_FOR_CHAT.search(one)]
    return [one for one in names if "embed" not in one]


def is_listed(name: str, names: list[str]) -> bool:
    return name in names or f"{name}:latest" in names


def declared(choice: ModelChoice) -> DeclaredAbilities:
    with suppress(ModelError), _client(choice) as client:
        if choice.provider.id == "ollama":
            return _shown(_json(choice, client.post("api/show", json={"model": choice.name})))
        listed = _listed(choice, client) if choice.provider.id not in ("openai", "azure") else []
        own = next((one for one in listed if _name(one) == choice.name), {})
        size = next(filter(None, map(own.get, _CONTEXT_FIELDS)), None)
        if not size and any(one.get("owned_by") == "llamacpp" for one in listed):
            # llama.cpp lists the size that the model was trained for, and not the one that is served.
            served = _json(choice, client.get(f"{choice.url.removesuffix('/v1')}/props"))
            size = served["default_generation_settings"]["n_ctx"]
        return DeclaredAbilities(int(size) if size else None)
    return DeclaredAbilities()


def pull(choice: ModelChoice, progress: Progress, stop: threading.Event | None = None) -> None:
    """Download a model to Ollama, which resumes a download that was cut short."""
    layers: dict[str, tuple[int, int]] = {}
    timeout = httpx.Timeout(PULL_SECONDS, connect=SECONDS)
    with (
        _client(choice) as client,
        client.stream("POST", "api/pull", json={"model": choice.name}, timeout=timeout) as response,
    ):
        if response.status_code in (401, 403, 404):
            response.read()
            _json(choice, response)
        for step in map(json.loads, filter(None, response.iter_lines())):
            if stop and stop.is_set():
                raise Stopped
            if "error" in step:
                raise _not_pulled(choice.name, str(step["error"]))
            if step.get("total"):
                layers[step["digest"]] = step.get("completed", 0), step["total"]
                progress(*map(sum, zip(*layers.values(), strict=True)))
            if step.get("status") == "success":
                return
    raise rejections.broke_off(choice)


@contextmanager
def _client(choice: ModelChoice) -> Iterator[httpx.Client]:
    require_address_and_key(choice)
    key = choice.key.value or ""
    headers = {
        "anthropic": {"x-api-key": key, "anthropic-version": "2023-06-01"},
        "gemini": {"x-goog-api-key": key},
    }.get(choice.provider.id, {"Authorization": f"Bearer {key}"} if key else {})
    try:
        with httpx.Client(base_url=choice.url, headers=headers, timeout=SECONDS) as client:
            yield client
    except (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError, httpx.InvalidURL) as error:
        raise rejections.unreachable(choice) from error
    except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError) as error:
        # Whatever answers at a mistyped address can send anything.
        raise rejections.broke_off(choice) from error


def _json(choice: ModelChoice, response: httpx.Response) -> Any:
    if response.status_code in (404, 405):
        raise ModelError(
            "{address} gives no list of models. Check the address, or type the model's name.",
            address=choice.address,
        )
    if not response.is_success:
        raise rejections.explain(Rejection.of(response), choice, choice.name)
    return response.json()


def _listed(choice: ModelChoice, client: httpx.Client) -> list[dict[str, Any]]:
    path, field = {
        "ollama": ("api/tags", "models"),
        "anthropic": ("v1/models?limit=1000", "data"),
        "gemini": ("v1beta/models?pageSize=1000", "models"),
    }.get(choice.provider.id, ("models", "data"))
    return list(_json(choice, client.get(path))[field] or [])


def _name(listed: dict[str, Any]) -> str:
    return str(listed.get("id") or listed["name"].removeprefix("models/"))


def _shown(shown: dict[str, Any]) -> DeclaredAbilities:
    about, abilities = shown.get("model_info") or {}, shown.get("capabilities")
    preset = re.search(r"^num_ctx\s+(\d+)", shown.get("parameters") or "", re.MULTILINE)
    return DeclaredAbilities(
        context_tokens=about.get(f"{about.get('general.architecture')}.context_length"),
        preset_context_tokens=int(preset[1]) if preset else None,
        tools="tools" in abilities if abilities else None,
        pictures="vision" in abilities if abilities else None,
        reasons="thinking" in (abilities or ()),
    )


def _not_pulled(name: str, cause: str) -> ModelError:
    # Ollama gives no codes.
    if re.search(r"does not exist|not found|invalid model name", cause):
        return ModelError(
            "Ollama's library has no model {name}. Copy its name from ollama.com/library.", name=name
        )
    if "no space left" in cause:
        return ModelError(
            "There is no room on Ollama's disk for {name}. Free some, or choose a smaller model.", name=name
        )
    return ModelError(
        "Ollama could not download {name}. Check that it is up to date and reaches the internet.", name=name
    )
