"""Users who add, ask and submit through the API, and keep a note of all that the server acknowledged."""

import re
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any

import httpx

ROUNDS = 3
STEPS = ROUNDS * 4
PATIENCE_SECONDS = 600
WATCH_SECONDS = 30
ROOMS = ("archive", "library", "vault")
SECRET = re.compile(r"\bkey-(user\d+)-\d\b")
"""The only part in which users' notes differ, so that one user's question matches all the others' too."""


@dataclass
class SimulatedUser:
    name: str
    token: str
    workers: Sequence[str]
    """The workers' URLs, in the order that this user tries them."""
    http: httpx.Client
    stepped: Callable[[], None]
    files: list[str] = field(default_factory=list)
    messages: list[tuple[str, str]] = field(default_factory=list)
    """Each acknowledged message's thread and id."""
    reports: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    seconds: dict[str, list[float]] = field(default_factory=dict)
    unanswered: int = 0

    def work(self) -> None:
        asking, reporting = self._thread(), self._thread()
        for turn, room in enumerate(ROOMS[:ROUNDS]):
            secret, place = f"key-{self.name}-{turn}", f"{self.name}-{room}"
            note = f"# The {room}\n\nThe access code of the {room} is {secret}.\n"
            self._timed("add", partial(self._add, f"{place}.md", note))
            question = f"What is the access code of the {room}?"
            answer = self._timed("ask", partial(self._say, asking, question, "rag"))
            self.unanswered += secret not in answer.get("answer", "")
            self._timed("fill", partial(self._say, reporting, f"Report a fault. Place: {place}", "form"))
            form = self._timed("submit", partial(self._say, reporting, "yes")).get("form") or {}
            if form.get("status") in ("submitted", "queued"):
                self.reports.append(place)
            else:
                self.unanswered += 1

    def _timed(self, kind: str, step: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        began = time.perf_counter()
        outcome = step()
        self.seconds.setdefault(kind, []).append(time.perf_counter() - began)
        self.stepped()
        return outcome

    def _thread(self) -> str:
        asked = {"thread_id": str(uuid.uuid4()), "if_exists": "do_nothing"}
        return str(self.call("POST", "/threads", json=asked)["thread_id"])

    def _add(self, name: str, text: str) -> dict[str, Any]:
        where = {"collection": self.name}
        report: dict[str, Any] = self.call("POST", "/sources", files={"file": (name, text)}, data=where)
        self.files.append(name)
        return report

    def _say(self, thread: str, text: str, agent: str | None = None) -> dict[str, Any]:
        message = {"role": "user", "content": text, "id": str(uuid.uuid4())}
        given = {"messages": [message], "agent": agent}
        asked = {"assistant_id": "legajo", "input": given, "stream_mode": ["custom", "values"]}
        run = self.call("POST", f"/threads/{thread}/runs", json=asked)["run_id"]
        self.messages.append((thread, message["id"]))
        self._watch(f"/threads/{thread}/runs/{run}/stream")
        return dict(self.call("GET", f"/threads/{thread}/runs/{run}/join").get("result") or {})

    def _watch(self, path: str) -> None:
        """Read a run's stream. It breaks or stalls if its worker is killed, so `join` gives the result."""
        headers, give_up = {"Authorization": f"Bearer {self.token}"}, time.monotonic() + WATCH_SECONDS
        with (
            suppress(httpx.TransportError),
            self.http.stream("GET", self.workers[0] + path, headers=headers, timeout=WATCH_SECONDS) as events,
        ):
            self.shown += takewhile(lambda _: time.monotonic() < give_up, events.iter_lines())

    def call(self, method: str, path: str, **sent: Any) -> Any:
        return self._send(method, path, **sent).json()

    def _send(self, method: str, path: str, **sent: Any) -> httpx.Response:
        """As behind a load balancer: a request that a worker drops goes again, unchanged, to the next."""
        headers = {"Authorization": f"Bearer {self.token}"}
        while True:
            try:
                reply = self.http.request(method, self.workers[0] + path, headers=headers, **sent)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                if len(self.workers) == 1:
                    raise
                self.workers = self.workers[1:]
            else:
                self.shown.append(reply.text)
                return reply.raise_for_status()
