import os
import socket
import sys
from pathlib import Path

import pytest


@pytest.fixture
def launches(monkeypatch):
    """Records each command and environment that would have replaced this process."""
    recorded = []
    monkeypatch.setattr(os, "execve", lambda _, command, environment: recorded.append((command, environment)))
    return recorded


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_no_command_starts_the_checkouts_app(memloupe, launches, free_port, tmp_path):
    ran = memloupe("--port", free_port, "--data-dir", tmp_path / "mine")

    [(command, environment)] = launches
    assert command[2:6] == ["-m", "streamlit", "run", str(Path(__file__).parents[2] / "app.py")]
    assert {f"--server.port={free_port}", "--server.address=127.0.0.1"} <= set(command)
    assert environment["MEMLOUPE_DATA_DIR"] == str(tmp_path / "mine")
    assert f"http://127.0.0.1:{free_port}" in ran.out


def test_where_exec_is_missing_streamlit_runs_as_a_child(
    memloupe, launches, free_port, tmp_path, monkeypatch
):
    python = tmp_path / "Program Files" / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$3" "$MEMLOUPE_DATA_DIR" > "$0.log"\nexit 3\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr("memory.cli.dashboard._CAN_EXEC", False)
    monkeypatch.setattr("signal.signal", lambda *_: None)  # The test run keeps its own Ctrl-C.

    ran = memloupe("--port", free_port, "--data-dir", tmp_path / "my data")

    assert (ran.code, launches) == (3, [])
    assert python.with_suffix(".log").read_text() == f"streamlit {tmp_path / 'my data'}\n"


@pytest.mark.parametrize("on_a_terminal", [True, False])
def test_the_browser_opens_only_from_a_terminal(memloupe, launches, free_port, monkeypatch, on_a_terminal):
    opened = []
    monkeypatch.setattr("memory.cli.dashboard.open_when_listening", opened.append)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: on_a_terminal)

    memloupe("--port", free_port)

    assert opened == ([f"http://127.0.0.1:{free_port}"] if on_a_terminal else [])


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "dashboard.invalid"])
def test_a_host_that_is_not_loopback_is_refused_without_a_secret(memloupe, launches, host):
    ran = memloupe("--host", host)

    assert (ran.code, launches) == (1, [])
    assert "Set MEMLOUPE_SECRET" in ran.err


def test_with_a_secret_any_host_starts_and_streamlit_looks_nothing_up(memloupe, launches, monkeypatch):
    monkeypatch.setenv("MEMLOUPE_SECRET", "a secret for the tests")
    monkeypatch.setattr("memory.cli.dashboard._check_free", lambda *_: None)  # Tests bind only loopback.

    ran = memloupe("--host", "0.0.0.0")

    [(command, _)] = launches
    assert {"--server.address=0.0.0.0", "--logger.hideWelcomeMessage=true"} <= set(command)
    assert "a secret for the tests" not in " ".join([*command, ran.out])


def test_a_weak_secret_is_refused(memloupe, launches, monkeypatch):
    monkeypatch.setenv("MEMLOUPE_SECRET", "hunter2")

    ran = memloupe()

    assert (ran.code, launches) == (1, [])
    assert "at least 16 characters" in ran.err


def test_a_port_in_use_is_refused(memloupe, launches):
    with socket.create_server(("127.0.0.1", 0)) as server:
        ran = memloupe("--port", server.getsockname()[1])

    assert (ran.code, launches) == (1, [])
    assert "is in use. Choose another with --port." in ran.err
