"""One call to an OpenAI-compatible endpoint. The only place where chat models are built."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import httpx2
import openai
from langchain_core.exceptions import ContextOverflowError
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from tools.models.choice import OPENAI_URL, Choice, is_web_address
from tools.models.failures import ModelDown, ModelError, TooLong

CONNECT_SECONDS = 5
_OVERFLOW = ("context length", "context size", "context window", "context_length", "is too long", "n_ctx")
_OPTIONAL = ("temperature", "stream_options", "max_completion_tokens")


@dataclass(frozen=True)
class Completion:
    text: str
    cut_short: bool
    tokens: int | None


@lru_cache(maxsize=8)
def chat_model(choice: Choice, name: str) -> ChatOpenAI:
    """Kept between turns, for its open connections. Its retries honour `Retry-After`."""
    if not is_web_address(choice.url):
        raise ModelDown(
            f"{choice.address} is not an endpoint's address. Give one such as http://localhost:11434/v1.",
            f"{choice.address} no es la dirección de un servidor. Usa una como http://localhost:11434/v1.",
        )
    if choice.url == OPENAI_URL and not choice.key:
        raise ModelDown(
            f"The model {name} has no key or endpoint. Set OPENAI_API_KEY, or OPENAI_BASE_URL for your own.",
            f"El modelo {name} no tiene clave ni servidor. Define OPENAI_API_KEY u OPENAI_BASE_URL.",
        )
    seconds = choice.settings.seconds
    return ChatOpenAI(
        model=name,
        base_url=choice.url,
        api_key=SecretStr(choice.key or "none"),
        timeout=(min(CONNECT_SECONDS, seconds), seconds, seconds, seconds),
        max_retries=choice.settings.retries,
        use_responses_api=False,
        # Unchecked text and reasoning must not reach a server's clients as messages.
        tags=["nostream"],
    )


def complete(
    choice: Choice,
    name: str,
    messages: list[tuple[str, str]],
    *,
    reply_tokens: int,
    schema: dict[str, Any] | None,
    refused: set[str],
    on_text: Callable[[str], None] | None,
) -> Completion:
    """Servers differ in what they accept. What one refuses is added to `refused`, and not sent again."""
    while True:
        options, form = _options(choice, reply_tokens, schema, refused)
        try:
            return _stream(chat_model(choice, name), messages, options, choice, on_text)
        except openai.APIStatusError as error:
            said = str(error).lower()
            if isinstance(error, ContextOverflowError) or any(sign in said for sign in _OVERFLOW):
                raise TooLong from error
            named = next((each for each in _OPTIONAL if each in said and each not in refused), form)
            if named is None or not (error.status_code in (400, 422, 501) or "response_format" in said):
                raise _explained(error, choice, name) from error
            refused.add(named)
        except (openai.APITimeoutError, httpx2.TimeoutException) as error:
            raise _too_slow(choice) from error
        except openai.APIConnectionError as error:
            raise ModelDown(
                f"The model at {choice.address} cannot be reached. Check that it is running and its address.",
                f"No se puede conectar con el modelo en {choice.address}. Comprueba que está en marcha.",
            ) from error
        except (openai.OpenAIError, httpx2.HTTPError, ValueError) as error:
            raise _broke_off(choice) from error


def _options(
    choice: Choice, reply_tokens: int, schema: dict[str, Any] | None, refused: set[str]
) -> tuple[dict[str, Any], str | None]:
    # Ollama knows only the older name of the limit, and OpenAI's reasoning models only the newer.
    older = "max_completion_tokens" in refused or not choice.url.startswith("https://")
    body: dict[str, Any] = {"max_tokens" if older else "max_completion_tokens": reply_tokens}
    if "temperature" not in refused:
        body["temperature"] = choice.settings.temperature
    form = next((each for each in ("json_schema", "json_object") if schema and each not in refused), None)
    if form:
        described = {"json_schema": {"name": "reply", "schema": schema}} if form == "json_schema" else {}
        body["response_format"] = {"type": form, **described}
    return {"extra_body": body, "stream_usage": "stream_options" not in refused}, form


def _stream(
    model: ChatOpenAI,
    messages: list[tuple[str, str]],
    options: dict[str, Any],
    choice: Choice,
    on_text: Callable[[str], None] | None,
) -> Completion:
    text, finish, tokens, deadline = "", None, None, None
    for chunk in model.stream(messages, **options):
        deadline = deadline or time.monotonic() + choice.settings.seconds
        if time.monotonic() > deadline:
            raise _too_slow(choice)
        finish = chunk.response_metadata.get("finish_reason") or finish
        tokens = chunk.usage_metadata["total_tokens"] if chunk.usage_metadata else tokens
        if chunk.text:
            text += chunk.text
            if on_text:
                on_text(text)
    if finish is None:
        raise _broke_off(choice)
    return Completion(text, finish in ("length", "content_filter"), tokens)


def _too_slow(choice: Choice) -> ModelError:
    seconds = f"{choice.settings.seconds:g}"
    return ModelDown(
        f"The model did not answer within {seconds} s. Try again, or raise `legajo config model.seconds`.",
        f"El modelo no respondió en {seconds} s. Reinténtalo o aumenta `legajo config model.seconds`.",
    )


def _broke_off(choice: Choice) -> ModelError:
    return ModelError(
        f"The reply from {choice.address} broke off or was unreadable. Try again, or run `legajo doctor`.",
        f"La respuesta de {choice.address} se cortó o era ilegible. Reinténtalo o ejecuta `legajo doctor`.",
    )


def _explained(error: openai.APIStatusError, choice: Choice, name: str) -> ModelError:
    # The server's own words are left out: they can repeat the key or the prompt.
    status, where = error.status_code, choice.address
    if status in (401, 403):
        return ModelDown(
            f"The model at {where} refused the key ({status}). Check OPENAI_API_KEY.",
            f"El modelo en {where} rechazó la clave ({status}). Revisa OPENAI_API_KEY.",
        )
    if status == 404:
        return ModelDown(
            f"{where} has no model {name} (404). Check the name, and that the address ends in /v1.",
            f"{where} no tiene el modelo {name} (404). Revisa el nombre y que la dirección acabe en /v1.",
        )
    if status == 429:
        return ModelError(
            f"The model at {where} is over its rate limit or quota (429). Try again later.",
            f"El modelo en {where} superó su límite de uso o su cuota (429). Reinténtalo más tarde.",
        )
    return ModelError(
        f"The model at {where} failed with status {status}. Try again, or look at the server's log.",
        f"El modelo en {where} falló con el estado {status}. Reinténtalo o mira el registro del servidor.",
    )
