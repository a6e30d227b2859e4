"""A small web on loopback for tests and benchmarks: sites, and a search service that speaks as Tavily,
SearXNG and DuckDuckGo do."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qs, quote

from tools.language.words import content_words
from tools.services import Services
from tools.web.settings import WebSettings

TAVILY_KEY = "tvly-loopback"


@dataclass(frozen=True)
class Response:
    body: bytes = b""
    status: int = 200
    media_type: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0.0
    drip: float = 0.0
    """Seconds between one byte of the body and the next."""


def article(title: str, *paragraphs: str, date: str = "2025-01-15", delay: float = 0.0) -> Response:
    """A page with the menu and footer that real ones have."""
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    page = (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta property="article:published_time" content="{date}"></head>'
        '<body><nav><a href="/">Home</a> <a href="/subscribe">Subscribe</a></nav>'
        f"<article><h1>{escape(title)}</h1>{body}</article><footer>All rights reserved</footer></body></html>"
    )
    return Response(page.encode(), delay=delay)


def as_json(value: object, status: int = 200, **headers: str) -> Response:
    return Response(json.dumps(value).encode(), status, "application/json", headers)


class LoopbackWeb:
    """Sites and a search service. A search lists the pages that share the most words with the query."""

    def __init__(self, sites: int = 1) -> None:
        self.queries: list[str] = []
        self.fetched: list[str] = []
        """The addresses that were fetched, with the host that the client named."""
        self.most_at_once = 0
        self.search_delay = 0.0
        self.refusal: Callable[[str], Response | None] = lambda query: None
        """What the search service sends for a query in place of results."""
        self._pages: dict[str, Response] = {}
        self._words: dict[str, set[str]] = {}
        self._open = 0
        self._counting = threading.Lock()
        self.stopped = threading.Event()
        handler = type("Handler", (_Handler,), {"web": self})
        self.servers = [_Server(("127.0.0.1", 0), handler) for _ in range(sites)]
        self.hosts = [f"127.0.0.1:{server.server_port}" for server in self.servers]
        self.url = f"http://{self.hosts[0]}"

    def __enter__(self) -> Self:
        for server in self.servers:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        for server in self.servers:
            server.shutdown()
            server.server_close()

    def add(self, path: str, page: Response, found_by: str = "") -> str:
        """Serves `page` on the next site in turn, and returns its address."""
        url = f"http://{self.hosts[len(self._pages) % len(self.hosts)]}{path}"
        self._pages[path], self._words[url] = page, set(content_words(found_by))
        return url

    def publish(self, title: str, *paragraphs: str, date: str = "2025-01-15", delay: float = 0.0) -> str:
        page = article(title, *paragraphs, date=date, delay=delay)
        return self.add("/" + "-".join(content_words(title)), page, " ".join([title, *paragraphs]))

    def settings(self, provider: str = "SearXNG") -> dict[str, Any]:
        """The changes to `Settings` that send searches here, and nowhere else."""
        return {
            "tavily_api_key": TAVILY_KEY if provider == "Tavily" else None,
            "tavily_url": f"{self.url}/tavily",
            "searxng_url": f"{self.url}/searxng" if provider == "SearXNG" else None,
            "keyless_search_url": f"{self.url}/duckduckgo/html/",
        }

    @property
    def environment(self) -> dict[str, str]:
        """The variables that send a `legajo` process's searches here. Its workspace also needs `allow`."""
        return {"LEGAJO_SEARXNG_URL": f"{self.url}/searxng"}

    def allow(self, services: Services, **limits: Any) -> None:
        """Lets a workspace read these sites, as an administrator would for an intranet."""
        services.workspace.preferences.set(WebSettings(allowed_hosts=self.hosts, **limits))

    def page(self, host: str, path: str) -> Response:
        page = self._pages.get(path, Response(status=404))
        with self._counting:
            self.fetched.append(f"http://{host}{path}")
            self._open += 1
            self.most_at_once = max(self.most_at_once, self._open)
        self.stopped.wait(page.delay)
        with self._counting:
            self._open -= 1
        return page

    def search(self, path: str, authorization: str, body: str) -> Response:
        form = parse_qs(body)
        query = json.loads(body)["query"] if path == "/tavily/search" else form["q"][0]
        self.queries.append(query)
        self.stopped.wait(self.search_delay)
        if refusal := self.refusal(query):
            return refusal
        asked = set(content_words(query))
        shared = {url: len(asked & words) for url, words in self._words.items() if asked & words}
        urls = sorted(shared, key=lambda url: -shared[url])
        results = [{"url": url, "title": "", "content": "A snippet.", "score": shared[url]} for url in urls]
        match path:
            case "/tavily/search" if authorization != f"Bearer {TAVILY_KEY}":
                return as_json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
            case "/tavily/search":
                return as_json({"query": query, "results": results, "images": [], "response_time": 0.1})
            case "/searxng/search" if form.get("format") == ["json"]:
                return as_json({"query": query, "results": results, "unresponsive_engines": []})
            case "/duckduckgo/html/":
                link = '<h2><a class="result__a" href="//duckduckgo.com/l/?uddg={}&amp;rut=0">Title</a></h2>'
                listed = "".join(link.format(quote(url, safe="")) for url in urls)
                return Response((listed or '<div class="no-results">No results.</div>').encode())
        return Response(status=404)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    web: LoopbackWeb

    def do_GET(self) -> None:
        self._send(self.web.page(self.headers["Host"], self.path))

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self._send(self.web.search(self.path, self.headers.get("Authorization", ""), body))

    def _send(self, response: Response) -> None:
        with suppress(ConnectionError):  # A client that gives up is part of some tests.
            self.send_response(response.status)
            for name, value in {"Content-Type": response.media_type, **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            step = 1 if response.drip else len(response.body) or 1
            for start in range(0, len(response.body), step):
                self.wfile.write(response.body[start : start + step])
                self.web.stopped.wait(response.drip)

    def log_message(self, format: str, *args: Any) -> None:
        pass
