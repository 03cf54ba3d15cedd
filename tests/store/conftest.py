"""An empty database of each kind. Every test that asks for `url` or `store` runs on both."""

import pytest
from sqlalchemy import URL

from memory.store.store import Store


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return URL.create("sqlite", database=str(tmp_path / "store.db"))
    return request.getfixturevalue("new_database")()


@pytest.fixture
def store(url):
    opened = Store(url)
    yield opened
    opened.close()
