"""Searching, reading and ranking: what a quick answer and a report's section have in common."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest

from tools.context.query import Query
from tools.context.unstored import rank_materials
from tools.messages import Text, say
from tools.readers.material import Material
from tools.result import Evidence, Language
from tools.services import Services
from tools.task import Task
from tools.turn import Turn
from tools.web.failures import WebFailure
from tools.web.settings import WebSettings

WORDS = 1200
"""The budget of words in the passages for one answer or section."""
LONGEST_QUERY = 400
"""In characters. Tavily refuses a longer query."""


@dataclass
class PagesRead:
    pages: list[Material] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """A sentence for each page that could not be read."""
    blocked: list[str] = field(default_factory=list)
    """A sentence for each reason that a search failed."""

    @property
    def notices(self) -> list[str]:
        return [*self.blocked, *self.unread]

    def why_empty(self, language: Language) -> str:
        """Why there is no answer: a blocked search, unreadable pages and no results differ in remedy."""
        if self.blocked:
            return " ".join(self.blocked)
        if self.unread and not self.pages:
            return say(language, "None of the pages could be read.")
        if self.pages:
            return say(language, "I did not find it in the pages read.")
        return say(language, "The search found nothing.")


class Researcher:
    def __init__(
        self, services: Services, turn: Turn, task: Task, language: Language, label: str = ""
    ) -> None:
        self._services, self._turn, self._task, self._language = services, turn, task, language
        self._label = label
        self._limits = services.workspace.preferences.get(WebSettings)

    def trace(self, step: str, message: Text, **details: object) -> None:
        text = message.shown(self._language)
        if self._label:
            text, details = f"{self._label} · {text}", {"section": self._label, **details}
        self._turn.trace("web", step, text, **details)

    def search(self, queries: Sequence[str]) -> PagesRead:
        """Search, and read each query's best results. The next results replace pages that cannot be read."""
        engine = self._services.web_search
        for query in queries:
            self.trace(
                "search",
                Text("Searching {name}: {query}", name=engine.name, query=query),
                query=query,
                provider=engine.name,
            )
        reading, results = PagesRead(), []
        with ThreadPoolExecutor(self._limits.at_once) as pool:
            for search in [pool.submit(engine.search, query, self._limits.seconds) for query in queries]:
                try:
                    results.append(search.result())
                except WebFailure as failure:
                    blocked = Text(
                        "{provider} could not be searched: {reason}.",
                        provider=engine.name,
                        reason=failure.text,
                    )
                    reading.blocked = list(dict.fromkeys([*reading.blocked, blocked.shown(self._language)]))
                    self.trace("blocked", blocked)
        urls = list(dict.fromkeys(url for rank in zip_longest(*results) for url in rank if url))
        wanted = self._limits.pages_per_search + max(len(queries) - 1, 0)
        self.read(urls[:wanted], reading)
        self.read(urls[wanted:][: wanted - len(reading.pages)], reading)
        return reading

    def read(self, urls: Sequence[str], reading: PagesRead) -> PagesRead:
        for url, page in self._services.web_pages.read_all(urls, self._limits).items():
            if isinstance(page, WebFailure):
                unread = Text("{url} was not read: {reason}.", url=url, reason=page.text)
                reading.unread.append(unread.shown(self._language))
                self.trace("unread", unread, url=url)
            elif all(page.url != other.url for other in reading.pages):
                reading.pages.append(page)
                reading.unread += [
                    f"{page.url}: {part.shown(self._language, self._turn.scope.admin)}"
                    for part in page.unread
                ]
                self.trace("read", Text("Read: {title}", title=page.title), url=page.url)
        return reading

    def rank(self, reading: PagesRead, about: str, words: int = WORDS) -> list[Evidence]:
        if not reading.pages:
            return []
        services, query = self._services, Query(about, self._task.now)
        return rank_materials(reading.pages, query, services.retriever, services.region, words)


def as_query(text: str) -> str:
    """The text on one line, cut to the length that search services take."""
    query = " ".join(text.split()).strip(" ¿?¡.")
    return query if len(query) <= LONGEST_QUERY else query[:LONGEST_QUERY].rpartition(" ")[0]


def interleave(*rankings: Sequence[Evidence]) -> list[Evidence]:
    """Merge rankings turn by turn, without repeats, so that a cut at the end costs each of them alike."""
    merged = (piece for rank in zip_longest(*rankings) for piece in rank if piece)
    return list({(piece.source, piece.text): piece for piece in merged}.values())
