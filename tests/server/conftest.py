"""The real routes and guard on a real socket, with a line of text in place of Streamlit."""

import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Mount

from memory.server.endpoints import Endpoints
from memory.services import Services
from memory.store.settings.api_keys import Keys


@contextmanager
def _serving(endpoints):
    app = Starlette(
        routes=[*endpoints.routes, Mount("/", PlainTextResponse("The dashboard"))],
        middleware=endpoints.middleware,
        lifespan=lambda _: endpoints.running("127.0.0.1"),
    )
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
    # It listens already, so a request simply waits until the server has started.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(workspace, monkeypatch):
    """Starts a server, and returns a plain HTTP client for it."""
    with ExitStack() as stack:

        def start(secret=""):
            monkeypatch.setenv("MEMLOUPE_SECRET", secret)
            services = Services(workspace)
            url = stack.enter_context(_serving(Endpoints(lambda: services)))
            return stack.enter_context(httpx2.Client(base_url=url, timeout=120, trust_env=False))

        yield start


@pytest.fixture
def http(serve):
    return serve()


@pytest.fixture
def new_key(workspace, clock):
    """Makes a key, and returns the header that carries it."""

    def create(tenant, **limits):
        with workspace.store.write() as tx:
            _, text = Keys(tx.connection).create("test", tenant=tenant, at=clock.now(), **limits)
        return {"authorization": f"Bearer {text}"}

    return create
