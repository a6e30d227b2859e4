"""Ending the streams that Aegra leaves open.

It stores a run's outcome and then announces it. A worker that dies in between announces nothing, and neither
does a run that is given up after too many deaths.
"""

from aegra_api.services.broker import broker_manager  # type: ignore[import-not-found]
from aegra_api.services.streaming_service import streaming_service  # type: ignore[import-not-found]
from anyio.to_thread import run_sync
from sqlalchemy import column, select
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graph.server.host import services
from tools.storage.served import aegra_runs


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
    status = await run_sync(_status, run)
    if status in ("success", "interrupted"):
        event = await broker_manager.allocate_event_id(run)
        await streaming_service.put_to_broker(run, event, ("end", {"status": status}))
    elif status not in ("pending", "running"):
        await streaming_service.signal_run_error(run, "The run ended with no answer. Send the message again.")


def _status(run: str) -> str | None:
    with services().workspace.read() as db:
        status: str | None = db.scalar(select(aegra_runs.c.status).where(column("run_id") == run))
    return status
