"""What every request passes before the server sees it: origin, token, rate, size, and the thread's owner."""

import json
import math
import re
import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from anyio.to_thread import run_sync
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from legajo.configuration import ServerLimits
from tools.errors import Busy, EnglishError, LegajoError, NotAllowed, NotFound
from tools.messages import EnglishText
from tools.scope import LOCAL_USER
from ui.loopback import is_loopback
from ui.server import protocol, studio
from ui.server.auth import admitted, identify
from ui.server.host import acting_as

MEGABYTE = 1024 * 1024
STATUS = {NotAllowed: 403, NotFound: 404, Busy: 409}
UPLOADS = re.compile(r"POST (/sources(/\w+/versions)?|/drafts/template)")
COSTLY = re.compile(
    r"POST (/sources(/[^/]+/versions.*)?|/matters/.+/refresh|/reviews/\w+/fill|.*/runs(/wait|/stream)?"
    r"|/connectors/.+)"
)


def refusal(error: LegajoError | HTTPException) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    status = next((status for kind, status in STATUS.items() if isinstance(error, kind)), 422)
    return JSONResponse({"detail": str(error)}, status)


class Gate:
    def __init__(self, app: ASGIApp, studio_origins: Collection[str] = ()) -> None:
        self._app = app
        self._studio_origins = studio_origins
        self._rates = MovingWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        try:
            body = await self._admit(Request(scope, receive))
        except (LegajoError, HTTPException) as error:
            return await refusal(error)(scope, receive, send)
        except ClientDisconnect:
            return None
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        others = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
        scope["headers"] = [*others, (b"content-length", b"%d" % len(body))]
        with suppress(_AccessEnded):
            await self._app(scope, replay, _while_allowed(send, Request(scope)))
        return None

    async def _admit(self, request: Request) -> bytes:
        """Check the request, and return the body to pass on."""
        call = f"{request.method} {request.scope['path']}"
        from_studio = request.headers.get("origin") in self._studio_origins
        if not from_studio:
            _refuse_other_websites(request)
        if call == "GET /ok":
            return b""
        user, limits = await run_sync(self._let_in, request, call)
        admitted.set(user)
        if UPLOADS.fullmatch(call) and not from_studio:
            return await _read(request, limits.upload_megabytes)
        served = studio.SERVED if from_studio else protocol.SERVED
        if not (call.isprintable() and served.fullmatch(call)):
            raise HTTPException(404, "Legajo does not serve this path. `docs/server.md` lists those it does.")
        sent = await _read(request, 1)
        body = _parsed(sent)
        await run_sync(studio.prepare if from_studio else protocol.prepare, acting_as(user), call, body)
        return json.dumps(body).encode() if sent or body else b""

    def _let_in(self, request: Request, call: str) -> tuple[str, ServerLimits]:
        limits = acting_as().hosting.limits()
        try:
            user = identify(request.headers)
        except NotAllowed as error:
            self._count("strangers", request.client.host if request.client else "", limits.messages_a_minute)
            raise HTTPException(401, str(error), {"WWW-Authenticate": "Bearer"}) from error
        if user == LOCAL_USER and not _from_this_machine(request):
            raise NotAllowed(
                EnglishText("With no users, Legajo answers only its own machine. See `legajo users add`.")
            )
        self._count("requests", user, limits.requests_a_minute)
        # MCP has one path for all its requests, so its endpoint counts the costly ones itself.
        request.state.count_message = partial(self._count, "messages", user, limits.messages_a_minute)
        if COSTLY.fullmatch(call):
            request.state.count_message()
        return user, limits

    def _count(self, kind: str, who: str, most: int) -> None:
        limit = RateLimitItemPerMinute(most)
        if not self._rates.hit(limit, kind, who):
            wait = max(1, math.ceil(self._rates.get_window_stats(limit, kind, who).reset_time - time.time()))
            told = f"That is over the limit of {most} a minute. Try again in {wait} s."
            raise HTTPException(429, told, {"Retry-After": str(wait)})


class _AccessEnded(Exception):
    pass


def _while_allowed(send: Send, request: Request) -> Send:
    """Wrap `send` to end a stream once its token ends, since a thread's stream stays open for later runs."""
    is_stream = False

    async def checked(message: Message) -> None:
        nonlocal is_stream
        if message["type"] == "http.response.start":
            is_stream = "content-length" not in Headers(raw=list(message["headers"]))
        elif is_stream and message.get("more_body"):
            try:
                await run_sync(identify, request.headers)
            except NotAllowed:
                await send({"type": "http.response.body", "body": b""})
                raise _AccessEnded from None
        await send(message)

    return checked


def _refuse_other_websites(request: Request) -> None:
    """Refuse requests that a browser makes for another site. Programs name no site, and so pass."""
    origin, host = request.headers.get("origin"), request.headers.get("host")
    foreign = origin is not None and origin.partition("://")[2] != host
    if foreign or request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise NotAllowed(
            EnglishText("Legajo does not answer other websites. Call it from your site's own server.")
        )


def _from_this_machine(request: Request) -> bool:
    """Whether both client and Host are loopback: a website can point a name of its own at 127.0.0.1."""
    try:
        named = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        return False
    return bool(request.client and is_loopback(request.client.host)) and is_loopback(named)


async def _read(request: Request, megabytes: int) -> bytes:
    too_large = HTTPException(413, f"The request is over the limit of {megabytes} MB. Send less at a time.")
    if int(request.headers.get("content-length", 0)) > megabytes * MEGABYTE:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > megabytes * MEGABYTE:
            raise too_large
    return bytes(body)


def _parsed(body: bytes) -> dict[str, Any]:
    try:
        parsed = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise EnglishError("The request's body is not a JSON object. Send one, in UTF-8.")
    return parsed
