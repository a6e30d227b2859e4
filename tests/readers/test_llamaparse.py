import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.files import pdf, read_one, text_of
from tests.support.servers import free_port
from tools.errors import LegajoError
from tools.readers import llamaparse
from tools.readers.checks import checks
from tools.settings import Settings

TABLE = "<table><tr><th>Mes</th><th>Renta</th></tr><tr><td>Junio</td><td>950</td></tr></table>"
DONE = {"id": "job-1", "project_id": "project-1", "status": "COMPLETED"}
PAGES = [
    {"page_number": 1, "success": True, "markdown": f"# Contrato\n\n{TABLE}"},
    {"page_number": 2, "success": False, "error": "unreadable"},
]


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.uploads.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self.reply({"id": "job-1", "status": "PENDING"})

    def do_GET(self):
        """The job goes through `polls` and stays at the last. Its Markdown comes only when asked for."""
        assert self.path.startswith("/api/v2/parse/job-1")
        polls = self.server.polls
        job = polls.pop(0) if len(polls) > 1 else polls[0]
        self.reply({key: job[key] for key in job if key != "markdown" or "expand=markdown" in self.path})

    def reply(self, body):
        self.server.headers |= {name.lower() for name in self.headers}
        self.send_response(self.server.status if self.headers["Authorization"] == "Bearer key" else 401)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.uploads, server.polls, server.headers, server.status = [], [], set(), 200
        server.options = {
            "parser": "llamaparse",
            "llama_key": "key",
            "llama_url": f"http://127.0.0.1:{server.server_port}",
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def completed(pages):
    return {"job": DONE, "markdown": {"pages": pages}}


def test_a_parsed_file_keeps_its_pages_and_names_those_that_failed(api):
    api.polls += [{"job": {"status": "RUNNING"}}, completed(PAGES)]
    material = read_one("a.pdf", b"%PDF sample", **api.options)

    ((path, sent),) = api.uploads
    assert (path, b"%PDF sample" in sent) == ("/api/v2/parse/upload", True)
    assert b'"tier": "cost_effective"' in sent
    assert [(block.page, block.text) for block in material.blocks] == [(1, "Contrato"), (1, "Junio | 950")]
    assert material.unread == ["LlamaParse could not read page 2."]


def test_nothing_is_sent_unless_it_is_chosen(api):
    assert text_of(read_one("a.pdf", pdf("Local."), **api.options | {"parser": None})) == "Local."
    assert text_of(read_one("a.txt", "Plain.", **api.options)) == "Plain."
    assert api.uploads == []


@pytest.mark.parametrize(
    ("key", "poll", "cause"),
    [
        (None, None, "needs a key"),
        ("wrong", None, "HTTP 401"),
        ("key", {"job": {"status": "FAILED", "error_message": "bad\nfile"}}, r"LlamaParse \(bad file\)"),
        ("key", {"job": {"status": "CANCELLED"}}, r"LlamaParse \(CANCELLED\)"),
        ("key", completed([]), "no text"),
        ("key", {"detail": "?"}, "made no sense"),
        ("key", {"job": DONE}, "made no sense"),
        ("key", completed([{"markdown": "No number."}]), "made no sense"),
    ],
)
def test_a_failure_is_an_error_and_never_an_empty_document(api, key, poll, cause):
    api.polls.append(poll)
    with pytest.raises(LegajoError, match=cause):
        read_one("a.pdf", b"%PDF", **api.options | {"llama_key": key})


def test_a_job_that_never_ends_is_given_up(api, monkeypatch):
    monkeypatch.setattr(llamaparse, "JOB_SECONDS", 0.1)
    api.polls.append({"job": {"status": "RUNNING"}})
    with pytest.raises(LegajoError, match="took LlamaParse more than"):
        read_one("a.pdf", b"%PDF", **api.options)


@pytest.mark.parametrize("status", [307, 429, 500])
def test_a_file_is_sent_once_and_to_one_address(api, status):
    api.status = status
    with pytest.raises(LegajoError, match=f"HTTP {status}"):
        read_one("a.pdf", b"%PDF", **api.options)
    assert len(api.uploads) == 1


def test_a_service_that_is_down_is_named(api):
    with pytest.raises(LegajoError, match="could not be reached"):
        read_one("a.pdf", b"%PDF", **api.options | {"llama_url": f"http://127.0.0.1:{free_port()}"})


def test_nothing_is_told_about_the_machine(api):
    api.polls.append(completed(PAGES))
    read_one("a.pdf", b"%PDF", **api.options)

    usual = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}
    assert api.headers - usual == {"authorization", "user-agent"}


def test_without_the_extra_the_error_and_the_doctor_name_it(api, monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cloud", None)
    monkeypatch.setenv("LLAMA_CLOUD_API_KEY", "key")

    with pytest.raises(LegajoError, match=r"a\.pdf was not sent .* pip install '\.\[llamaparse\]'"):
        read_one("a.pdf", b"%PDF", **api.options)
    assert "[llamaparse]" in checks(Settings())[-1].detail
    assert text_of(read_one("a.pdf", pdf("Local."), **api.options | {"parser": None})) == "Local."
