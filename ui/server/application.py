"""The FastAPI application, with Legajo's routes and middleware. The LangGraph server adds its own routes."""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from anyio.to_thread import run_sync
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.cors import CORSMiddleware

from tools.errors import EnglishError, LegajoError
from tools.settings import Settings
from ui.server import (
    channel_routes,
    connector_routes,
    draft_routes,
    mail_routes,
    matter_routes,
    mcp_routes,
    review_routes,
    studio,
)
from ui.server.gate import Gate, refusal
from ui.server.host import acting_as, opened, thread_updater
from ui.server.launch import RUNS_AT_ONCE
from ui.server.routes import router


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    # A turn holds a thread while it waits for the model, and asyncio's own pool has only a few.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * RUNS_AT_ONCE))
    await run_sync(thread_updater)
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    yield
    await run_sync(opened().close)


def _warm_up() -> None:
    acting_as().sources.warm_up()
    acting_as().chat.warm_up()


routers = (
    router,
    matter_routes.router,
    draft_routes.router,
    review_routes.router,
    connector_routes.router,
    channel_routes.router,
    mail_routes.router,
)
routes = [route for one in routers for route in one.routes] + mcp_routes.routes
app = FastAPI(title="Legajo", lifespan=lifespan, routes=routes, docs_url=None, redoc_url=None)
if studio.is_on(Settings()):
    app.add_middleware(Gate, studio_origins=studio.ORIGINS)
    # CORS wraps the gate, since a preflight carries no token and Studio must be able to read a refusal.
    app.add_middleware(CORSMiddleware, **studio.CORS)
else:
    app.add_middleware(Gate)
if Settings().redis_url:
    from ui.server.aegra_runtime import EndOrphanedStreams

    app.add_middleware(EndOrphanedStreams)
else:
    from ui.server.memory_runtime import start_runs_promptly

    start_runs_promptly()


@app.exception_handler(LegajoError)
async def refuse(_: Request, error: LegajoError) -> Response:
    return refusal(error)


@app.exception_handler(RequestValidationError)
async def explain(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    return refusal(EnglishError(f"`{first['loc'][-1]}` cannot be used: {first['msg']}."))
