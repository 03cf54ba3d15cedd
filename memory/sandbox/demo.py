"""Fills a sandbox by living a story through the public engine, so nothing in a demo is canned."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock

from memory.core.check import Check, Expected
from memory.core.clock import Clock, ManualClock
from memory.core.text import MONTHS, Language
from memory.engine import Engine
from memory.models.registry import Models
from memory.sandbox.copy import discard
from memory.sandbox.replay import Step
from memory.sandbox.story import Document, Event, Remember, RunJob, Say, Story, story
from memory.store.checks import Checks
from memory.store.deployment import LOCAL
from memory.workspace import Workspace

_DAY_MARK = re.compile(r"\{day([+-]\d+)\}")
_SEEDED_AT = "seeded-at"
_FRESH_FOR = timedelta(minutes=30)


def open_demo(language: Language, folder: Path, clock: Clock, *, afresh: bool = False) -> Workspace:
    """The demo, dated from now. One that someone has used is kept as it is, unless `afresh`."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if afresh or not _is_worth_keeping(folder, clock.now()):
            discard(folder)
            _seed(language, folder, clock.now())
        return Workspace.open(folder, clock=clock, wait_for_models=False, reembed=True, deployment=LOCAL)


def steps_of(language: Language, now: datetime) -> list[Step]:
    """The story for a replay, which runs its own jobs."""

    def step(event: Event) -> Step:
        text = event.say if isinstance(event, Say) else event.remember if isinstance(event, Remember) else ""
        at = now - timedelta(hours=event.ago)
        return Step(at, _DAY_MARK.sub("", text), None, lambda opened, _: _live(event, opened, language, now))

    return [step(event) for event in story(language).events if not isinstance(event, RunJob)]


def _is_worth_keeping(folder: Path, now: datetime) -> bool:
    if not (folder / _SEEDED_AT).exists():
        return False
    seeded_at = datetime.fromisoformat((folder / _SEEDED_AT).read_text())
    with Workspace.open(folder, reembed=True, deployment=LOCAL) as workspace, workspace.store.read() as tx:
        return now - seeded_at < _FRESH_FOR or (tx.settings.last_activity() or seeded_at) > seeded_at


def _seed(language: Language, folder: Path, now: datetime) -> None:
    events = story(language).events
    clock = ManualClock(now - timedelta(hours=events[0].ago))
    with Workspace.open(folder, deployment=LOCAL) as blank:
        with blank.store.write() as tx:
            tx.settings.set_clock_offset(timedelta(0))
        # Without models it takes seconds, needs no download, and spends nothing on anyone's key.
        with Workspace(folder, blank.store, Models.off(blank.models.choice), clock) as workspace:
            for event in events:
                clock.advance(now - timedelta(hours=event.ago) - clock.now())
                _live(event, workspace, language, now)
            with workspace.store.write() as tx:
                Checks(tx.connection, story(language).scope).save(_checks(story(language)), now)
    (folder / _SEEDED_AT).write_text(now.isoformat())


def _checks(told: Story) -> list[Check]:
    return [
        Check(
            question=question.text,
            scope=told.scope,
            must=(Expected(question.expect),) if question.expect else (),
            must_decline=question.shows == "declines",
        )
        for question in told.questions
        if question.shows != "overview"
    ]


def _live(event: Event, workspace: Workspace, language: Language, now: datetime) -> None:
    engine, scope = Engine(workspace), story(language).scope

    def dated(text: str) -> str:
        return _DAY_MARK.sub(lambda mark: _day(now + timedelta(days=int(mark[1])), language), text)

    match event:
        case Say():
            engine.ask(dated(event.say), scope=scope, conversation=event.conversation)
        case Remember():
            ttl = timedelta(hours=event.ttl_hours) if event.ttl_hours else None
            arguments: dict[str, Any] = {
                name: dated(v) if isinstance(v, str) else v for name, v in event.arguments.items()
            }
            engine.remember(dated(event.remember), scope=scope, ttl=ttl, **arguments)
        case Document():
            workspace.import_upload(event.name, dated(event.document).encode(), scope)
        case RunJob():
            engine.apply(engine.plan(event.job, scope=scope), scope=scope)


def _day(day: datetime, language: Language) -> str:
    return f"{day.month}월 {day.day}일" if language == "ko" else f"{day.day} {MONTHS[day.month - 1]}"
