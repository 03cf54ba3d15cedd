"""An agent's calls to a running dashboard. They take and return what `Engine`'s do, and load no model."""

from memory.client.asynchronous import AsyncClient
from memory.client.synchronous import Client

__all__ = ["AsyncClient", "Client"]
