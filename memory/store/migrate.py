"""Brings a store up to this release's schema."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from memory.core.errors import StoreError

_MIGRATIONS = Path(__file__).with_name("migrations")


def is_current(connection: Connection, name: str) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _revisions():
        raise StoreError(
            f"{name} was written by a newer Memloupe (schema {revision}) and has not been touched. "
            "Upgrade Memloupe, or choose another folder with --data-dir."
        )
    return revision == _revisions()[0]


def upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


@cache
def _revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory(str(_MIGRATIONS)).walk_revisions()]
