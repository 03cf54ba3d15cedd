"""Runs the tests that need a real chat server, against llama.cpp. Arguments go to pytest.

uv run --group llama python -m scripts.check_chat_server
"""

import os
import subprocess
import sys

from scripts.chat_server import serving
from tests.browser.dashboard import free_port

MODEL = "SmolLM2-135M-Instruct"
TESTS = ("tests/models/test_real_endpoint.py", "tests/browser/test_real_chat_server.py")
# Left alone, so small a model echoes its prompt without end. A request's JSON schema takes this one's place.
ONE_SENTENCE = 'root ::= [A-Z] [^.]{5,80} "."'
# Greedy, so that a run can be repeated.
OPTIONS = ("--temp", "0", "--grammar", ONE_SENTENCE, "--n-predict", "200", "--threads", "1")

if __name__ == "__main__":
    port = free_port()
    server = {"MEMLOUPE_TEST_CHAT_URL": f"http://127.0.0.1:{port}/v1", "MEMLOUPE_TEST_CHAT_MODEL": MODEL}
    with serving(MODEL, port, *OPTIONS):
        command = [sys.executable, "-m", "pytest", "--numprocesses=0", *TESTS, *sys.argv[1:]]
        sys.exit(subprocess.call(command, env=os.environ | server))
