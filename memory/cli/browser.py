"""Opens the browser once the dashboard is listening, which Streamlit does not do for an `st.App`."""

import socket
import subprocess
import sys
import time
import webbrowser
from urllib.parse import urlsplit

_PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.2


def open_when_listening(url: str) -> None:
    """Returns at once. Another process does the waiting, since this one is about to be replaced."""
    command = [sys.executable, "-P", "-m", __name__, url]
    subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _wait_and_open(url: str) -> None:
    address, deadline = urlsplit(url), time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            socket.create_connection((address.hostname, address.port or 80)).close()
        except ConnectionRefusedError:
            time.sleep(_POLL_SECONDS)
        else:
            webbrowser.open(url)
            return


if __name__ == "__main__":
    _wait_and_open(sys.argv[1])
