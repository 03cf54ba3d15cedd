"""An empty store of each kind. Every test that asks for `url` or `store` runs on both."""

import pytest
from sqlalchemy import URL

from memory.store.database.store import Store
from tests.migrated import copy_empty_database


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        copy_empty_database(tmp_path / "store.db")
        return URL.create("sqlite", database=str(tmp_path / "store.db"))
    return request.getfixturevalue("new_database")(migrated=True)


@pytest.fixture
def store(url):
    opened = Store(url)
    yield opened
    opened.close()
