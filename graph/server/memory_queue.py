"""LangGraph's server leaves a new run waiting for up to a second, far longer than most turns take."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from langgraph_runtime_inmem.database import GLOBAL_STORE
from langgraph_runtime_inmem.ops import Runs

GLANCE_SECONDS, GLANCES = 0.02, 25
_next_runs = Runs.next


def start_runs_promptly() -> None:
    Runs.next = staticmethod(_next_runs_promptly)


async def _next_runs_promptly(wait: bool, limit: int = 1) -> AsyncIterator[Any]:
    """The same wait, cut short by a new run. A glance reads only the latest, so an idle server stays idle."""
    for _ in range(GLANCES if wait else 0):
        await asyncio.sleep(GLANCE_SECONDS)
        if any(run["status"] == "pending" for run in GLOBAL_STORE["runs"][-1:]):
            break
    async for taken in _next_runs(False, limit):
        yield taken
