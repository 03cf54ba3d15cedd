"""What only a process of its own can show."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from memory.cli.reference import page

MEMLOUPE = [sys.executable, "-c", "from memory.cli.main import main; main()"]
HEAVY = {"streamlit", "plotly", "pandas", "onnx", "onnxruntime", "tokenizers", "huggingface_hub", "openai"}


@pytest.fixture
def environment(folder):
    return os.environ | {"MEMLOUPE_DATA_DIR": str(folder), "MEMLOUPE_MODELS": "light"}


def run(arguments, environment):
    command = [*MEMLOUPE, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True)


@pytest.mark.parametrize("argument", ["--help", "stats"])
def test_quick_commands_load_no_model_library_and_no_ui(argument, environment):
    log = run([argument], environment | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_korean_prints_in_a_locale_that_cannot_hold_it(environment):
    ran = run(["ask", "안녕하세요"], environment | {"LANG": "C", "LC_ALL": "C", "PYTHONIOENCODING": "ascii"})

    assert "듣고 있어요" in ran.stdout


def test_a_first_download_says_what_it_is_waiting_for(environment, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
        }
        command = [*MEMLOUPE, "remember", "My dog is called Bori."]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            notice = process.stderr.readline()
            process.kill()

    assert notice.startswith("Waiting for the embedder Xenova/all-MiniLM-L6-v2")


def test_the_reference_page_is_current():
    written = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")

    assert written == page(), "Run: uv run python -m memory.cli.reference > docs/cli.md"
