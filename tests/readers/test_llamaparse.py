import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.files import pdf, read_one, text_of
from tools.errors import LegajoError
from tools.readers import llamaparse

TABLE = "<table><tr><th>Mes</th><th>Renta</th></tr><tr><td>Junio</td><td>950</td></tr></table>"
PAGES = [
    {"page_number": 1, "success": True, "markdown": f"# Contrato\n\n{TABLE}"},
    {"page_number": 2, "success": False, "error": "unreadable"},
]


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.uploads.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        self.reply({"id": "job-1", "status": "PENDING"})

    def do_GET(self):
        assert self.path == "/api/v2/parse/job-1?expand=markdown"
        self.reply(self.server.polls.pop(0))

    def reply(self, body):
        self.send_response(200 if self.headers["Authorization"] == "Bearer key" else 401)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.uploads, server.polls = [], []
        server.options = {
            "parser": "llamaparse",
            "llama_key": "key",
            "llama_url": f"http://127.0.0.1:{server.server_port}",
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def completed(pages):
    return {"job": {"status": "COMPLETED"}, "markdown": {"pages": pages}}


def test_a_parsed_file_keeps_its_pages_and_names_those_that_failed(api):
    api.polls += [{"job": {"status": "RUNNING"}}, completed(PAGES)]
    material = read_one("a.pdf", b"%PDF sample", **api.options)

    ((path, sent),) = api.uploads
    assert (path, b"%PDF sample" in sent) == ("/api/v2/parse/upload", True)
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
        ("key", {"job": {"status": "FAILED", "error_message": "bad\nfile"}}, "bad file"),
        ("key", completed([]), "no text"),
        ("key", {"detail": "?"}, "made no sense"),
    ],
)
def test_a_failure_is_an_error_and_never_an_empty_document(api, key, poll, cause):
    api.polls.append(poll)
    with pytest.raises(LegajoError, match=cause):
        read_one("a.pdf", b"%PDF", **api.options | {"llama_key": key})


def test_a_job_that_never_ends_is_given_up(api, monkeypatch):
    monkeypatch.setattr(llamaparse, "JOB_SECONDS", 0.1)
    api.polls += [{"job": {"status": "RUNNING"}}] * 5
    with pytest.raises(LegajoError, match="took LlamaParse more than"):
        read_one("a.pdf", b"%PDF", **api.options)
