"""A form's HTTP target on loopback: it keeps what it accepts, and can be told to misbehave."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = "keep the record, then close the connection without a reply"


class FormTarget(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/requests"
        self.honours_keys = True
        self.script = []
        """The next replies: HANG_UP, or (status, body) or (status, body, headers), which keep nothing."""
        self.calls = []
        self.received = []
        self.receipts = {}
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def take(self, headers, payload):
        with self.lock:
            self.calls.append(headers)
            reply = self.script.pop(0) if self.script else None
            if isinstance(reply, tuple):
                return reply
            key = headers["Idempotency-Key"]
            if not (self.honours_keys and key in self.receipts):
                self.received.append(payload)
                self.receipts[key] = f"R-{len(self.received)}"
            return None if reply == HANG_UP else (201, {"id": self.receipts[key]})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if reply := self.server.take(self.headers, payload):
            status, body, *headers = reply
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
