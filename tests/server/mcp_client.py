"""The official MCP client, for tests that are not async."""

from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class Tools:
    def __init__(self, portal, client):
        self._portal = portal
        self._client = client

    def listed(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def call(self, name, **arguments):
        return self._portal.call(self._client.call_tool, name, arguments)

    def __call__(self, name, **arguments):
        result = self.call(name, **arguments)
        assert not result.is_error, result.content
        return result.structured_content


@contextmanager
def connected(client):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as entered:
        yield Tools(portal, entered)


def over_http(url, headers=None, mode="auto"):
    @asynccontextmanager
    async def client():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(str(url), http_client=http), mode=mode) as entered,
        ):
            yield entered

    return connected(client())
