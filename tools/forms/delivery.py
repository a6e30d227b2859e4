"""One attempt to hand a submission to its HTTP target, and what the reply proves."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from ssl import SSLContext
from typing import Any, Literal

import httpx

from tools.forms.form import CREDENTIAL, Target
from tools.messages import Text, joined

MOST_REPLY_BYTES = 200_000
_RECEIPT_KEYS = ("receipt", "reference", "number", "id", "key", "data.id", "result.id")
_FIELD_KEYS = ("field", "loc", "pointer", "source", "name", "path", "param", "property", "fields")
_MESSAGE_KEYS = ("message", "msg", "detail", "reason", "error", "title")


@dataclass(frozen=True)
class Outcome:
    kind: Literal["accepted", "refused", "later", "unknown"]
    """With `refused` and `later`, the target is known not to have taken this attempt."""
    problem: Text | None = None
    receipt: str | None = None
    field_errors: dict[str, str] = field(default_factory=dict)
    wait: float = 0


def missing_credentials(target: Target, environment: Mapping[str, str]) -> list[str]:
    named = CREDENTIAL.findall(" ".join([target.url, *target.headers.values()]))
    return [name for name in named if not environment.get(name)]


def deliver(target: Target, key: str, payload: dict[str, Any], environment: Mapping[str, str]) -> Outcome:
    if missing := missing_credentials(target, environment):
        variable = missing[0]
        return Outcome(
            "refused",
            Text("the environment variable {variable} is not set", variable=variable),
        )

    def filled(text: str) -> str:
        return CREDENTIAL.sub(lambda match: environment[match[1]].strip(), text)

    headers = {name: filled(value) for name, value in target.headers.items()} | {"Idempotency-Key": key}
    deadline = time.monotonic() + target.timeout
    # Error texts may quote the address or a header, credentials included, so none is passed on.
    try:
        with httpx.stream(
            target.method,
            filled(target.url),
            json=payload,
            headers=headers,
            timeout=target.timeout,
            verify=_certificates(),
        ) as response:
            text = _body(response, deadline)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeEncodeError):
        return Outcome(
            "refused",
            Text("the target's address or headers are not valid"),
        )
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        return Outcome("later", Text("no connection"))
    except httpx.HTTPError:
        return Outcome("unknown", Text("no reply"))
    for name in CREDENTIAL.findall(target.model_dump_json()):
        text = text.replace(filled(f"${{{name}}}"), "***")
    return _read_reply(target, response, text)


@cache
def _certificates() -> SSLContext:
    """The shared TLS context, cached because loading the certificates takes longer than a whole turn."""
    return httpx.create_ssl_context()


def _body(response: httpx.Response, deadline: float) -> str:
    data = b""
    try:
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > MOST_REPLY_BYTES or time.monotonic() > deadline:
                break
    except httpx.HTTPError:
        return ""  # The status has already arrived, and it decides the outcome.
    return data.decode(response.encoding or "utf-8", "replace")


def _read_reply(target: Target, response: httpx.Response, text: str) -> Outcome:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    status, wait = response.status_code, response.headers.get("Retry-After", "")
    if response.is_success:
        receipts = (_at(body, path) for path in ([target.receipt] if target.receipt else _RECEIPT_KEYS))
        return Outcome("accepted", receipt=next((_line(r) for r in receipts if type(r) in (str, int)), None))
    said = _message(body)
    problem = joined(": ", [f"HTTP {status}", said or ""])
    seconds = min(float(wait), 3600) if wait.isdecimal() else 0
    # A bare 503 may be a gateway's, given after the target took the request.
    if status in (408, 425, 429) or (status == 503 and wait):
        return Outcome("later", problem, wait=seconds)
    # A 302 or 303 often follows success, and a 409 on a key means that the first attempt is still running.
    if status >= 500 or status in (302, 303) or (status == 409 and target.idempotent):
        return Outcome("unknown", problem, wait=seconds)
    return Outcome(
        "refused", problem, field_errors=dict(_field_errors(body)) if status in (400, 409, 422) else {}
    )


def _field_errors(body: Any, place: str = "") -> Iterator[tuple[str, str]]:
    """Paths and messages, from the shapes in common use: a map of fields, or a list of problems."""
    if isinstance(body, list):
        for item in body:
            yield from _field_errors(item, place)
    elif isinstance(body, dict):
        named = next((body[key] for key in _FIELD_KEYS if body.get(key)), None)
        if named and (message := _message(body)):
            yield ".".join(re.findall(r"[\w-]+", str(named))), message
            return
        for key, item in body.items():
            if place or not (key in _MESSAGE_KEYS and isinstance(item, str)):
                yield from _field_errors(item, f"{place}.{key}")
    elif isinstance(body, str):
        yield place, _line(body)


def _message(body: Any) -> str | None:
    said = (_at(body, key) for key in (*_MESSAGE_KEYS, "error.message"))
    return next((_line(text) for text in said if isinstance(text, str)), None)


def _at(body: Any, path: str) -> Any:
    for step in path.split("."):
        body = body.get(step) if isinstance(body, dict) else None
    return body


def _line(text: object) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", str(text)).split())[:300]
