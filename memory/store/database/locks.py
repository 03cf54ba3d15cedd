"""Named locks shared by all of a workspace's processes. A lock is released if its process dies."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import OperationalError

from memory.core.errors import StoreError

_LOCK_NOT_AVAILABLE = "55P03"
_POLL_SECONDS = 0.005


@contextmanager
def file_lock(folder: Path, name: str, wait: float) -> Iterator[bool]:
    with ExitStack() as held:
        try:
            folder.mkdir(exist_ok=True)
            held.enter_context(FileLock(folder / f"{name}.lock", timeout=wait, poll_interval=_POLL_SECONDS))
            taken = True
        except Timeout:
            taken = False
        except OSError as error:
            raise StoreError(
                f"{folder} cannot be written: {error.strerror}. Check its permissions and free space."
            ) from error
        yield taken


def advisory_lock(connection: Connection, name: str, wait: float) -> bool:
    """Held until the connection's transaction ends, which also suits a pooler in transaction mode."""
    limits = {
        "lock_timeout": max(1, round(wait * 1000)),  # Zero would wait for ever.
        "idle_in_transaction_session_timeout": 0,  # The work is done on other connections.
    }
    connection.execute(select(*(func.set_config(limit, str(ms), True) for limit, ms in limits.items())))
    key = zlib.crc32(f"memloupe {name}".encode())
    if not wait:
        return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(key))))
    try:
        connection.execute(select(func.pg_advisory_xact_lock(key)))
    except OperationalError as error:
        if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
            raise
        return False
    return True
