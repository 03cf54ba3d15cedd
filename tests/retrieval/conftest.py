import itertools
import json
from dataclasses import replace

import pytest

from memory import Engine
from memory.models.registry import Models
from memory.models.settings import ModelSettings
from memory.workspace import Workspace
from tests.migrated import migrated


@pytest.fixture
def open_engine(tmp_path, clock):
    """Opens an engine on the "local", "no-reranker", "light" or "keywords" models, or on given ones."""
    opened = []

    def open_with(setup, **model_names):
        folder = migrated(tmp_path / setup)
        blank = Workspace.open(folder, preset="light" if setup == "light" else "local")
        choice = replace(blank.models.choice, **model_names)
        if setup == "no-reranker":
            choice = replace(choice, reranker=None)
        models = (
            Models.off(choice) if setup == "keywords" else Models(choice, ModelSettings.model_construct())
        )
        opened.append(Workspace(folder, blank.store, models, clock))
        return Engine(opened[-1])

    yield open_with
    for workspace in opened:
        workspace.close()


@pytest.fixture(params=["local", "no-reranker", "light", "keywords"])
def any_engine(request, open_engine):
    return open_engine(request.param)


@pytest.fixture(params=["local", "no-reranker", "keywords"])
def korean_engine(request, open_engine):
    return open_engine(request.param)


@pytest.fixture
def import_chat(tmp_path, scope):
    """Imports (speaker, text) pairs as one conversation."""
    numbers = itertools.count()

    def run(engine, messages):
        log = tmp_path / f"chat-{next(numbers)}.jsonl"
        records = ({"role": "user", "name": speaker, "content": text} for speaker, text in messages)
        log.write_text("\n".join(map(json.dumps, records)))
        engine.import_file(log, scope=scope)

    return run
