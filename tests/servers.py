"""Fixtures for the servers that a workspace can live on: a real PostgreSQL, and a stand-in for Qdrant."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
from sqlalchemy import URL, create_engine

from memory.store.database.store import Store


def _postgres_programs():
    on_path = shutil.which("initdb")
    installed = [Path(on_path).resolve()] if on_path else Path("/usr/lib/postgresql").glob("*/bin/initdb")
    if initdb := max(installed, default=None):
        return initdb.parent
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up("PostgreSQL is not installed: no initdb on PATH or under /usr/lib/postgresql.")


@pytest.fixture(scope="session")
def postgres():
    """A throwaway cluster, reached only through a socket in its own folder."""
    programs = _postgres_programs()
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    # Not under pytest's folder, which that user cannot enter, and whose path is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="memloupe-pg-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True)

        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-k {folder} -p 5432 -c listen_addresses= -c fsync=off -c timezone=America/Los_Angeles"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options)
        address = URL.create("postgresql+psycopg", "postgres", port=5432, query={"host": folder})
        server = create_engine(address.set(database="postgres"), isolation_level="AUTOCOMMIT")
        yield server
        server.dispose()
        run("pg_ctl", "stop", "--wait", "--mode=immediate")


@pytest.fixture(scope="session")
def migrated_template(postgres):
    with postgres.connect() as connection:
        connection.exec_driver_sql("CREATE DATABASE migrated")
    Store(postgres.url.set(database="migrated")).close()
    return "migrated"


@pytest.fixture
def new_database(postgres, request):
    """Makes a database, blank or holding an empty store, and returns its URL."""
    names = []

    def create(*, migrated=False):
        template = request.getfixturevalue("migrated_template") if migrated else "template1"
        names.append(name := f"test_{uuid.uuid4().hex}")
        with postgres.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy")
        return postgres.url.set(database=name)

    yield create
    # Now, since files are much slower to delete once they have reached the disk.
    with postgres.connect() as connection:
        for name in names:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def use_database(monkeypatch, url):
    monkeypatch.setenv("MEMLOUPE_DATABASE_URL", url.set(drivername="postgresql").render_as_string())
    return url


@pytest.fixture
def on_postgres(new_database, monkeypatch):
    """A blank database. Ask for it before the workspace, which reads the environment when it opens."""
    return use_database(monkeypatch, new_database())


@pytest.fixture
def on_qdrant(monkeypatch):
    """Ask for it before the workspace too."""
    from tests.qdrant import StandIn  # qdrant-client takes a second to import.

    with StandIn() as server:
        monkeypatch.setenv("MEMLOUPE_QDRANT_URL", server.url)
        yield server
