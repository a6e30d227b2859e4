"""An OpenAI-compatible server on loopback that says what it is told to, for tests and benchmarks.

It measures the protocol and counts calls. Its replies say nothing about the quality of any answer.
"""

import hashlib
import json
import re
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

MODEL_NAME = "scripted"


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    headers: dict[str, str]

    @property
    def prompt(self) -> str:
        return "\n".join(_text(message.get("content") or "") for message in self.body["messages"])

    @property
    def tools(self) -> list[str]:
        """The names of the tools offered."""
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    @property
    def pictures(self) -> list[str]:
        """The pictures in the request, as `data:` URLs."""
        contents = [message.get("content") for message in self.body["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [block["image_url"]["url"] for block in blocks if block["type"] == "image_url"]

    @property
    def format(self) -> str | None:
        """`json_schema` or `json_object` for a decision, and None for prose."""
        form: str | None = self.body.get("response_format", {}).get("type")
        return form


@dataclass(frozen=True)
class Reply:
    text: str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    finish: str = "stop"
    cut: bool = False
    """The connection drops after the text, before the reply is finished."""
    delay: float = 0.0
    drip: float = 0.0
    """Seconds between the pieces of a stream."""
    calls: Sequence[tuple[str, dict[str, Any] | str]] = ()
    """Tool calls, as names and arguments. Arguments given as text are sent as they are."""
    error: dict[str, Any] = field(default_factory=dict)
    """The fields of a failure beside its message, such as `code` and `param`."""


Line = str | dict[str, Any] | Reply | Callable[[Request], "Line"]


class ScriptedModel:
    """Each request takes the next line of the script, then `otherwise`. A dict is sent as JSON."""

    def __init__(self, *lines: Line, otherwise: Line | None = None) -> None:
        self.otherwise: Line = otherwise or Reply("The script has run out.", status=418)
        self.refuses: set[str] = set()
        """Formats and parameters that get status 400, such as `json_schema` or `temperature`."""
        self.requests: list[Request] = []
        self._script = deque(lines)
        self._taking = threading.Lock()
        self.stopped = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"model": self}))
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def calls(self) -> int:
        return len(self.requests)

    @property
    def prompts(self) -> list[str]:
        return [request.prompt for request in self.requests]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that make a `legajo` process use this model."""
        return {"LEGAJO_MODEL": MODEL_NAME, "OPENAI_BASE_URL": self.url}

    def say(self, *lines: Line) -> None:
        self._script.extend(lines)

    def reply_to(self, request: Request) -> Reply:
        with self._taking:
            self.requests.append(request)
            if refused := self.refuses & {request.format, *request.body}:
                return Reply(f"{refused.pop()} is not supported", status=400)
            line = self._script.popleft() if self._script else self.otherwise
        while callable(line):
            line = line(request)
        if isinstance(line, Reply):
            return line
        return Reply(line if isinstance(line, str) else json.dumps(line, ensure_ascii=False))


def _text(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)


def _tool_calls(reply: Reply, request: Request) -> list[dict[str, Any]]:
    # The ids follow from the request, so that the next request is the same from run to run.
    digest = hashlib.sha256(json.dumps(request.body["messages"]).encode()).hexdigest()[:8]
    return [
        {
            "index": at,
            "id": f"call_{digest}_{at}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for at, (name, given) in enumerate(reply.calls)
    ]


class _Handler(BaseHTTPRequestHandler):
    model: ScriptedModel
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._send_json(Reply(), {"object": "list", "data": [{"id": MODEL_NAME, "object": "model"}]})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        reply = self.model.reply_to(request)
        self.model.stopped.wait(reply.delay)
        read, written = len(request.prompt) // 4, len(reply.text) // 4
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        head = {"id": f"reply-{self.model.calls}", "created": 0, "model": body["model"]}
        message: dict[str, Any] = {"role": "assistant", "content": reply.text}
        if reply.calls:
            message["tool_calls"] = _tool_calls(reply, request)
            reply = replace(reply, finish="tool_calls") if reply.finish == "stop" else reply
        # A client that has given up is part of some scripts.
        with suppress(ConnectionError):
            if reply.status != 200:
                self._send_json(reply, {"error": {"message": reply.text, **reply.error}})
            elif body.get("stream"):
                self._stream(reply, head, message, usage if "stream_options" in body else None)
            else:
                choices = [{"index": 0, "message": message, "finish_reason": reply.finish}]
                self._send_json(
                    reply, {**head, "object": "chat.completion", "choices": choices, "usage": usage}
                )

    def _stream(self, reply: Reply, head: dict[str, Any], message: dict[str, Any], usage: object) -> None:
        def send(delta: object, finish: str | None = None, **more: object) -> None:
            choices = [] if more else [{"index": 0, "delta": delta, "finish_reason": finish}]
            chunk = {**head, "object": "chat.completion.chunk", "choices": choices, **more}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

        self._begin(reply, "text/event-stream")
        send({**message, "content": ""})
        # Pieces of five characters, so that tags and citations arrive split, as they really do.
        for piece in re.findall(r".{1,5}", reply.text, re.DOTALL):
            send({"content": piece})
            self.model.stopped.wait(reply.drip)
        if not reply.cut:
            send({}, reply.finish)
            if usage:
                send({}, usage=usage)
            self.wfile.write(b"data: [DONE]\n\n")

    def _send_json(self, reply: Reply, value: object) -> None:
        self._begin(reply, "application/json")
        self.wfile.write(json.dumps(value).encode())

    def _begin(self, reply: Reply, media_type: str) -> None:
        self.send_response(reply.status)
        for name, value in {"Content-Type": media_type, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass
