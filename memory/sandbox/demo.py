"""Fills a sandbox by living a story through the real chat, store gate and jobs, so nothing is canned."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock

from memory.core.check import Check, Expected
from memory.core.clock import Clock, ManualClock
from memory.core.draft import Draft
from memory.core.text import MONTHS, Language
from memory.core.wire import adapter_for
from memory.lifecycle.jobs import planner
from memory.models.registry import Models
from memory.sandbox.copy import discard
from memory.sandbox.demo_retriever import DemoRetriever
from memory.sandbox.replay import Step
from memory.sandbox.story import Document, Event, OtherUser, Remember, RunJob, Say, Story, ToolSearch, story
from memory.store.database.deployment import LOCAL
from memory.store.settings.checks import Checks
from memory.watching.asking import timed_search
from memory.watching.recorder import log_searches
from memory.workspace import Workspace

_DAY_MARK = re.compile(r"\{day([+-]\d+)\}")
_OF_THE_SOURCE = ("source_type", "uri", "title", "speaker")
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
    told = story(language)
    events: list[Event | OtherUser | ToolSearch] = [
        *told.events,
        *told.other_users,
        *told.other_tool.searches,
    ]
    events.sort(key=lambda event: -event.ago)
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


def _live(
    event: Event | OtherUser | ToolSearch, workspace: Workspace, language: Language, now: datetime
) -> None:
    scope = story(language).scope

    def dated(text: str) -> str:
        return _DAY_MARK.sub(lambda mark: _day(now + timedelta(days=int(mark[1])), language), text)

    match event:
        case Say():
            workspace.agent.ask(dated(event.say), scope, conversation=event.conversation)
        case Remember():
            workspace.writer.remember(_draft(event, dated), scope)
        case Document():
            workspace.import_upload(event.name, dated(event.document).encode(), scope)
        case RunJob():
            workspace.run(planner(event.job), scope)
        case OtherUser():
            theirs = replace(scope, user=event.user)
            for message in event.says:
                turn = workspace.agent.ask(message, theirs, conversation=event.user)
                if message == event.dislikes:
                    workspace.agent.rate(turn.id, theirs, helpful=False)
        case ToolSearch():
            tool, theirs = (
                DemoRetriever(story(language).other_tool),
                replace(scope, user=event.filters["user_id"]),
            )
            call = replace(tool.usual_call(event.query, theirs.user), filters=event.filters)
            log_searches(
                workspace.store, workspace.clock, [timed_search(tool, call, theirs, workspace.clock.now())]
            )


def _draft(event: Remember, dated: Callable[[str], str]) -> Draft:
    fields = {
        name: dated(value) if isinstance(value, str) else value for name, value in event.arguments.items()
    }
    source = {name.removeprefix("source_"): fields.pop(name) for name in _OF_THE_SOURCE if name in fields}
    ttl = timedelta(hours=event.ttl_hours) if event.ttl_hours else None
    draft: Draft = adapter_for(Draft).validate_python(
        fields | {"text": dated(event.remember), "source": source, "ttl": ttl}
    )
    return draft


def _day(day: datetime, language: Language) -> str:
    return f"{day.month}월 {day.day}일" if language == "ko" else f"{day.day} {MONTHS[day.month - 1]}"
