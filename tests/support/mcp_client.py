"""The official MCP client, for tests that are not asynchronous."""

from contextlib import asynccontextmanager, contextmanager

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


class OutsideAgent:
    def __init__(self, portal, session):
        self._portal, self._session = portal, session

    def tools(self):
        return self._portal.call(self._session.list_tools).tools

    def call(self, tool, **arguments):
        return self._text(tool, arguments, fails=False)

    def refusal(self, tool, **arguments):
        return self._text(tool, arguments, fails=True)

    def _text(self, tool, arguments, fails):
        reply = self._portal.call(self._session.call_tool, tool, arguments)
        assert reply.isError == fails, reply.content[0].text
        return reply.content[0].text


@contextmanager
def assistant_of(person):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(_session(person)) as session:
        yield OutsideAgent(portal, session)


@asynccontextmanager
async def _session(person):
    async with (
        httpx.AsyncClient(headers={"Authorization": f"Bearer {person.token}"}, timeout=240) as http,
        streamable_http_client(f"{person.url}/mcp", http_client=http) as (read, write, _),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        yield session
