"""Every test here that has a workspace runs on both databases, unless it looks at the data folder."""

import inspect

import pytest

from tests.servers import use_database


def pytest_generate_tests(metafunc):
    if "workspace" in metafunc.fixturenames:
        reads_files = "folder" in inspect.signature(metafunc.function).parameters
        metafunc.parametrize(
            "database", ["sqlite"] if reads_files else ["sqlite", "postgresql"], indirect=True
        )


@pytest.fixture
def database(request, monkeypatch):
    if request.param == "postgresql":
        use_database(monkeypatch, request.getfixturevalue("new_database")(migrated=True))


@pytest.fixture
def workspace(database, workspace):
    return workspace
