"""Memloupe: a memory for AI agents that you can watch, question and correct."""

from memory.client import AsyncClient, Client
from memory.core.clock import ManualClock
from memory.core.errors import MemloupeError
from memory.core.record import Factuality, Kind, Status, Tier
from memory.core.scope import Scope
from memory.core.trace import Verdict
from memory.engine import Engine

__all__ = [
    "AsyncClient",
    "Client",
    "Engine",
    "Factuality",
    "Kind",
    "ManualClock",
    "MemloupeError",
    "Scope",
    "Status",
    "Tier",
    "Verdict",
]
