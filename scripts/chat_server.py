"""Serves a small instruct model with llama.cpp on loopback, after setting up whatever is missing.

    uv run --group llama python -m scripts.chat_server

It uses the llama.cpp on PATH, or else installs conda-forge's with micromamba. That and the converted models
are kept in the user's cache folder.
"""

import argparse
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from huggingface_hub import hf_hub_download
from platformdirs import user_cache_path

# The smaller one is for testing the protocol. Four bits would leave too little of it.
QUANTISATIONS = {"SmolLM2-1.7B-Instruct": "Q4_K_M", "SmolLM2-135M-Instruct": "Q8_0"}
CONTEXT_TOKENS = 8192

_CACHE = user_cache_path("memloupe", appauthor=False) / "llama"
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def _program(name: str) -> str:
    """One of llama.cpp's programs."""
    installed = _CACHE / "env"
    if found := shutil.which(name) or shutil.which(name, path=installed / "bin"):
        return found
    if not shutil.which("micromamba"):
        sys.exit(f"{name} is not on PATH. Install llama.cpp, or micromamba to have it installed for you.")
    print(f"Installing llama.cpp in {installed}", flush=True)
    _run(
        "micromamba", "create", "--yes", "--prefix", installed, "--channel", "conda-forge", "llama.cpp=*=cpu*"
    )
    return str(installed / "bin" / name)


def _weights(model: str) -> Path:
    target = _CACHE / f"{model}-{QUANTISATIONS[model]}.gguf"
    if not target.exists():
        from scripts.gguf_export import write_gguf

        quantise = _program("llama-quantize")
        files = [Path(hf_hub_download(f"HuggingFaceTB/{model}", file)) for file in _FILES]
        print(f"Converting {model} into {target}", flush=True)
        _CACHE.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=_CACHE) as scratch:
            whole, small = Path(scratch, "whole.gguf"), Path(scratch, "small.gguf")
            write_gguf(files[0].parent, whole)
            _run(quantise, whole, small, QUANTISATIONS[model])
            small.replace(target)
    return target


def _run(*command: str | Path) -> None:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if result.returncode:
        sys.exit(f"{result.stdout}\n{command[0]} failed.")


@contextmanager
def serving(model: str, port: int, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    """The server, once it is ready. `options` go to llama-server."""
    command = [_program("llama-server"), "--model", str(_weights(model)), "--alias", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", str(CONTEXT_TOKENS)]
    with subprocess.Popen([*command, "--log-verbosity", "1", *options]) as server:
        try:
            while not _is_ready(port):
                if server.poll() is not None:
                    sys.exit("llama-server stopped before it was ready.")
                time.sleep(0.2)
            yield server
        finally:
            server.terminate()
            server.wait()  # After Ctrl-C, leaving the block would not.


def _is_ready(port: int) -> bool:
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__.splitlines()[0], epilog="Other options go to llama-server.", allow_abbrev=False
    )
    parser.add_argument("--model", choices=QUANTISATIONS, default=next(iter(QUANTISATIONS)))
    parser.add_argument("--port", type=int, default=8080)
    chosen, options = parser.parse_known_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped too.
    with suppress(KeyboardInterrupt), serving(chosen.model, chosen.port, *options) as server:
        url = f"http://127.0.0.1:{chosen.port}/v1"
        print(f"Ready: OPENAI_BASE_URL={url} MEMLOUPE_CHAT_MODEL={chosen.model}", flush=True)
        sys.exit(server.wait())


if __name__ == "__main__":
    main()
