import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TypedDict

import pytest
from langchain_core.tracers.langchain import wait_for_all_tracers
from langgraph.graph import START, StateGraph
from langsmith.utils import get_env_var

from evals.lab import Lab
from evals.records import RunRecord, keep_record, list_records
from evals.runner import RunOptions, run_suite
from evals.suite import Case, Share, Suite, read_lines
from tools.errors import LegajoError
from tools.settings import Settings

CASES = [Case(f"case-{n}", {"n": n}, {"double": 2 * n}) for n in range(4)]


class State(TypedDict, total=False):
    n: int
    double: int


def doubling_graph(lab):
    flow = StateGraph(State).add_node("twice", lambda state: {"double": state["n"] * 2})
    return flow.add_edge(START, "twice").compile().invoke


def right(case, output):
    return {"right": bool(output and output["double"] == case.expected["double"])}


def run(settings, compared=None, score=right, faults=(), **plan):
    suite = Suite(lambda data: CASES, compared or {"legajo": doubling_graph}, score, faults=faults)
    return run_suite("doubling", suite, settings, RunOptions(**plan), announce=lambda text: None)


class LangSmith(BaseHTTPRequestHandler):
    """As much of LangSmith's API as an experiment uses."""

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        self.server.requests.append((self.command, path, body))
        stored = {"id": str(uuid.UUID(int=1)), "name": "n", "created_at": "2025-01-01T00:00:00Z"}
        stored |= {"tenant_id": stored["id"], "reference_dataset_id": stored["id"]}
        listing = self.command == "GET" and path in ("/datasets", "/examples")
        special = {"/info": {}, "/examples/bulk": [stored]}
        reply = json.dumps(special.get(path, [] if listing else stored)).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *arguments):
        pass


@pytest.fixture
def langsmith(monkeypatch):
    """A user who has a key, and tracing switched on."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), LangSmith)
    server.requests, server.status = [], 200
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("LANGSMITH_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("LANGSMITH_API_KEY", "key")
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    get_env_var.cache_clear()
    yield server
    server.shutdown()
    server.server_close()
    get_env_var.cache_clear()


def test_nothing_is_sent_without_upload_even_with_a_key_and_tracing_on(settings, langsmith):
    report = run(settings)
    wait_for_all_tracers()

    assert report.record.systems == {"legajo": {"right": 1.0}}
    assert langsmith.requests == []


def test_upload_sends_the_dataset_the_experiment_its_traces_and_its_scores(settings, langsmith):
    report = run(settings, upload=True)

    posted = [(path, body) for method, path, body in langsmith.requests if method == "POST"]
    sent = b"".join(body for path, body in posted)
    assert {"/datasets", "/sessions"} <= {path for path, body in posted}
    assert all(case.id.encode() in sent for case in CASES)
    assert b'"twice"' in sent
    assert sent.replace(b" ", b"").count(b'"key":"right"') == len(CASES)
    assert report.record.systems == {"legajo": {"right": 1.0}}
    assert "legajo" in report.links


def test_a_refused_upload_says_what_to_check(settings, langsmith):
    langsmith.status = 401
    with pytest.raises(LegajoError, match="LANGSMITH_API_KEY"):
        run(settings, upload=True)


def test_upload_without_a_key_asks_for_one_and_sends_no_case(settings, langsmith, monkeypatch):
    monkeypatch.delenv("LANGSMITH_API_KEY")
    with pytest.raises(LegajoError, match="needs a LangSmith key"):
        run(settings, upload=True)
    assert not any(method == "POST" for method, path, body in langsmith.requests)


def test_a_crash_counts_as_a_failure_and_the_other_cases_still_run(settings):
    def fragile(lab):
        return lambda inputs: {"double": 2 * inputs["n"] ** 2 // inputs["n"]}

    report = run(settings, {"legajo": doubling_graph, "fragile": fragile})

    assert report.record.systems == {"legajo": {"right": 1.0}, "fragile": {"right": 0.75}}
    [failed] = report.failed["fragile"]
    assert (failed.case.id, failed.error.partition(":")[0]) == ("case-0", "ZeroDivisionError")


def test_a_broken_scorer_stops_the_run_instead_of_dropping_cases(settings):
    with pytest.raises(KeyError):
        run(settings, score=lambda case, output: {"right": output["missing"]})


def test_shares_are_pooled_and_a_fault_fails_its_case_when_above_zero(settings):
    def score(case, output):
        return {"wrong": Share(case.id == "case-3", case.inputs["n"])}

    report = run(settings, score=score, faults=("wrong",))

    assert report.record.systems["legajo"] == {"wrong": 1 / 6}
    assert [outcome.case.id for outcome in report.failed["legajo"]] == ["case-3"]


def test_a_limit_spreads_over_the_set_and_only_the_chosen_systems_run(settings):
    systems = {"legajo": doubling_graph, "silent": lambda lab: lambda inputs: {"double": -1}}

    report = run(settings, systems, systems=["silent"], limit=2)

    assert {name: [o.case.id for o in failed] for name, failed in report.failed.items()} == {
        "silent": ["case-0", "case-2"]
    }
    with pytest.raises(LegajoError, match="Choose from legajo, silent"):
        run(settings, systems, systems=["other"])


def test_scratch_workspaces_never_touch_the_users_folder_or_servers(tmp_path):
    own = Settings(workspace=tmp_path / "own", database_url="postgresql://own", chroma_url="own")

    with Lab(own) as lab:
        scratch = lab.workspace().services

    assert (scratch.settings.database_url, scratch.settings.chroma_url) == (None, None)
    assert not scratch.workspace.folder.exists()
    assert not own.workspace.exists()


def test_past_runs_are_listed_newest_first(tmp_path):
    records = [RunRecord(kind="eval", suite=name, cases=1, systems={"legajo": {"f1": 0.5}}) for name in "ab"]
    for record in records:
        keep_record(record, tmp_path)

    assert list_records(tmp_path) == records[::-1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_cases_are_read_as_windows_saves_them(tmp_path, encoding):
    file = tmp_path / "questions.jsonl"
    file.write_bytes('{"question": "¿Quién es Muñoz?"}\r\n\r\n'.encode(encoding))

    assert read_lines(file, "question") == [{"question": "¿Quién es Muñoz?"}]


@pytest.mark.parametrize("line", ["not json", "[1]", '{"other": 1}'])
def test_a_bad_case_is_named_by_its_line(tmp_path, line):
    file = tmp_path / "questions.jsonl"
    file.write_text(f'{{"question": "a"}}\n{line}\n')

    with pytest.raises(LegajoError, match="Line 2"):
        read_lines(file, "question")
