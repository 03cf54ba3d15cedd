"""The public Python interface. It checks and converts arguments, and leaves the work to the services."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self, TypeVar

from memory.analysis.why_not.result import WhyNot
from memory.answering.hooks import Hooks
from memory.core.arguments import listed, optional
from memory.core.check_run import CheckRun
from memory.core.clock import Clock
from memory.core.draft import Draft, Written
from memory.core.errors import InvalidInputError
from memory.core.import_report import ImportReport
from memory.core.metadata import Metadata, Where, comparisons
from memory.core.plan import Plan, Receipt
from memory.core.policy_file import read_policy
from memory.core.record import Factuality, Kind, MemoryRecord, Sensitivity, Source, SourceType, Status, Tier
from memory.core.scope import Scope
from memory.core.stats import Stats
from memory.core.trace import TRUSTED, Filters, Origin, Trace
from memory.core.turn import Turn
from memory.exporting.exporter import ExportFormat
from memory.importing.items import Choices, DateOrder
from memory.retrieval.request import Request
from memory.services import Services
from memory.services.memories import listing_filters
from memory.services.values import Learned, read_check_file
from memory.services.watching import WatchService
from memory.workspace import Workspace, data_folder
from memory.writing.edits import Edit
from memory.writing.erase.eraser import ErasureReport
from memory.writing.validation import check_type, checked_tags, checked_time

_DEFAULT_SCOPE = Scope()

T = TypeVar("T")
Names = str | Iterable[str]


class Engine:
    """A workspace's memory. Make one with `Engine.open`. Every expected failure is a `MemloupeError`."""

    def __init__(self, workspace: Workspace) -> None:
        self._services = Services(workspace)

    @classmethod
    def open(
        cls,
        data_dir: str | os.PathLike[str] | None = None,
        *,
        clock: Clock | None = None,
        models: str | None = None,
        upkeep: bool = False,
    ) -> Self:
        """Open a data folder, creating it if need be. `models` is "local", "light" or "openai".

        With `upkeep`, summaries and GC run in the background, as they do in the dashboard.
        """
        check_type("upkeep", upkeep, bool)
        engine = cls(Workspace.open(data_folder(data_dir), clock=clock, preset=models))
        if upkeep:
            engine._services.start_upkeep()
        return engine

    def close(self) -> None:
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def hooks(self) -> Hooks:
        """What an agent's own loop calls around its model and its tools."""
        return self._services.hooks

    @property
    def watching(self) -> WatchService:
        """For `memory.integrations`, whose `watch` functions are the public way in."""
        return self._services.watching

    def remember(
        self,
        text: str,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        kind: str | None = None,
        tier: str | None = None,
        ttl: timedelta | None = None,
        pinned: bool = False,
        factuality: str | None = None,
        sensitivity: str | None = None,
        importance: float | None = None,
        confidence: float | None = None,
        occurred_at: datetime | None = None,
        source_type: str = SourceType.CHAT,
        uri: str | None = None,
        title: str | None = None,
        speaker: str | None = None,
        rationale: str | None = None,
        tags: Names = (),
        key: str | None = None,
        supersedes: str | None = None,
        goal: str | None = None,
        metadata: Metadata | None = None,
        shared: bool = False,
    ) -> Written:
        """Offer a text to the store gate. What is not given is worked out from the text."""
        draft = Draft(
            text=text,
            source=Source(type=SourceType(source_type), uri=uri, title=title, speaker=speaker),
            kind=optional(Kind, kind),
            tier=optional(Tier, tier),
            factuality=optional(Factuality, factuality),
            sensitivity=optional(Sensitivity, sensitivity),
            importance=importance,
            confidence=confidence,
            ttl=ttl,
            pinned=pinned,
            occurred_at=occurred_at,
            rationale=rationale,
            tags=_tags(tags),
            key=key,
            supersedes=supersedes,
            goal=goal,
            metadata={} if metadata is None else metadata,
        )
        return self._services.memories.remember(draft, _checked(scope, shared=shared))

    def update(
        self,
        memory_id: str,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        text: str | None = None,
        kind: str | None = None,
        tier: str | None = None,
        ttl: timedelta | None = None,
        pinned: bool | None = None,
        factuality: str | None = None,
        sensitivity: str | None = None,
        importance: float | None = None,
        confidence: float | None = None,
        occurred_at: datetime | None = None,
        title: str | None = None,
        speaker: str | None = None,
        rationale: str | None = None,
        context: str | None = None,
        done: bool | None = None,
        tags: Names | None = None,
        metadata: Metadata | None = None,
    ) -> Receipt:
        """Change the given fields of a memory. The receipt's id undoes it."""
        edit = Edit(
            text=text,
            kind=optional(Kind, kind),
            tier=optional(Tier, tier),
            ttl=ttl,
            pinned=pinned,
            factuality=optional(Factuality, factuality),
            sensitivity=optional(Sensitivity, sensitivity),
            importance=importance,
            confidence=confidence,
            occurred_at=occurred_at,
            title=title,
            speaker=speaker,
            rationale=rationale,
            context=context,
            done=done,
            tags=None if tags is None else _tags(tags),
            metadata=metadata,
        )
        return self._services.memories.update(memory_id, edit, _checked(scope))

    def forget(self, memory_id: str, *, scope: Scope = _DEFAULT_SCOPE) -> Receipt:
        """Move a memory to the trash, with the other chunks of its text. The receipt's id undoes it."""
        return self._services.memories.forget(memory_id, _checked(scope))

    def import_file(
        self,
        path: str | os.PathLike[str],
        *,
        scope: Scope = _DEFAULT_SCOPE,
        dry_run: bool = False,
        columns: Mapping[str, str | None] | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        collection: str | None = None,
        api_key: str | None = None,
        from_user: str | None = None,
        saved: bool = False,
        shared: bool = False,
    ) -> ImportReport:
        """Store a file, a folder or a Qdrant collection. A broken file writes nothing."""
        choices = Choices(
            columns=columns or {},
            date_order=optional(DateOrder, date_order),
            encoding=encoding,
            collection=collection,
            api_key=api_key,
        )
        location = path if isinstance(path, str) else _path(path)  # A string may be a URL.
        return self._services.importer.run(
            location,
            _checked(scope, shared=shared),
            choices,
            from_user=from_user,
            saved=saved,
            dry_run=dry_run,
        )

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        scope: Scope = _DEFAULT_SCOPE,
        format: str | None = None,  # noqa: A002 (it is the word that callers expect)
        statuses: Names = tuple(Status),
        kinds: Names = (),
        tiers: Names = (),
        tags: Names = (),
    ) -> int:
        """Write memories as "jsonl", which imports with nothing lost, or as "csv". Returns how many."""
        return self._services.exporter.save(
            _path(path),
            _checked(scope),
            optional(ExportFormat, format),
            statuses=_listed("statuses", Status, statuses),
            filters=_listing_filters(kinds, tiers, tags),
        )

    def get(
        self, memory_id: str, *, scope: Scope = _DEFAULT_SCOPE, at: datetime | None = None
    ) -> MemoryRecord:
        """One of this user's memories, whatever its status."""
        return self._services.memories.get(memory_id, _checked(scope), at)

    def find(
        self,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        statuses: Names = Status.LIVE,
        kinds: Names = (),
        tiers: Names = (),
        tags: Names = (),
        where: Where | None = None,
        key: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        at: datetime | None = None,
    ) -> tuple[MemoryRecord, ...]:
        """List memories, newest first."""
        filters = _listing_filters(kinds, tiers, tags, where, key)
        return self._services.memories.find(
            _listed("statuses", Status, statuses), filters, _checked(scope), limit=limit, offset=offset, at=at
        )

    def stats(self, *, scope: Scope = _DEFAULT_SCOPE, at: datetime | None = None) -> Stats:
        return self._services.memories.stats(_checked(scope), at)

    def recall(
        self,
        query: str,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        k: int | None = None,
        token_budget: int | None = None,
        rerank: bool | None = None,
        kinds: Names = (),
        tiers: Names = (),
        factualities: Names = TRUSTED,
        tags: Names = (),
        where: Where | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        max_age: timedelta | None = None,
        all_tasks: bool = False,
        at: datetime | None = None,
    ) -> Trace:
        """Search without renewing anything. With `at`, look ahead, and store no trace either."""
        filters = Filters(
            kinds=_listed("kinds", Kind, kinds),
            tiers=_listed("tiers", Tier, tiers),
            factualities=_listed("factualities", Factuality, factualities),
            tags=_tags(tags),
            where=comparisons(where),
            since=since,
            until=until,
            max_age=max_age,
            all_tasks=all_tasks,
        )
        at = checked_time("at", at)
        request = Request(query=query, filters=filters, k=k, token_budget=token_budget, rerank=rerank, at=at)
        return self._services.retrieval.recall(request, _checked(scope))

    def ask(
        self,
        message: str,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        conversation: str = "default",
        goal: str | None = None,
        subtask: str | None = None,
        constraints: Names = (),
        on_text: Callable[[str], object] | None = None,
    ) -> Turn:
        """Take one chat turn: remember what the message states, and answer what it asks from evidence."""
        return self._services.chat.ask(
            message,
            _checked(scope),
            conversation=conversation,
            goal=goal,
            subtask=subtask,
            constraints=_listed("constraints", str, constraints),
            on_text=on_text,
        )

    def learn(
        self,
        messages: str | Sequence[object],
        *,
        scope: Scope = _DEFAULT_SCOPE,
        conversation: str = "default",
    ) -> Learned:
        """Remember what the user says in Chat Completions messages, or in one string, without replying.

        A growing conversation can be sent again and again: only its new messages are read.
        """
        return self._services.chat.learn(
            messages, _checked(scope), conversation=conversation, origin=Origin.PYTHON
        )

    def why_not(
        self,
        query: str | Trace,
        memory_id: str | None = None,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        words: str | None = None,
        k: int | None = None,
        at: datetime | None = None,
    ) -> WhyNot:
        """The first stage that loses a memory, named by its id or by its `words`, and a proven fix."""
        if isinstance(query, Trace) and (k is not None or at is not None):
            raise InvalidInputError("A trace has its own k and time. Give its query instead, to change them.")
        recall = query if isinstance(query, Trace) else Request(query=query, k=k, at=checked_time("at", at))
        return self._services.why_not.explain(recall, _checked(scope), memory_id=memory_id, words=words)

    def policy(self) -> dict[str, Any]:
        """Every rule of the workspace, as JSON has it."""
        return self._services.settings.policy().model_dump(mode="json")

    def set_policy(self, file: str | os.PathLike[str] | None = None, /, **rules: Any) -> None:
        """Change the given rules. A file replaces them all first, as `memloupe policy FILE` does."""
        self._services.settings.change_policy(**(dict(read_policy(_path(file))) if file else {}) | rules)

    def evaluate(self, file: str | os.PathLike[str], *, scope: Scope = _DEFAULT_SCOPE) -> CheckRun:
        """Run a file of checks, and keep the run. A check that names no user is for the scope's."""
        checks = read_check_file(_path(file), _checked(scope))
        return self._services.evaluation.evaluate(checks, scope, name=_path(file).name[-100:])

    def plan(
        self,
        job: str,
        *,
        scope: Scope = _DEFAULT_SCOPE,
        at: datetime | None = None,
        memory_ids: Names | None = None,
    ) -> Plan:
        """What a job such as "gc" would change. Planning changes nothing. "restore" takes `memory_ids`."""
        ids = None if memory_ids is None else _listed("memory_ids", str, memory_ids)
        return self._services.plans.job(job, _checked(scope), at, ids)

    def apply(self, plan: Plan, *, scope: Scope = _DEFAULT_SCOPE) -> Receipt:
        """Write a plan. A group whose memories have changed since is skipped, and reported."""
        return self._services.plans.apply(plan, _checked(scope))

    def undo(self, receipt_id: str | None, *, scope: Scope = _DEFAULT_SCOPE) -> Receipt:
        """Reverse an apply, update or import, skipping what has changed since."""
        return self._services.plans.undo(receipt_id, _checked(scope))

    def erase(
        self, memory_id: str | None = None, *, scope: Scope = _DEFAULT_SCOPE, everything: bool = False
    ) -> ErasureReport:
        """Remove a memory for good, or with `everything` a whole user. See the report's `pending`."""
        check_type("everything", everything, bool)
        if everything == (memory_id is not None):
            raise InvalidInputError("Give either a memory's id, or everything=True to erase the whole user.")
        if memory_id is not None:
            check_type("memory_id", memory_id, str)
        if everything and _checked(scope) != scope.owner:
            raise InvalidInputError(
                "everything=True erases the whole user, not one task or agent. Give a scope without them."
            )
        return self._services.memories.erase(memory_id, _checked(scope))


def _checked(scope: Scope, *, shared: bool = False) -> Scope:
    check_type("scope", scope, Scope)
    check_type("shared", shared, bool)
    return scope.shared if shared else scope


def _path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str):
        check_type("path", path, os.PathLike)
    return Path(path)


def _listing_filters(
    kinds: Names, tiers: Names, tags: Names, where: Where | None = None, key: str | None = None
) -> Filters:
    return listing_filters(
        _listed("kinds", Kind, kinds), _listed("tiers", Tier, tiers), _listed("tags", str, tags), where, key
    )


def _listed(name: str, convert: Callable[[str], T], values: Names) -> tuple[T, ...]:
    if not isinstance(values, Iterable):
        raise InvalidInputError(f"{name} must be a string or a list of strings, not {values!r}.")
    return listed(convert, values)


def _tags(tags: Names) -> tuple[str, ...]:
    """As they are stored, so that a filter finds a tag however it was typed."""
    return checked_tags(_listed("tags", str, tags))
