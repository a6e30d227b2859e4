"""Why a search or a page gave nothing."""

from typing import Literal

from tools.errors import LegajoError
from tools.messages import Text

Cause = Literal[
    "address", "private", "unknown_host", "unreachable", "slow", "large", "redirects", "refused", "missing",
    "failed", "browser_check", "empty", "format", "damaged", "key", "quota", "rate", "no_json", "engines",
    "reply", "intricate",
]  # fmt: skip

_SENTENCES: dict[Cause, Text] = {
    "address": Text("it is not a valid web address"),
    "private": Text("its address is private; an administrator can allow that host"),
    "unknown_host": Text("its host was not found"),
    "unreachable": Text("the connection failed; check the network"),
    "slow": Text("it did not answer within {} s"),
    "large": Text("it is larger than {} MB"),
    "redirects": Text("it redirects too many times"),
    "refused": Text("it refused access (HTTP {})"),
    "missing": Text("it no longer exists (HTTP {})"),
    "failed": Text("it answered with an error (HTTP {})"),
    "browser_check": Text("it blocked the request with a browser check"),
    "empty": Text("it has no readable text"),
    "intricate": Text("it has too many elements"),
    "format": Text("it is neither a page nor a PDF"),
    "damaged": Text("the file is damaged, protected or without text"),
    "key": Text(
        "it rejected the key; an administrator must check TAVILY_API_KEY",
        cli="it rejected the key; check TAVILY_API_KEY",
    ),
    "quota": Text(
        "it blocked the search because the plan is used up, and must be raised or left to renew",
        cli="it blocked the search because the plan is used up; raise it or wait for it to renew",
    ),
    "rate": Text("it blocked the request as one too many (HTTP 429); try again in a minute"),
    "no_json": Text(
        "it blocked the search (HTTP 403); an administrator must add json to search.formats in its"
        " settings.yml",
        cli="it blocked the search (HTTP 403); add json to search.formats in its settings.yml",
    ),
    "engines": Text("its engines are blocked or not answering ({})"),
    "reply": Text(
        "it did not reply as a search engine does; an administrator must check its address",
        cli="it did not reply as a search engine does; check its address",
    ),
}


class WebFailure(LegajoError):
    def __init__(self, cause: Cause, detail: object = "") -> None:
        self.cause, self.detail = cause, detail
        super().__init__(_SENTENCES[cause].changed(lambda sentence: sentence.format(detail)))

    @classmethod
    def of_status(cls, status: int) -> "WebFailure":
        if status == 429:
            return cls("rate")
        if status in (401, 402, 403, 451):
            return cls("refused", status)
        return cls("missing" if status in (404, 410) else "failed", status)
