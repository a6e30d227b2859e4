"""Middleware that refuses requests for other hosts or from other websites, and adds security headers."""

from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Should some text ever get past `safe`, the browser still fetches nothing from elsewhere.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'self';"
        " frame-ancestors 'none'; base-uri 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
}


class Gate:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan" or self._admits(Headers(scope=scope)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = "Legajo answers neither other websites nor other addresses. See LEGAJO_PUBLIC_URL."
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        """Whether the host and origin are ours. Other sites, such as a sign-in provider, may only link."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return (
            name in self._hosts
            and (origin is None or origin.lower().partition("://")[2] == host)
            and not (elsewhere and headers.get("sec-fetch-dest") != "document")
        )
