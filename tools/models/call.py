"""One call to a model: streamed, tried again while that may help, and cut off when the turn is stopped."""

import contextvars
import json
import logging
import queue
import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

import httpx
import httpx2
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks

from tools.models import rejections
from tools.models.choice import ModelChoice
from tools.models.connection import ModelConnection
from tools.models.failures import ModelBusy, ModelError, TooLong
from tools.models.rejections import Rejection, RequestRejected
from tools.models.replies import ModelReply, ToolCall, without_reasoning
from tools.models.request import ModelRequest, PreparedRequest, prepare
from tools.stopping import POLL_SECONDS, Stopped, unless_stopped

LONGEST_WAIT = 60
_OPTIONAL = ("temperature", "stream_options", "max_completion_tokens", "max_tokens", "tool_choice")
_JSON_PARAMETERS = ("response_format", "json_schema", "json_object", "text.format")

log = logging.getLogger(__name__)


@dataclass
class Call:
    choice: ModelChoice
    request: ModelRequest
    refused: set[str]
    """The parameters that this server is known to refuse. The call adds those that it finds refused."""
    stop: threading.Event
    on_text: Callable[[str], None] | None = None
    _text: str = field(default="", init=False)
    _rejection: Rejection | None = field(default=None, init=False)

    def run(self) -> ModelReply:
        # A refused JSON mode is remembered for each schema, as a server may enforce one and refuse another.
        about = f":{self.request.schema.get('title')}" if self.request.schema else ""
        without = frozenset(one.removesuffix(about) for one in list(self.refused))
        blamed, tries = set(), 0
        while True:
            prepared = self._prepared(without)
            try:
                written = self._attempt(prepared)
            except (RequestRejected, ModelBusy) as error:
                if parameter := self._blamed(prepared, without, error):
                    blamed.add(parameter + about if parameter == prepared.json_mode else parameter)
                    without |= {parameter}
                elif isinstance(error, RequestRejected) and prepared.json_mode:
                    without |= {prepared.json_mode}
                else:
                    self._wait_or_raise(error, tries)
                    tries += 1
            else:
                # Only a success proves that the dropped parameters were the cause.
                self.refused |= blamed
                return written

    def _prepared(self, without: frozenset[str]) -> PreparedRequest:
        # The first call imports the provider's SDK, which takes seconds.
        return unless_stopped(lambda: prepare(self.choice, self.request, without), self.stop)

    def _blamed(self, prepared: PreparedRequest, without: frozenset[str], error: ModelError) -> str | None:
        """The optional parameter that the last rejection names, to be left out of the next try."""
        rejection = self._rejection
        if rejection is None or rejection.status in (200, 429):
            return None
        if prepared.json_mode and rejection.names(*_JSON_PARAMETERS):
            return prepared.json_mode
        named = (one for one in _OPTIONAL if one not in without and rejection.names(one))
        return next(named, None) if isinstance(error, RequestRejected) else None

    def _wait_or_raise(self, error: ModelError, tries: int) -> None:
        asked = self._rejection.wait if self._rejection else None
        wait = min(0.5 * 2**tries, 8) * random.uniform(0.75, 1) if asked is None else asked
        hopeless = self._text or wait > LONGEST_WAIT or not isinstance(error, ModelBusy)
        if hopeless or tries >= self.choice.settings.retries:
            raise error
        if self.stop.wait(wait):
            raise Stopped

    def _attempt(self, prepared: PreparedRequest) -> ModelReply:
        chunks, self._text, self._rejection = [], "", None
        with closing(ModelConnection()) as connection:
            for chunk in self._stream(prepared, connection):
                chunks.append(chunk)
                if chunk.text:
                    self._text += chunk.text
                    if self.on_text:
                        self.on_text(self._text)
        if not chunks:
            raise rejections.broke_off(self.choice)
        return self._written(add_ai_message_chunks(*chunks))

    def _stream(self, prepared: PreparedRequest, connection: ModelConnection) -> Iterator[AIMessageChunk]:
        """Yield the reply's chunks. Another thread waits on the server, so this one can time out or stop."""
        arrivals: queue.SimpleQueue[AIMessageChunk | BaseException | None] = queue.SimpleQueue()

        def read() -> None:
            connection.use_in_this_thread()
            try:
                for chunk in prepared.model.stream(prepared.messages):
                    arrivals.put(chunk)
                arrivals.put(None)
            except BaseException as error:  # noqa: BLE001
                arrivals.put(error)

        threading.Thread(
            target=contextvars.copy_context().run, args=(read,), name="model", daemon=True
        ).start()
        deadline, begun = time.monotonic() + self.choice.seconds, False
        while not self.stop.is_set():
            if time.monotonic() > deadline:
                raise rejections.too_slow(self.choice)
            try:
                arrival = arrivals.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if arrival is None:
                return
            if isinstance(arrival, BaseException):
                raise self._explained(arrival, connection, begun) from arrival
            if not begun:
                deadline, begun = time.monotonic() + self.choice.seconds, True
            yield arrival
        raise Stopped

    def _explained(self, error: BaseException, connection: ModelConnection, begun: bool) -> ModelError:
        causes = list(_causes(error))
        if connection.failure is not None:
            self._rejection = Rejection.of(connection.failure)
        elif any(isinstance(one, httpx.ReadTimeout | httpx2.ReadTimeout) for one in causes):
            return rejections.too_slow(self.choice)
        elif any(isinstance(one, httpx.TransportError | httpx2.TransportError) for one in causes):
            return rejections.broke_off(self.choice) if begun else rejections.unreachable(self.choice)
        else:
            # An error inside the stream. Each SDK keeps its body under another name.
            bodies = (getattr(one, name, None) for one in causes for name in ("body", "details"))
            # For the Responses API, LangChain leaves the code only in the exception's text.
            flattened = {"message": str(error), "code": re.findall(r"^\w+(?=: )|(?<=code=')\w+", str(error))}
            self._rejection = Rejection(200, next(filter(None, bodies), flattened))
            log.debug("The model's stream failed.", exc_info=error)
        if isinstance(error, ContextOverflowError) and self._rejection.status in (200, 400):
            explained = rejections.explain(self._rejection, self.choice, self.request.name)
            return explained if isinstance(explained, TooLong) else TooLong()
        return rejections.explain(self._rejection, self.choice, self.request.name)

    def _written(self, whole: AIMessageChunk) -> ModelReply:
        about = whole.response_metadata
        finish = about.get("normalized_finish_reason") or about.get("done_reason")
        if finish == "content_filter" or (about.get("prompt_feedback") or {}).get("block_reason"):
            raise rejections.filtered(self.choice)
        if finish == "refusal":
            raise rejections.refused(self.request.name)
        if finish in (None, "error"):
            raise rejections.broke_off(self.choice)
        # Not every server obeys when calls are forbidden.
        calls = _tool_calls(whole, len(self.request.messages)) if not self.request.must_answer else ()
        message = AIMessage(
            whole.content,
            id=whole.id,
            additional_kwargs=whole.additional_kwargs,
            response_metadata=about,
            usage_metadata=whole.usage_metadata,
            # Providers refuse a thread that holds broken arguments, or a result whose call is missing.
            tool_calls=[{"id": call.id, "name": call.name, "args": call.arguments or {}} for call in calls],
        )
        return ModelReply(
            without_reasoning(self._text), finish in ("length", "context_exceeded"), calls, message
        )


def _tool_calls(whole: AIMessageChunk, position: int) -> tuple[ToolCall, ...]:
    """Parse the tool calls from their raw arguments, as LangChain would complete any that were cut short."""
    calls = []
    for at, chunk in enumerate(whole.tool_call_chunks):
        try:
            arguments = json.loads((chunk["args"] or "").strip() or "{}", strict=False)
        except ValueError:
            arguments = None
        identifier = chunk["id"] or f"call_{position}_{at}"
        calls.append(
            ToolCall(identifier, chunk["name"] or "", arguments if isinstance(arguments, dict) else None)
        )
    return tuple(calls)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
