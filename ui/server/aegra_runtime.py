"""Middleware that ends the streams which Aegra leaves open. It is the one use of Aegra's private parts.

Aegra stores a run's outcome and then announces it. A worker that dies in between announces nothing, and
neither does a run that is given up after too many deaths.
"""

from aegra_api.services.broker import broker_manager  # type: ignore[import-not-found]
from aegra_api.services.streaming_service import streaming_service  # type: ignore[import-not-found]
from anyio.to_thread import run_sync
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ui.server.host import acting_as


class EndOrphanedStreams:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        run = ""

        async def watch(message: Message) -> None:
            nonlocal run
            await send(message)
            if message["type"] == "http.response.start":
                headers = Headers(raw=message["headers"])
                if headers.get("content-type", "").startswith("text/event-stream"):
                    run = headers.get("content-location", "").partition("/runs/")[2]
            elif run and message.get("body", b"").startswith(b":"):  # A heartbeat, every few seconds.
                await _announce_if_over(run)

        await self._app(scope, receive, watch)


async def _announce_if_over(run: str) -> None:
    status = await run_sync(acting_as().hosting.aegra_run_status, run)
    if status in ("success", "interrupted"):
        event = await broker_manager.allocate_event_id(run)
        await streaming_service.put_to_broker(run, event, ("end", {"status": status}))
    elif status not in ("pending", "running"):
        await streaming_service.signal_run_error(run, "The run ended with no answer. Send the message again.")
