"""Brings a store up to this release's schema."""

import threading
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from memory.core.errors import StoreError

_MIGRATIONS = Path(__file__).with_name("migrations")
_UPGRADE_LOCK = 0x6D656D6C  # Any number, as long as every release uses the same.
_ALEMBIC_IN_USE = threading.Lock()  # It keeps the running migration's connection in a global.


def is_current(connection: Connection, name: str) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _revisions():
        raise StoreError(
            f"{name} was written by a newer Memloupe (schema {revision}) and has not been touched. "
            "Upgrade Memloupe, or choose another folder with --data-dir."
        )
    return revision == _revisions()[0]


def upgrade(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        # Writers normally lock the workspace row, but it may not exist yet.
        connection.execute(select(func.pg_advisory_xact_lock(_UPGRADE_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC_IN_USE:
        command.upgrade(config, "head")


@cache
def _revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory(str(_MIGRATIONS)).walk_revisions()]
