"""LangSmith Studio's requests, replayed on loopback with its Origin. The live site is never called."""

import sys
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from evals.cluster.processes import Server
from evals.lab import Lab
from legajo import Legajo
from tests.support.office import RENT, TAKE_LEAVE, add_database, add_documents, add_forms
from tests.support.scripted_model import ScriptedModel, name_model
from tools.errors import LegajoError
from tools.models.choice import ModelSettings
from tools.settings import Settings
from ui.server import launch, studio

pytestmark = [pytest.mark.timeout(900), pytest.mark.full]

CHECKOUT = Path(__file__).parents[2]
SITE = "https://smith.langchain.com"
BROWSER = {"Origin": SITE, "Sec-Fetch-Site": "cross-site", "x-auth-scheme": "langsmith"}
RUN = {
    "assistant_id": "legajo",
    "metadata": {"from_studio": True},
    "stream_mode": ["debug", "messages"],
    "stream_subgraphs": True,
    "interrupt_before": [],
    "interrupt_after": [],
    "multitask_strategy": "rollback",
    "checkpoint_during": True,
}
CHAT_RUN = {"stream_mode": ["messages-tuple", "values", "custom"], "stream_resumable": True}


def asking(text, **more):
    return {"messages": [{"type": "human", "content": [{"type": "text", "text": text}]}], **more}


class Page(httpx.Client):
    """Studio in a browser, which hides a reply that does not name the page's origin."""

    def __init__(self, url, token=None):
        headers = BROWSER | ({"Authorization": f"Bearer {token}"} if token else {})
        super().__init__(base_url=url, headers=headers, timeout=240, event_hooks={"response": [self.check]})

    def check(self, reply):
        assert reply.headers["Access-Control-Allow-Origin"] == SITE

    def read(self, path, body=None):
        return (self.get(path) if body is None else self.post(path, json=body)).raise_for_status().json()

    def thread(self):
        return self.read("/threads", {"metadata": {"graph_id": "legajo"}})["thread_id"]

    def state(self, thread):
        return self.read(f"/threads/{thread}/history", {"limit": 1000})[0]

    def run(self, thread, **sent):
        body = RUN | {"config": {"configurable": {"thread_id": thread}}} | sent
        return self.post(f"/threads/{thread}/runs/stream", json=body)

    def say(self, thread, text, **sent):
        streamed = self.run(thread, input=asking(text), **sent).raise_for_status().text
        assert "event: error" not in streamed
        return self.state(thread)


def resuming(state, reply):
    [interrupt] = state["interrupts"]
    return {"command": {"resume": {interrupt["id"]: reply}}, "checkpoint": state["checkpoint"]}


def preflight(url, origin):
    asked = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type,x-auth-scheme",
        "Access-Control-Request-Private-Network": "true",
    }
    return httpx.options(f"{url}/assistants/search", headers=asked, timeout=240)


class LangSmith(BaseHTTPRequestHandler):
    """Stands in for LangSmith's API, to show that nothing is sent to it."""

    def parse_request(self):
        self.server.calls.append(self.raw_requestline)
        return super().parse_request()


@dataclass
class Firm:
    admin: Legajo
    url: str
    langsmith_calls: list

    def hire(self, **details):
        accounts, name = self.admin.accounts, f"user-{uuid.uuid4().hex[:6]}"
        accounts.add_user(name, **details)
        for collection in ("default", "olmedo"):
            accounts.grant(collection, name, "reader")
        page = Page(self.url, accounts.create_token(name)[1])
        page.direct = self.admin.as_user(name)
        return page


def langgraph_dev(folder, environment):
    for name in ("ui", "langgraph.json"):
        (folder / name).symlink_to(CHECKOUT / name)
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    return Server(command, folder, launch.QUIET | environment)


def legajo_serve(folder, environment, *options):
    return Server([Path(sys.executable).with_name("legajo"), "serve", *options], folder, environment)


@pytest.fixture(
    scope="module", params=["langgraph dev", pytest.param("legajo serve", marks=pytest.mark.full)]
)
def firm(request):
    with Lab(Settings()) as lab:
        admin = lab.workspace()
        add_documents(admin)
        add_forms(admin)
        add_database(admin, lab.folder())
        admin.accounts.add_user("first")
        langsmith = lab.enter_context(HTTPServer(("127.0.0.1", 0), LangSmith))
        langsmith.calls = []
        threading.Thread(target=langsmith.serve_forever, daemon=True).start()
        lab.callback(langsmith.shutdown)
        environment = {
            "LEGAJO_STUDIO": "1",
            "LEGAJO_WORKSPACE": str(admin.services.workspace.folder),
            "LANGSMITH_API_KEY": "made-up",
            "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{langsmith.server_port}",
        }
        start = langgraph_dev if request.param == "langgraph dev" else legajo_serve
        server = lab.enter_context(start(lab.folder(), environment)).ready()
        yield Firm(admin, server.url, langsmith.calls)
        sys.stderr.write(server.log.read_text()[-6000:])


@pytest.fixture
def page(firm):
    with firm.hire() as page:
        yield page


@pytest.mark.parametrize("origin", [SITE, "https://eu.smith.langchain.com"])
def test_a_preflight_needs_no_token_and_allows_the_private_network(firm, origin):
    reply = preflight(firm.url, origin).raise_for_status()

    assert reply.headers["Access-Control-Allow-Origin"] == origin
    assert reply.headers["Access-Control-Allow-Private-Network"] == "true"
    assert reply.headers["Access-Control-Allow-Headers"] == "authorization,content-type,x-auth-scheme"


@pytest.mark.parametrize(
    "origin",
    ["https://other.example", f"{SITE}.example", "http://smith.langchain.com", f"{SITE}:8443", "null"],
)
def test_no_other_website_is_let_in(firm, page, origin):
    reply = httpx.get(f"{firm.url}/info", headers={**page.headers, "origin": origin})

    assert reply.status_code == 403
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert "Access-Control-Allow-Origin" not in preflight(firm.url, origin).headers


@pytest.mark.parametrize("token", [None, "made-up"])
def test_studio_needs_a_token_and_can_read_why(firm, token):
    with Page(firm.url, token) as stranger:
        for reply in (stranger.get("/info"), stranger.post("/threads/search", json={})):
            assert reply.status_code == 401
            assert "token" in reply.json()["detail"]


def test_studio_draws_the_graph(page):
    assert page.read("/info")["flags"]["assistants"]
    [found] = page.read("/assistants/search", {"limit": 10, "metadata": {"created_by": "system"}})
    assistant = f"/assistants/{found['assistant_id']}"

    assert page.read(assistant)["graph_id"] == "legajo"
    nodes = {node["id"] for node in page.read(f"{assistant}/graph?xray=true")["nodes"]}
    assert {"turn:supervisor", "turn:verify", "turn:rag:search", "turn:sql:run_query"} <= nodes
    assert {node.split(":")[1] for node in nodes if node.count(":") > 1} >= {"rag", "sql", "web", "form"}
    assert "messages" in page.read(f"{assistant}/schemas")["input_schema"]["properties"]
    assert len(page.read(f"{assistant}/versions", {"limit": 10})) == 1
    for name in page.read(f"{assistant}/subgraphs?recurse=true"):
        page.read(f"{assistant}/subgraphs/{name}")


@pytest.mark.parametrize("mode", [{}, CHAT_RUN], ids=["graph", "chat"])
def test_a_question_is_streamed_and_kept(page, mode):
    thread = page.thread()

    reply = page.run(thread, input=asking(RENT), **mode)

    assert "900 euros" in reply.text
    assert "Content-Location" in reply.headers["Access-Control-Expose-Headers"]
    assert page.read(reply.headers["Content-Location"])["multitask_strategy"] == "enqueue"
    state = page.state(thread)
    assert "900 euros" in state["values"]["messages"][-1]["content"]
    at_that_step = page.read(f"/threads/{thread}/state/checkpoint", {"checkpoint": state["checkpoint"]})
    assert at_that_step["values"] == page.read(f"/threads/{thread}/state?subgraphs=true")["values"]


@pytest.mark.parametrize("modes", [["debug", "messages"], ["tasks", "values", "updates"], ["events"]])
def test_the_steps_inside_a_turn_are_shown_without_a_databases_address(page, modes):
    query = asking("SELECT * FROM findings", agent="sql")

    shown = page.run(page.thread(), input=query, stream_mode=modes).text

    assert "billing" in shown
    assert "run_query" in shown
    assert "quality.sqlite" not in shown


def test_a_form_is_confirmed_but_not_from_a_step_that_is_past(page):
    thread = page.thread()
    past = page.say(thread, TAKE_LEAVE)
    latest = page.say(thread, "Make the last day 10 April", checkpoint=past["checkpoint"])

    refused = [
        page.run(thread, **resuming(past, "yes")),
        page.run(thread, input=None, checkpoint_id=past["checkpoint"]["checkpoint_id"]),
        page.post(f"/threads/{thread}/state", json={"values": {}, "checkpoint": past["checkpoint"]}),
    ]
    assert [reply.status_code for reply in refused] == [409] * 3
    assert page.direct.forms.submissions() == []

    page.run(thread, **resuming(latest, "yes")).raise_for_status()
    [sent] = page.direct.forms.submissions()
    assert sent.payload["end"].endswith("-04-10")


def test_a_message_goes_at_the_end_of_a_thread_that_moved_on_elsewhere(page):
    thread = page.thread()
    shown = page.say(thread, "Hello")
    page.direct.chat.ask(RENT, thread=thread)

    state = page.say(thread, "Thanks", checkpoint=shown["checkpoint"])

    assert [message["content"] for message in state["values"]["messages"][::2]] == ["Hello", RENT, "Thanks"]


def test_a_run_pauses_at_a_breakpoint_and_continues(page):
    thread = page.thread()
    paused = page.say(thread, RENT, interrupt_before="*")
    assert paused["next"]

    assert "900 euros" in page.run(thread, input=None, checkpoint=paused["checkpoint"]).text


def test_cancel_stops_the_answer_and_the_thread_goes_on(firm, page):
    asked, cancelled = threading.Event(), threading.Event()
    thread = page.thread()

    with ScriptedModel(otherwise=lambda _: (asked.set(), cancelled.wait(120), "900 [1].")[-1]) as model:
        name_model(firm.admin.services, model)
        try:
            run = page.read(f"/threads/{thread}/runs", RUN | {"input": asking(RENT, agent="rag")})["run_id"]
            assert asked.wait(120)
            assert page.post(f"/threads/{thread}/runs/{run}/cancel?wait=0&action=interrupt").is_success
        finally:
            # The turn takes a moment to notice.
            threading.Timer(2, cancelled.set).start()
            firm.admin.configuration.set(ModelSettings())
        messages = page.say(thread, "Thanks")["values"]["messages"]

    assert "Stopped" in messages[1]["content"]
    assert messages[2]["content"] == "Thanks"


def test_a_user_sees_only_their_own_threads(firm, page):
    thread = page.thread()
    state = page.say(thread, RENT)

    with firm.hire() as other:
        own = other.thread()
        replies = [
            other.get(f"/threads/{thread}/state"),
            other.post(f"/threads/{thread}/history", json={}),
            other.run(thread, input=None, checkpoint=state["checkpoint"]),
            other.post(f"/threads/{thread}/runs/{uuid.uuid4()}/cancel"),
        ]
        assert [reply.status_code for reply in replies] == [404] * 4
        assert other.run(own, input=None, checkpoint=state["checkpoint"]).status_code == 422
        assert [found["thread_id"] for found in other.read("/threads/search", {})] == [own]


def test_the_store_and_what_studio_has_no_use_for_stay_closed(page):
    for call in (
        *("POST /store/namespaces", "POST /store/items/search", "GET /store/items"),
        *("POST /assistants", "PATCH /assistants/legajo", "POST /runs/crons/search", "POST /deploy"),
        *("GET /sources", "POST /sources", "DELETE /sources/1", "GET /submissions", "POST /mcp"),
    ):
        assert "Legajo does not serve" in page.request(*call.split()).json()["detail"]


def test_programs_are_served_as_before(firm, page):
    program = {"Authorization": page.headers["Authorization"]}

    assert httpx.get(f"{firm.url}/sources", headers=program).json()
    refused = httpx.post(f"{firm.url}/runs/wait", headers=program, json=RUN | {"input": asking(RENT)})
    assert "could lose a message" in refused.json()["detail"]


def test_nothing_is_sent_to_langsmith(firm, page):
    page.say(page.thread(), RENT, langsmith_tracer={"project_name": "studio"}, feedback_keys=["score"])

    assert not page.read("/info")["flags"]["langsmith"]
    assert firm.langsmith_calls == []


def test_legajo_serve_prints_the_link_and_with_no_users_needs_no_token(settings, tmp_path):
    with (
        legajo_serve(tmp_path, {"LEGAJO_WORKSPACE": str(settings.workspace)}, "--studio") as server,
        Page(server.ready().url) as page,
    ):
        assert f"{SITE}/studio/?baseUrl={server.url}" in server.log.read_text()
        assert preflight(server.url, SITE).is_success
        assert page.read("/threads/search", {}) == []
        assert page.get("/info", headers={"Host": "tunnel.example"}).status_code == 403


@pytest.mark.full
@pytest.mark.parametrize("start", [langgraph_dev, legajo_serve])
def test_studio_is_refused_unless_it_is_asked_for(start, settings, tmp_path):
    with start(tmp_path, {"LEGAJO_WORKSPACE": str(settings.workspace)}) as server:
        url = server.ready().url
        for reply in (preflight(url, SITE), httpx.get(f"{url}/info", headers=BROWSER, timeout=240)):
            assert reply.status_code == 403
            assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize("environment", [{}, {"LEGAJO_STUDIO": ""}, {"LEGAJO_STUDIO": "0"}])
def test_it_is_off_by_default(environment):
    assert not studio.is_on(Settings(environment=environment))


def test_a_worker_refuses_to_start_for_studio(tmp_path):
    worker = Legajo.open(Settings(workspace=tmp_path, redis_url="redis://127.0.0.1"))

    with pytest.raises(LegajoError, match="Workers do not serve Studio"):
        launch.check(worker, "127.0.0.1", 2024, for_studio=True)
