"""Writes a sample workspace in today's format: `python -m tests.released.writing`.

Run it once for each new migration, and commit the folder. A sample is never written again.
"""

import json
import shutil
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import text

from memory import Engine, ManualClock, Scope, Status
from memory.core.check import Check, Expected
from memory.store.settings.api_keys import Keys
from memory.store.settings.checks import Checks
from memory.workspace import Workspace

HERE = Path(__file__).parent
NOW = datetime(2026, 3, 9, 9, tzinfo=UTC)
MINA, JUN = Scope(tenant="acme", user="mina"), Scope(tenant="달빛", user="준")
PUBLIC = (
    "id text scope kind tier status factuality tags key pinned references occurred_at stored_at expires_at"
)
HANDBOOK = "# Handbook\n\n## Parking\n\nVisitors park on level 2, next to the blue lift.\n"


def described(engine):
    """Every memory, as the public interface shows it."""
    memories = [memory for scope in (MINA, JUN) for memory in engine.find(scope=scope, statuses=list(Status))]
    return [{name: _plain(getattr(memory, name)) for name in PUBLIC.split()} for memory in memories]


def _plain(value):
    if isinstance(value, Scope):
        return [value.tenant, value.user, value.agent, value.task]
    return json.loads(json.dumps(value, default=str))


def live_a_week(workspace, clock):
    """Returns the id of a GC that can still be undone."""
    engine, launch = Engine(workspace), Scope(tenant="acme", user="mina", agent="planner", task="launch")
    for message in ("I live in Lisbon", "I moved to Porto last week", "Where do I live?"):
        engine.ask(message, scope=MINA)
    for message in ("부산 출장은 3월 14일이다", "부산에는 언제 출장 가?"):
        engine.ask(message, scope=JUN)
    for build in (41, 42):
        engine.remember(f"The latest build is {build}.", scope=launch, key="build", pinned=True, tags="ci")
    engine.remember("We chose the Rotterdam warehouse.", scope=MINA, tier="short", importance=0.9)
    engine.remember("The kettle is on.", scope=MINA, tier="short", importance=0.1)
    engine.remember("ok", scope=MINA)
    edited = engine.remember("The printer is on floor 2.", scope=MINA, tier="long").memory_id
    engine.update(edited, scope=MINA, text="The printer is on floor 3.")
    workspace.import_upload("handbook.md", HANDBOOK.encode(), MINA)
    with workspace.store.write() as tx:
        tx.settings.set_policy(tx.policy.changed(k=4))
    engine.hooks.after_tool_call("probe", "The queue holds 12 jobs.", source="queue/status", scope=launch)
    engine.hooks.after_llm_call(engine.hooks.before_llm_call("The queue", scope=launch), "Say", "12 [1].")
    with workspace.store.write() as tx:
        check = Check(question="Where do I live?", scope=MINA, must=(Expected("Porto"),))
        Checks(tx.connection, MINA).save([check], clock.now())
        Keys(tx.connection).create("sample", tenant=MINA.tenant, at=clock.now())
    clock.advance(timedelta(days=7))
    return engine.apply(engine.plan("gc", scope=MINA), scope=MINA).id


def main():
    clock = ManualClock(NOW - timedelta(days=7))
    with tempfile.TemporaryDirectory() as folder:
        with Workspace.open(Path(folder), clock=clock, preset="light") as workspace:
            contents = {"gc": live_a_week(workspace, clock), "memories": described(Engine(workspace))}
            with workspace.store.read() as tx:
                target = HERE / tx.connection.scalar(text("SELECT version_num FROM alembic_version"))
            workspace.store.vacuum()
        target.mkdir()
        shutil.copy(Path(folder, "memloupe.db"), target)
    (target / "contents.json").write_text(json.dumps(contents, ensure_ascii=False, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
