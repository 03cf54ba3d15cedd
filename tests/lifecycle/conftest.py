"""Every test here that has a workspace runs on both databases, unless it looks at the data folder."""

import inspect

import pytest


def pytest_generate_tests(metafunc):
    if "workspace" in metafunc.fixturenames:
        reads_files = "folder" in inspect.signature(metafunc.function).parameters
        metafunc.parametrize(
            "database", ["sqlite"] if reads_files else ["sqlite", "postgresql"], indirect=True
        )


@pytest.fixture
def database(request):
    if request.param == "postgresql":
        request.getfixturevalue("on_postgres")


@pytest.fixture
def workspace(database, workspace):
    return workspace
