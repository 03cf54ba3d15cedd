"""Whether a workspace's store, index, models and endpoint work, as plain values."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from memory.core.errors import MemloupeError, StoreError
from memory.core.message import Message
from memory.core.record import new_id
from memory.core.text import counted
from memory.index.audit import audit
from memory.index.interface import IndexKind
from memory.models.interfaces import ChatModel
from memory.models.registry import Models, ModelState, ModelStatus
from memory.store.database.integrity import Inspection
from memory.workspace import Workspace

Part = Literal["store", "index", "embedder", "reranker", "endpoint"]

_PROBE = "Reply with the word OK."


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"  # It works, though less well for now.
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Finding:
    part: Part
    state: State
    detail: str  # With the remedy, if one is needed. It may name a folder or a host, but never a secret.


@dataclass(frozen=True, slots=True, kw_only=True)
class Storage:
    database: Literal["SQLite", "PostgreSQL"]
    location: str
    size: int  # In bytes.
    free_share: float
    schema: str
    index: IndexKind
    index_location: str
    memories: int  # Of every user, in every status.
    unembedded: int


def storage(workspace: Workspace) -> Storage:
    """Asks only SQL, and reads no rows."""
    store = workspace.store
    with store.read() as tx:
        inspection = Inspection(tx.connection)
        size, schema = inspection.size(), inspection.schema()
        memories, unembedded = tx.feed.size(), tx.feed.count_unembedded()
    return Storage(
        database="SQLite" if store.file else "PostgreSQL",
        location=store.name,
        size=size,
        free_share=store.free_share(),
        schema=schema,
        index=workspace.index.kind,
        index_location=workspace.index.location,
        memories=memories,
        unembedded=unembedded,
    )


def pulse(workspace: Workspace) -> list[Finding]:
    """Cheap enough for a load balancer to ask: it loads no model, and calls no endpoint."""
    return [
        _finding("store", lambda: _store_answers(workspace)),
        _finding("index", lambda: _index_answers(workspace)),
        *map(_as_it_stands, workspace.models.status()),
    ]


def examine_storage(workspace: Workspace, *, repair: bool = False, rebuild: bool = False) -> list[Finding]:
    """Read every page of the store and every point of the index.

    `repair` rebuilds an index that differs from the store, and `rebuild` any index. It also
    rewrites a database that may hold stray copies of what was erased.
    """
    store = _finding("store", lambda: _store_is_sound(workspace, vacuum=rebuild))
    sound = store.state is not State.FAILED  # A damaged store is no ground for replacing an index.
    index = _finding("index", lambda: _index_agrees(workspace, repair and sound, rebuild and sound))
    return [store, index]


def try_models(models: Models) -> list[Finding]:
    """Ask each model once, the chat model too."""
    return [*(_tried(models, status) for status in models.status()), try_chat(models.chat)]


def try_chat(chat: ChatModel | None) -> Finding:
    return _finding("endpoint", lambda: _endpoint_answers(chat))


def rebuild_index(workspace: Workspace) -> None:
    """From SQL, for every process of the workspace. It calls no model."""
    workspace.index.rebuild()


def _finding(part: Part, check: Callable[[], tuple[State, str]]) -> Finding:
    try:
        return Finding(part, *check())
    except MemloupeError as error:
        return Finding(part, State.FAILED, str(error))


def _store_answers(workspace: Workspace) -> tuple[State, str]:
    workspace.store.policy()
    return State.OK, "It answers."


def _index_answers(workspace: Workspace) -> tuple[State, str]:
    workspace.index.catch_up()
    return State.OK, "It is level with the store."


def _part(status: ModelStatus) -> Part:
    """Of the two models that a search uses."""
    return "embedder" if status.role == "embedder" else "reranker"


def _as_it_stands(status: ModelStatus) -> Finding:
    # Without its models a workspace still stores, and searches by keyword.
    state = State.WARNING if status.state in (ModelState.LOADING, ModelState.FAILED) else State.OK
    return Finding(_part(status), state, f"{status.name}: {status.detail}")


def _store_is_sound(workspace: Workspace, *, vacuum: bool) -> tuple[State, str]:
    with workspace.store.read() as tx:
        if damage := Inspection(tx.connection).damage():
            raise StoreError(f"{workspace.store.name} is damaged: {damage}. Restore a backup.")
    with workspace.store.write() as tx:
        Inspection(tx.connection).touch()
    if vacuum:
        workspace.housekeeper.vacuum()
        if not workspace.store.truncate_log():
            return State.WARNING, "A reader keeps the log, which may hold what was erased. Run this again."
    facts = storage(workspace)
    held = f"{facts.database} at {facts.location} holds {counted(facts.memories, 'memory', 'memories')}"
    if facts.unembedded:
        return State.WARNING, (
            f"{held}. With no vector yet, and so found only by keyword: {facts.unembedded:,}. "
            "A running dashboard embeds them, and so does: memloupe reembed"
        )
    return State.OK, f"{held}, and can be written."


def _index_agrees(workspace: Workspace, repair: bool, rebuild: bool) -> tuple[State, str]:
    index = workspace.index
    name = f"{index.kind} at {index.location}"
    if rebuild:
        index.rebuild()
        name = f"{name} has been rebuilt, and"
    found = audit(index, workspace.store)
    if found.agrees:
        return State.OK, f"{name} agrees with the store on {counted(found.points, 'point')}."
    faults = f"points missing: {found.missing:,}, stray: {found.stray:,}, wrong: {found.wrong:,}"
    if not repair:
        return State.FAILED, f"{name} differs from the store ({faults}). Rebuild it with: memloupe doctor"
    index.rebuild()
    if not audit(index, workspace.store).agrees:
        return State.FAILED, f"{name} differs from the store even after a rebuild. Check its disk."
    return State.OK, f"{name} differed from the store ({faults}), and has been rebuilt."


def _tried(models: Models, status: ModelStatus) -> Finding:
    def works() -> tuple[State, str]:
        text = new_id()  # One that no cache has seen.
        if status.role == "embedder":
            return State.OK, f"{status.name} gives {len(models.embedder().embed([text])[0])} dimensions."
        if reranker := models.reranker():
            reranker.score(text, [text])
        return State.OK, f"{status.name} gives scores."

    if not models.waits and status.state in (ModelState.IDLE, ModelState.LOADING):
        return Finding(_part(status), State.WARNING, f"{status.name} is not loaded yet.")
    return _finding(_part(status), works)


def _endpoint_answers(chat: ChatModel | None) -> tuple[State, str]:
    if chat is None:
        return State.OK, "None is set, so chat quotes its evidence. To change that, set OPENAI_API_KEY."
    "".join(chat.stream([Message("user", _PROBE)]))
    return State.OK, f"{chat.name} answers."
