"""Middleware that lets nothing pass between a browser and Streamlit without a live session.

Streamlit runs fragments, callbacks and downloads without running the app's script, and serves a file to
whoever has its address. So the session is checked here, at every request and every message of a tab.
"""

import asyncio
from contextlib import suppress

from anyio.to_thread import run_sync
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tools.errors import LegajoError
from tools.scope import LOCAL_USER
from tools.storage.browser_sessions import TOKEN_SECONDS, new_secret
from ui.app.host import SESSION, Host
from ui.app.sign_in import routes
from ui.app.streamlit_internals import ENDPOINTS, FILES, STATIC, STATUS_PATHS, file_addresses, reload_message

SESSION_HEADER = "X-Legajo-Session"
"""The header that tells the script a tab's session. Streamlit restores a tab only for the same value."""
OPEN = {*STATUS_PATHS, *routes.PATHS}
WATCH_SECONDS = 1


class Guard:
    def __init__(self, app: ASGIApp, host: Host) -> None:
        self._app, self._host = app, host
        self._tabs: set[_Tab] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._tab(scope, receive, send)
        elif scope["type"] == "http" and scope["path"] not in OPEN:
            await self._request(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _request(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, path = HTTPConnection(scope), scope["path"]
        session = self._host.cookies.get(request, SESSION)
        is_page = not path.startswith((FILES, ENDPOINTS, STATIC))
        try:
            visitor = await run_sync(self._host.visitor, session)
        except LegajoError as error:
            return await routes.unavailable(request, error)(scope, receive, send)
        if not visitor and is_page:
            return await routes.ask_to_sign_in(self._host, request)(scope, receive, send)
        if not visitor or (path.startswith(FILES) and not self._was_given(session, path)):
            refusal = "This is not open to you. Sign in, and ask for it from Legajo's own screen."
            return await PlainTextResponse(refusal, 403)(scope, receive, send)
        added = Response()
        if is_page and visitor.user == LOCAL_USER:
            # The cookie grants nothing yet. It becomes the session of whoever adds the first user.
            self._host.cookies.set(added, SESSION, session or new_secret(), TOKEN_SECONDS)

        async def send_unkept(message: Message) -> None:
            if message["type"] == "http.response.start" and not path.startswith(STATIC):
                headers = MutableHeaders(scope=message)
                headers["Cache-Control"] = "no-store"
                if cookie := added.headers.get("set-cookie"):
                    headers.append("Set-Cookie", cookie)
            await send(message)

        return await self._app(scope, receive, send_unkept)

    def _was_given(self, session: str, file: str) -> bool:
        return any(tab.session == session and file in tab.files for tab in self._tabs)

    async def _tab(self, scope: Scope, receive: Receive, send: Send) -> None:
        tab = _Tab(self._host, self._host.cookies.get(HTTPConnection(scope), SESSION), receive, send)
        MutableHeaders(scope=scope)[SESSION_HEADER] = tab.session
        self._tabs.add(tab)
        try:
            await tab.serve(self._app, scope)
        finally:
            self._tabs.remove(tab)


class _Tab:
    """One browser tab's websocket, which is closed as soon as its session ends."""

    def __init__(self, host: Host, session: str, receive: Receive, send: Send) -> None:
        self.session = session
        self.files: set[str] = set()
        """The addresses of the pictures and downloads that this tab was given."""
        self._host, self._receive, self._send = host, receive, send
        self._accepted, self._closed = asyncio.Event(), False

    async def serve(self, app: ASGIApp, scope: Scope) -> None:
        watch = asyncio.create_task(self._watch())
        try:
            await app(scope, self.receive, self.send)
        finally:
            watch.cancel()

    async def receive(self) -> Message:
        message = await self._receive()
        if message["type"] != "websocket.receive":
            return message
        try:
            await self._check()
        except LegajoError:
            # The session cannot be checked now. The tab keeps what was typed, and connects again.
            await self._close()
        return {"type": "websocket.disconnect", "code": 1000} if self._closed else message

    async def send(self, message: Message) -> None:
        if self._closed:
            return
        self.files |= file_addresses(message.get("bytes") or b"")
        await self._send(message)
        self._accepted.set()

    async def _watch(self) -> None:
        """Check the session at intervals, so that an idle tab does not go on showing its data."""
        await self._accepted.wait()
        while not self._closed:
            with suppress(LegajoError):
                await self._check()
            await asyncio.sleep(WATCH_SECONDS)

    async def _check(self) -> None:
        if not await run_sync(self._host.visitor, self.session):
            # The tab reloads, and the page that it then gets asks for a sign-in.
            await self._close({"type": "websocket.send", "bytes": reload_message()})

    async def _close(self, *last: Message) -> None:
        if not self._closed:
            self._closed = True
            # The browser may have gone first.
            with suppress(OSError, RuntimeError):
                for message in (*last, {"type": "websocket.close"}):
                    await self._send(message)
