"""Web search through Tavily, SearXNG or DuckDuckGo. A refusal raises, and is never an empty list."""

import re
import threading
import time
from typing import Any
from urllib.parse import parse_qs

import httpx
import lxml.html
from pydantic import BaseModel, ValidationError

from tools.errors import LegajoError
from tools.settings import Settings
from tools.web.download import HEADERS, certificates
from tools.web.failures import WebFailure
from tools.web.settings import NO_PROVIDER, choose_provider

RESULTS = 10
LONGEST_RETRY_SECONDS = 5
# Searches at a time, for each service. DuckDuckGo takes a burst of them for a robot.
AT_ONCE = {"Tavily": 16, "SearXNG": 10, "DuckDuckGo": 2}
# "!bang" and ":lang" would send the query to another engine.
_OPERATORS = re.compile(r"(?<!\S)[!:<\\]+|!(?!\S)")


class _Hit(BaseModel):
    url: str | None = None


class _Hits(BaseModel):
    results: list[_Hit]
    unresponsive_engines: list[list[Any]] = []


class SearchEngine:
    def __init__(self, settings: Settings) -> None:
        provider = choose_provider(settings)
        if provider is None:
            raise LegajoError(NO_PROVIDER)
        self.name, self._url = provider
        self._key = settings.tavily_api_key
        self._client = httpx.Client(headers=HEADERS, verify=certificates())
        self._slots = threading.Semaphore(AT_ONCE[self.name])

    def search(self, query: str, seconds: float) -> list[str]:
        """The addresses that the service finds for a query, best first."""
        with self._slots:
            reply = self._send(query, seconds)
            wait = reply.headers.get("retry-after", "")
            if reply.status_code in (429, 503) and wait.isdecimal() and int(wait) <= LONGEST_RETRY_SECONDS:
                time.sleep(int(wait))
                reply = self._send(query, seconds)
        self._check(reply)
        found = (
            _listed_in_page(reply.content) if self.name == "DuckDuckGo" else _listed_in_json(reply.content)
        )
        return list(dict.fromkeys(url.partition("#")[0] for url in found))[:RESULTS]

    def close(self) -> None:
        self._client.close()

    def _send(self, query: str, seconds: float) -> httpx.Response:
        request: dict[str, Any]
        if self._key:
            request = {
                "json": {"query": query, "max_results": RESULTS},
                "headers": {"Authorization": f"Bearer {self._key.get_secret_value().strip()}"},
            }
        else:
            form = {"format": "json"} if self.name == "SearXNG" else {}
            request = {"data": {"q": _OPERATORS.sub("", query), **form}}
        try:
            return self._client.post(self._url, timeout=seconds, **request)
        except httpx.TimeoutException as error:
            raise WebFailure("slow", f"{seconds:g}") from error
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise WebFailure("address") from error
        except httpx.HTTPError as error:
            raise WebFailure("unreachable") from error

    def _check(self, reply: httpx.Response) -> None:
        match self.name, reply.status_code:
            case _, 200:
                return
            case "Tavily", 401:
                raise WebFailure("key")
            case "Tavily", 432 | 433:
                raise WebFailure("quota")
            case "SearXNG", 403:
                raise WebFailure("no_json")
            case "DuckDuckGo", 202:
                raise WebFailure("browser_check")
        raise WebFailure.of_status(reply.status_code)


def _listed_in_json(body: bytes) -> list[str]:
    try:
        hits = _Hits.model_validate_json(body)
    except ValidationError as error:
        raise WebFailure("reply") from error
    if not hits.results and hits.unresponsive_engines:
        raise WebFailure("engines", ", ".join(": ".join(map(str, row)) for row in hits.unresponsive_engines))
    return [hit.url for hit in hits.results if hit.url]


def _listed_in_page(body: bytes) -> list[str]:
    page = lxml.html.fromstring(b"<html>" + body)
    links = [link.get("href", "") for link in page.find_class("result__a")]
    if not links and not page.find_class("no-results"):
        blocked = b"anomaly" in body or b"challenge-form" in body
        raise WebFailure("browser_check" if blocked else "reply")
    # A result may be wrapped in the engine's own redirect, and y.js marks an advertisement.
    targets = (parse_qs(link.partition("?")[2]).get("uddg", [link])[0] for link in links)
    return [target for target in targets if "duckduckgo.com/y.js" not in target]
