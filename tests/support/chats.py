"""What the loopback Telegram, Slack and mail servers share: the replies that a person sees."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from urllib.parse import parse_qsl

PATIENCE = 60
HANG_UP = "close the connection without a reply"


@dataclass
class Reply:
    conversation: str
    text: str = ""
    topic: str = ""
    buttons: dict = field(default_factory=dict)
    """Each label with its value."""
    files: dict = field(default_factory=dict)
    """Each name with its bytes."""
    raw: object = None


class Replies:
    def __init__(self):
        self.replies = []
        self.changed = threading.Condition()
        self._read = set()

    def add_reply(self, reply):
        with self.changed:
            self.replies.append(reply)
            self.changed.notify_all()

    def wait_until(self, condition):
        with self.changed:
            found = self.changed.wait_for(condition, PATIENCE)
        assert found, f"It never came. The replies: {[reply.text for reply in self.replies]}"
        return found

    def wait_for_reply(self, conversation=None, containing=""):
        """The first reply that no call has returned yet, in that conversation and with that text."""

        def unread():
            return [
                reply
                for reply in self.replies
                if id(reply) not in self._read
                and (conversation is None or reply.conversation == str(conversation))
                and containing in reply.text
            ]

        reply = self.wait_until(unread)[0]
        self._read.add(id(reply))
        return reply


class ChatServer(Replies):
    """An HTTP server. A subclass has `answer(path, fields, headers)`, which gives (status, body, headers)."""

    def __init__(self):
        super().__init__()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.chat = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.script = defaultdict(list)
        """For each method, its next failures: HANG_UP, or (status, body, headers)."""
        self.calls = []
        """Each method that was called, with its fields."""
        self.is_closed = False

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        with self.changed:
            self.is_closed = True
            self.changed.notify_all()
        self._http.shutdown()
        self._http.server_close()

    def hang_up(self, method, times=1):
        self.script[method] += [HANG_UP] * times

    def called(self, method):
        return [fields for name, fields in self.calls if name == method]

    def take(self, path, fields, headers):
        method = path.rpartition("/")[2]
        with self.changed:
            self.calls.append((method, fields))
            self.changed.notify_all()
            return self.script[method].pop(0) if self.script[method] else self.answer(path, fields, headers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        path, _, query = self.path.partition("?")
        answer = self.server.chat.take(path, dict(parse_qsl(query)) | self._fields(), self.headers)
        if answer == HANG_UP:
            return
        status, body, headers = answer
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST

    def _fields(self):
        body, kind = (
            self.rfile.read(int(self.headers["Content-Length"] or 0)),
            self.headers.get_content_type(),
        )
        if self.path.startswith("/upload/"):
            return {"data": body}
        if kind == "application/json":
            return json.loads(body or "{}")
        if kind != "multipart/form-data":
            return dict(parse_qsl(body.decode()))
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        fields = {}
        for part in message_from_bytes(head + body, policy=policy.HTTP).iter_parts():
            name, data = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
            fields[name] = (part.get_filename(), data) if part.get_filename() else data.decode()
        return fields

    def log_message(self, *_):
        pass


@contextmanager
def listening(adapter, before=lambda incoming: None):
    """Runs an adapter, and gives a function that returns its next message, or raises what ended it."""
    heard, stop = Queue(), threading.Event()

    def receive(incoming):
        before(incoming)
        heard.put(incoming)

    def listen():
        try:
            adapter.listen(receive, stop)
        except Exception as error:  # noqa: BLE001
            heard.put(error)

    def next_message():
        if isinstance(found := heard.get(timeout=PATIENCE), Exception):
            raise found
        return found

    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    try:
        yield next_message
    finally:
        stop.set()
        thread.join(PATIENCE)
    assert not thread.is_alive()
