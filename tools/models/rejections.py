"""Turning a model server's error into a cause and a remedy.

Statuses and codes decide. The error's text is matched only for servers that give a cause no code. That text
is never shown, since it can repeat the key or the prompt.
"""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from tools.messages import Text
from tools.models.choice import ModelChoice
from tools.models.failures import Declined, ModelBusy, ModelDown, ModelError, NoAnswer, NoTools, TooLong
from tools.remedies import for_admins, model_settings

_CODE_FIELDS = ("code", "type", "status", "reason", "error_code")
_FILTERED = {"content_filter", "content_policy_violation", "ResponsibleAIPolicyViolation", "invalid_prompt"}
_NO_CREDIT = {
    "insufficient_quota",
    "billing_hard_limit_reached",
    "billing_not_active",
    "billing_error",
    "enforced_spend_limit_reached",
    "budget_exceeded",
}
_OVERFLOW = {"context_length_exceeded", "exceed_context_size_error", "request_too_large"}
_TRANSIENT = {"overloaded_error", "api_error", "server_error", "rate_limit_exceeded"}

# Anthropic.
_NO_CREDIT_WORDS = re.compile(
    r"credit balance is too low|reached your specified (workspace )?API usage limits"
)
# vLLM, LM Studio, older llama.cpp, Anthropic and Gemini.
_OVERFLOW_WORDS = re.compile(
    r"context (length|size|window|limit)|maximum model length|prompt is too long|input token count.* exceeds"
)
_STATED_CONTEXT = re.compile(r"(?:maximum context length is|tokens allowed \(?|tokens > ) ?(\d+)")
# Ollama, vLLM, llama.cpp, OpenRouter and Gemini.
_NO_TOOLS_WORDS = re.compile(
    r"not support tool|tools (is|are) not supported|--enable-auto-tool-choice|requires --jinja"
    r"|that support tool use|[Ff]unction calling is not enabled"
)
# Ollama.
_NO_MEMORY_WORDS = re.compile(r"requires more system memory|out of memory")


@dataclass(frozen=True)
class Rejection:
    status: int
    """200 for an error that came inside a stream."""
    body: Any
    retry_after: str | None = None

    @classmethod
    def of(cls, response: Any) -> "Rejection":
        try:
            body = response.json()
        except ValueError:
            body = {"message": response.text}
        return cls(response.status_code, body, response.headers.get("retry-after"))

    def field(self, *names: str) -> list[Any]:
        """Every plain value of those names, however the provider nests them."""
        return list(_values(self.body, names))

    @property
    def codes(self) -> set[str]:
        return {str(code) for code in self.field(*_CODE_FIELDS)}

    @property
    def words(self) -> str:
        return " ".join(str(text) for text in self.field("message", "error", "detail", "msg"))

    def names(self, *parameters: str) -> bool:
        """Whether the error blames one of these parameters: in `param` or `loc`, or else in its text."""
        blamed = " ".join(map(str, self.field("param", "loc"))) or self.words
        return any(re.search(rf"\b{re.escape(parameter)}\b", blamed) for parameter in parameters)

    @property
    def wait(self) -> float | None:
        """The seconds that the server asks for before another try."""
        for asked in map(str, filter(None, [self.retry_after, *self.field("retryDelay")])):
            with suppress(ValueError):
                return float(asked.removesuffix("s"))
            with suppress(ValueError, TypeError):
                return (parsedate_to_datetime(asked) - dt.datetime.now(dt.UTC)).total_seconds()
        return None


class RequestRejected(ModelError):
    """The server found fault with the request, and perhaps only with an optional parameter."""


def explain(rejection: Rejection, choice: ModelChoice, name: str) -> ModelError:
    status, codes, words, where = rejection.status, rejection.codes, rejection.words, choice.address
    if codes & _FILTERED:
        return filtered(choice)
    daily = any("PerDay" in str(quota) for quota in rejection.field("quotaId"))
    if status == 402 or codes & _NO_CREDIT or daily or _NO_CREDIT_WORDS.search(words):
        return ModelDown(
            "The account at {where} has used up its credit or quota.",
            remedy=for_admins("Add credit or raise its limit there."),
            where=where,
        )
    if status == 401 or "API_KEY_INVALID" in codes:
        saved = Text("the key in {place}", place=model_settings())
        return ModelDown(
            "{where} refused the key ({status}).",
            remedy=for_admins("Check {key}.", key=choice.key.variable or saved),
            where=where,
            status=status,
        )
    if status == 403 or "FAILED_PRECONDITION" in codes:
        return ModelDown(
            "{where} denied access ({status}).",
            remedy=for_admins("Check that the key may use this model, from this network and country."),
            where=where,
            status=status,
        )
    if status == 429:
        return ModelBusy(
            "The model at {where} is over its rate limit (429). Try again in a minute.", where=where
        )
    if status == 413 or codes & _OVERFLOW or _OVERFLOW_WORDS.search(words):
        stated = [*rejection.field("n_ctx"), *_STATED_CONTEXT.findall(words)]
        return TooLong(next((int(size) for size in stated if str(size).isdigit()), None))
    if _NO_TOOLS_WORDS.search(words) or ("unsupported_parameter" in codes and rejection.names("tools")):
        return NoTools(name)
    if _NO_MEMORY_WORDS.search(words):
        return ModelDown(
            "{where} has too little memory for {name}.",
            remedy=for_admins("Choose a smaller model or context."),
            where=where,
            name=name,
        )
    if status in (404, 405) or 300 <= status < 400 or codes & {"model_not_found", "DeploymentNotFound"}:
        return _not_found(status, choice, name)
    if status in (408, 409) or (status >= 500 and status != 501) or codes & _TRANSIENT:
        return ModelBusy(
            "The model at {where} is overloaded or failing (status {status}). Try again later.",
            where=where,
            status=status,
        )
    if status == 200:
        return broke_off(choice)
    return RequestRejected(
        "The model at {where} rejected the request with status {status}.",
        remedy=for_admins("Test it in {place}, or look at the server's log.", place=model_settings()),
        where=where,
        status=status,
    )


def filtered(choice: ModelChoice) -> ModelError:
    return Declined(
        "The content filter at {address} blocked this. Reword it, or ask whoever runs that account to relax"
        " the filter.",
        address=choice.address,
    )


def refused(name: str) -> ModelError:
    return Declined(
        "The model {name} declined to answer this. Reword it.",
        cli="The model {name} declined to answer this. Reword it, or choose another model.",
        name=name,
    )


def too_slow(choice: ModelChoice) -> ModelError:
    return NoAnswer(
        "The model did not answer within {seconds:g} s. Try again.",
        cli="The model did not answer within {seconds:g} s. Try again,",
        remedy=for_admins(
            "Or raise the time limit in {place}.",
            cli="or raise the time limit in {place}.",
            place=model_settings("seconds"),
        ),
        seconds=choice.seconds,
    )


def unreachable(choice: ModelChoice) -> ModelError:
    if choice.provider.id == "ollama":
        return NoAnswer(
            "Ollama at {address} cannot be reached.",
            remedy=for_admins("Start it, or install it from ollama.com."),
            address=choice.address,
        )
    return NoAnswer(
        "The model at {address} cannot be reached.",
        remedy=for_admins("Check its address, and that it is running."),
        address=choice.address,
    )


def broke_off(choice: ModelChoice) -> ModelError:
    return ModelError(
        "The reply from {address} broke off or was unreadable. Try again.",
        cli="The reply from {address} broke off or was unreadable. Try again,",
        remedy=for_admins("Or check the address.", cli="or check the address."),
        address=choice.address,
    )


def _not_found(status: int, choice: ModelChoice, name: str) -> ModelError:
    if status < 400:
        return ModelDown(
            "{address} redirects elsewhere ({status}).",
            remedy=for_admins("Give the model's final address."),
            address=choice.address,
            status=status,
        )
    place = model_settings()
    remedies = {
        "azure": for_admins("Use the name of the deployment."),
        "ollama": for_admins("Download it in {place}.", place=place),
        "other": for_admins("Check the name, and for /v1 in the address."),
    }
    another = for_admins("Choose another in {place}.", place=place)
    return ModelDown(
        "{address} has no model {name} ({status}).",
        remedy=remedies.get(choice.provider.id, another),
        address=choice.address,
        name=name,
        status=status,
    )


def _values(body: Any, names: tuple[str, ...], wanted: bool = False) -> Iterator[Any]:
    if isinstance(body, dict):
        for name, value in body.items():
            # Validation errors echo the request under `input`.
            if name != "input":
                yield from _values(value, names, name in names)
    elif isinstance(body, list):
        for value in body:
            yield from _values(value, names, wanted)
    elif wanted and body is not None:
        yield body
