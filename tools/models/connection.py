"""The HTTP exchange under a provider's SDK, so that one call can be cut off from another thread.

Closing a client does not wake a thread that waits on a silent server. Shutting its socket down does, and
also tells the server to stop generating. The SDKs take httpx hooks, which is where the socket can be had.
"""

import socket
import threading
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

CONNECT_SECONDS = 5


class ModelConnection:
    def __init__(self) -> None:
        self.failure: Any = None
        """The response, if it had an error status. Not every SDK's exception keeps it."""
        self._sockets: list[socket.socket] = []
        self._closed = False
        self._lock = threading.Lock()

    def use_in_this_thread(self) -> None:
        _current.set(self)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._sockets:
                with self._sockets.pop() as each, suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            with self._lock:
                # A duplicate, because TLS takes the original over.
                self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self._closed:
                self.close()


_current: ContextVar[ModelConnection | None] = ContextVar("model_connection", default=None)


def client_options(httpx: Any, seconds: float) -> dict[str, Any]:
    """The arguments for an HTTP `Client`. `httpx` is that module or `httpx2`, whichever the SDK uses."""

    def on_request(request: Any) -> None:
        # Some SDKs put one time limit, or none, in place of the client's.
        request.extensions["timeout"] = httpx.Timeout(
            seconds, connect=min(CONNECT_SECONDS, seconds)
        ).as_dict()
        if connection := _current.get():
            request.extensions["trace"] = connection.trace

    def on_response(response: Any) -> None:
        if response.status_code >= 300 and (connection := _current.get()):
            response.read()
            connection.failure = response

    return {
        "event_hooks": {"request": [on_request], "response": [on_response]},
        # No keep-alive, since a connection that is used again is not announced to `trace`.
        "limits": httpx.Limits(max_keepalive_connections=0),
        # A redirect would take the key and the files to an address that nobody chose.
        "follow_redirects": False,
    }
