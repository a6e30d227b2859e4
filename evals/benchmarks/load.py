"""Many users at once, adding, asking and submitting against a scripted model.

Legajo runs on two workers with PostgreSQL, Redis and a Chroma server, and one worker is killed halfway.
The peer is the same graph on LangGraph's one-process server with SQLite, and is not killed.
"""

import json
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

import httpx
import numpy as np
from sqlalchemy import text

from evals.cluster.processes import Server, legajo_server
from evals.cluster.services import as_environment, environment_apart, shared_services, workers
from evals.lab import Lab
from evals.scripted_model import Reply, Request, ScriptedModel
from evals.suite import Benchmark
from evals.workload.crowd import PATIENCE_SECONDS, SECRET, STEPS, SimulatedUser
from legajo import Legajo

MODEL_SECONDS = 0.5
SETTLING_SECONDS = 120


def respond(request: Request) -> Reply:
    """Fills in the form that is asked for, or reads out the code."""
    if place := re.search(r"Place: (\S+)\s*</request>\s*\Z", request.prompt):
        filled = {"form": "fault", "values": [{"field": "place", "value": place[1]}]}
        return Reply(calls=[("fill_form", filled)], delay=MODEL_SECONDS)
    last_question = request.prompt.rpartition("access code of the ")[2].partition("?")[0]
    before, _, found = request.prompt.partition(f"access code of the {last_question} is ")
    passage = re.findall(r"^\[\d+\]", before, re.MULTILINE)[-1:]
    return Reply(f"It is {found.partition('.')[0]} {''.join(passage)}.", delay=MODEL_SECONDS)


def start_form_receiver(lab: Lab) -> tuple[str, list[tuple[str, str]]]:
    """A server for the form to be sent to: its URL, and each delivery's idempotency key and place."""
    received: list[tuple[str, str]] = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            received.append((self.headers["Idempotency-Key"], sent["place"]))
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    receiver = lab.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    lab.callback(receiver.shutdown)
    return f"http://127.0.0.1:{receiver.server_port}", received


def enrol(firm: Legajo, name: str) -> str:
    firm.accounts.add_user(name)
    firm.accounts.add_collection(name)
    firm.accounts.grant(name, name, "editor")
    firm.accounts.grant("default", name, "reader")
    return firm.accounts.create_token(name)[1]


def measure(
    lab: Lab, firm: Legajo, servers: Sequence[Server], model: ScriptedModel, halfway: Callable[[], None]
) -> dict[str, float]:
    receiver, received = start_form_receiver(lab)
    form = {
        "title": "Report a fault",
        "type": "object",
        "required": ["place"],
        "properties": {"place": {"type": "string", "title": "Place"}},
        "x-target": {"url": receiver, "idempotent": True, "timeout": 5},
    }
    firm.forms.upload("fault.json", json.dumps(form).encode())
    # A new connection for each request, so that an idle one's closing is never taken for a dead worker.
    fresh = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    http = lab.enter_context(httpx.Client(timeout=PATIENCE_SECONDS, limits=fresh, trust_env=False))
    urls, steps = [server.url for server in servers], count(1)

    def new_user(number: int, stepped: Callable[[], None]) -> SimulatedUser:
        name, first = f"user{number}", number % len(urls)
        return SimulatedUser(name, enrol(firm, name), urls[first:] + urls[:first], http, stepped)

    def stepped() -> None:
        if next(steps) == lab.size * STEPS // 2:
            halfway()

    early = [new_user(lab.size + number, lambda: None) for number in range(len(urls))]
    crowd = [new_user(number, stepped) for number in range(lab.size)]
    with ThreadPoolExecutor(lab.size + len(urls)) as pool:
        list(pool.map(SimulatedUser.work, early))
        began = time.perf_counter()
        list(pool.map(SimulatedUser.work, crowd))
        seconds = time.perf_counter() - began
    give_up = time.monotonic() + SETTLING_SECONDS
    while time.monotonic() < give_up and unsettled(firm):
        time.sleep(0.5)
    return {"seconds": seconds, **speeds(crowd, seconds), **faults(crowd, received, model)}


def unsettled(firm: Legajo) -> bool:
    return any(sent.status in ("queued", "sending") for sent in firm.forms.submissions(limit=None))


def speeds(crowd: Sequence[SimulatedUser], seconds: float) -> dict[str, float]:
    figures = {"steps_a_second": len(crowd) * STEPS / seconds}
    for kind in crowd[0].seconds:
        taken = [one for user in crowd for one in user.seconds[kind]]
        figures[f"{kind}_median_seconds"], figures[f"{kind}_p95_seconds"] = np.percentile(taken, (50, 95))
    return figures


def faults(
    crowd: Sequence[SimulatedUser], received: list[tuple[str, str]], model: ScriptedModel
) -> dict[str, int]:
    """Count faults. Each acknowledged message, source and submission should be there exactly once."""
    places = Counter(place for _, place in set(received))
    copies: list[int] = []
    for user in crowd:
        threads = {thread for thread, _ in user.messages}
        turns = Counter(
            (t, turn["message_id"]) for t in threads for turn in user.call("GET", f"/threads/{t}/turns")
        )
        # A doubled upload would stand beside the first as "name (2).md".
        files = Counter(
            source["file"].split(" (")[0].removesuffix(".md") for source in user.call("GET", "/sources")
        )
        copies += [turns.pop(message, 0) for message in user.messages]
        copies += [1 + unasked for unasked in turns.values()]
        copies += [files[name.removesuffix(".md")] for name in user.files]
        copies += [places[place] for place in user.reports]
    seen = sum(owner != user.name for user in crowd for owner in SECRET.findall(" ".join(user.shown)))
    return {
        "acknowledged": len(copies),
        "lost": copies.count(0),
        "doubled": sum(number > 1 for number in copies),
        "leaked": seen + sum(len(set(SECRET.findall(prompt))) > 1 for prompt in model.prompts),
        "unanswered": sum(user.unanswered for user in crowd),
        "resent_with_the_same_key": len(received) - len(set(received)),
    }


def scripted(lab: Lab, firm: Legajo) -> tuple[ScriptedModel, dict[str, str]]:
    """The model, and the servers' environment."""
    model = lab.enter_context(ScriptedModel(otherwise=respond))
    return model, environment_apart(firm) | model.environment


def kill_at_work(firm: Legajo, worker: Server) -> int:
    """Kill the worker once it has runs in hand. Returns how many it held."""
    held = text("SELECT count(*) FROM runs WHERE status = 'running' AND claimed_by LIKE :worker")

    def in_hand() -> int:
        with firm.services.workspace.read() as db:
            return int(db.scalar(held, {"worker": f"%-{worker.pid}-worker-%"}))

    give_up = time.monotonic() + 10
    while not in_hand() and time.monotonic() < give_up:
        time.sleep(0.01)
    worker.kill()
    return in_hand()


def legajo(lab: Lab) -> dict[str, float]:
    with Lab(lab.settings, size=lab.size) as own:
        settings = own.enter_context(shared_services(own.folder()))
        firm = own.workspace(**settings)
        model, environment = scripted(own, firm)
        two = own.enter_context(workers(own.folder(), environment | as_environment(settings)))
        cut_short: list[int] = []
        measured = measure(own, firm, two, model, lambda: cut_short.append(kill_at_work(firm, two[0])))
        return measured | {"runs_cut_short": sum(cut_short)}


def peer(lab: Lab) -> dict[str, float]:
    firm = lab.workspace()
    model, environment = scripted(lab, firm)
    server = lab.enter_context(legajo_server(firm.services.workspace.folder, environment)).ready()
    return measure(lab, firm, [server], model, halfway=lambda: None)


BENCHMARK = Benchmark(50, "users", {"legajo": legajo, "peer": peer})
