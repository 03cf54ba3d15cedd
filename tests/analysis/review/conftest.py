import json
from datetime import timedelta

import pytest

from memory.writing.writer import renew


@pytest.fixture
def say(engine, scope, clock):
    """Remembers each text a minute after the last, and returns their ids."""

    def remember(*texts, **options):
        ids = []
        for text in texts:
            clock.advance(timedelta(minutes=1))
            ids.append(engine.remember(text, **{"scope": scope} | options).memory_id)
        assert all(ids)
        return ids

    return remember


@pytest.fixture
def cite(workspace, scope, clock):
    def count_references(memory_id, times=1):
        for _ in range(times):
            with workspace.store.write() as tx:
                renew(tx, [memory_id], scope, clock.now())

    return count_references


@pytest.fixture
def queue(workspace, scope):
    """The proposals, once the scan has caught up."""

    def proposals():
        assert workspace.review.scan()
        return workspace.review.inbox(scope).proposals

    return proposals


@pytest.fixture
def run(engine, scope):
    return lambda job: engine.apply(engine.plan(job, scope=scope), scope=scope)


@pytest.fixture
def live(engine, scope):
    return lambda: sorted(memory.text for memory in engine.find(scope=scope))


@pytest.fixture
def import_chat(engine, scope, tmp_path):
    """Imports (speaker, text) messages, one a day."""

    def load(*messages):
        lines = [
            json.dumps(
                {"role": "user", "name": speaker, "content": text, "timestamp": f"2026-02-{day:02}T09:00:00Z"}
            )
            for day, (speaker, text) in enumerate(messages, start=1)
        ]
        (tmp_path / "chat.jsonl").write_text("\n".join(lines))
        assert engine.import_file(tmp_path / "chat.jsonl", scope=scope).stored == len(messages)

    return load
