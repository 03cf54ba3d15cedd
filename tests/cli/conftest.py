import json
from dataclasses import dataclass

import pytest

from memory.cli.main import main


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def memloupe(folder, monkeypatch, capsys):
    """Runs the command in this process, on the small English models."""
    monkeypatch.setenv("MEMLOUPE_DATA_DIR", str(folder))
    monkeypatch.setenv("MEMLOUPE_MODELS", "light")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Ran(ended.value.code, *capsys.readouterr())

    return run
