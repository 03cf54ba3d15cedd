"""An empty database of each kind. Every test that asks for `url` or `store` runs on both."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
from sqlalchemy import URL, create_engine

from memory.store.store import Store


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


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return URL.create("sqlite", database=str(tmp_path / "store.db"))
    server, name = request.getfixturevalue("postgres"), f"test_{uuid.uuid4().hex}"
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    return server.url.set(database=name)


@pytest.fixture
def store(url):
    opened = Store(url)
    yield opened
    opened.close()
