"""Starts the dashboard, by becoming Streamlit so that signals and the exit code are its own."""

import errno
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from memory.cli.browser import open_when_listening
from memory.cli.output import say
from memory.core.errors import InvalidInputError
from memory.integrations.loading import WATCH_VARIABLE, check_target
from memory.server.secret import check_address, configured_secret
from memory.services import DATA_DIR_VARIABLE, Services

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8501

# Windows only imitates exec: it starts another process, ends this one, and does not quote the arguments.
_CAN_EXEC = os.name != "nt"
_BESIDE_THE_PACKAGE = Path(__file__).parents[2]
_LOOPBACK_OF = {"": DEFAULT_HOST, "0.0.0.0": DEFAULT_HOST, "::": "::1"}  # No browser opens a wildcard.
_WHEEL_FOLDER = "memloupe_dashboard"  # As pyproject.toml names it.


def start(folder: Path, host: str, port: int, watched: Sequence[str] = ()) -> None:
    for target in watched:
        check_target(target)
    check_address(host, configured_secret())
    _check_free(host, port)
    Services.open(folder).close()  # A folder or a setting that cannot be used is better named here.
    name = _LOOPBACK_OF.get(host, host)
    url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
    say(f"Memloupe is starting at {url} with its data in {folder}")
    if sys.stdout.isatty():
        open_when_listening(url)
    # On a wildcard address, Streamlit's welcome would ask an outside service for this machine's own.
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    # -P keeps a folder called "memory" in the current directory from shadowing this package.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(_script()), *flags]
    environment = os.environ | {DATA_DIR_VARIABLE: str(folder)}
    if watched:
        environment[WATCH_VARIABLE] = " ".join(watched)
    if _CAN_EXEC:
        os.execve(sys.executable, command, environment)
    else:
        with subprocess.Popen(command, env=environment) as streamlit:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches Streamlit too, which then stops.
        sys.exit(streamlit.returncode)


def _script() -> Path:
    installed = _BESIDE_THE_PACKAGE / _WHEEL_FOLDER
    return (installed if installed.is_dir() else _BESIDE_THE_PACKAGE) / "app.py"


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
        raise InvalidInputError(f"Port {port} on {host} {cause}. Choose another with --port.") from error
