"""Middleware that holds back a tab's next click until its last button press has been acted on.

Streamlit abandons a redraw as soon as the browser asks for another, and forgets the button that began it.
Save followed at once by a click on a tab would save nothing, and say nothing. A change of screen waits for an
edit too, since it carries no values from the screen that it leaves.
"""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ui.app.streamlit_internals import Redraw, redraw_request, redraw_stage

SECONDS_TO_BEGIN = 3
"""How long to wait for a press's redraw to begin. A button that has just left the screen begins none."""
SECONDS_TO_END = 20
"""How long to wait for it to end. By then its work is under way, and Streamlit does not interrupt that."""


class PressesFirst:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            socket = _Socket(receive, send)
            receive, send = socket.receive, socket.send
        await self._app(scope, receive, send)


class _Socket:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._begun, self._ended = asyncio.Event(), asyncio.Event()
        self._ended.set()
        self._last = Redraw()

    async def receive(self) -> Message:
        message = await self._receive()
        if request := redraw_request(message.get("bytes") or b""):
            last, self._last = self._last, request
            if not self._ended.is_set() and (last.is_press or _leaves_values(last, request)):
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._begun.wait(), SECONDS_TO_BEGIN)
                    await asyncio.wait_for(self._ended.wait(), SECONDS_TO_END)
            self._begun.clear()
            self._ended.clear()
        return message

    async def send(self, message: Message) -> None:
        await self._send(message)
        if not self._ended.is_set():
            stage = redraw_stage(message.get("bytes") or b"")
            if stage == "begun":
                self._begun.set()
            elif stage == "ended" and self._begun.is_set():
                self._ended.set()


def _leaves_values(last: Redraw, request: Redraw) -> bool:
    """Whether the request changes screen, and so drops widget values that the last request carried."""
    return request.values < last.values and request.page != last.page
