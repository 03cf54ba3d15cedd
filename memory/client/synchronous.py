"""`Client`. Each call borrows its signature and its result's type from `Engine`, so the two cannot drift."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast, get_type_hints
from urllib.parse import quote

from memory.answering.hooks import Briefing, Hooks
from memory.client.arguments import as_fields
from memory.client.connection import Connection
from memory.core.arguments import check_count
from memory.core.errors import InvalidInputError
from memory.core.metadata import as_json
from memory.core.record import MemoryRecord
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.core.wire import WHOLE_RESULT, adapter_for
from memory.engine import Engine
from memory.writing.validation import check_type

P = ParamSpec("P")
R = TypeVar("R")

Sender = Callable[[Connection, Scope, dict[str, Any], type], Any]

_PAGE = 200
_IN_A_QUERY = {"statuses": "status", "kinds": "kind", "tiers": "tier", "tags": "tag"}


class _Remote:
    _connection: Connection


def _like(method: Callable[Concatenate[Any, P], R], send: Sender) -> Callable[Concatenate[_Remote, P], R]:
    signature, result = inspect.signature(method), get_type_hints(method)["return"]

    @wraps(method)
    def call(self: _Remote, /, *args: P.args, **kwargs: P.kwargs) -> R:
        arguments = signature.bind(self, *args, **kwargs).arguments
        del arguments["self"]
        briefing = arguments.get("briefing")
        if (scope := arguments.pop("scope", None)) is None:
            scope = briefing.trace.scope if isinstance(briefing, Briefing) else Scope()
        check_type("scope", scope, Scope)
        return cast(R, send(self._connection, scope, as_fields(arguments), result))

    return call


def _route(route: str) -> Sender:
    def send(connection: Connection, scope: Scope, fields: dict[str, Any], result: type) -> Any:
        method, path = route.split()
        for name in ("memory_id", "receipt_id"):
            if f"{{{name}}}" in path:
                path = path.format_map({name: quote(str(fields.pop(name, None)), safe="", errors="replace")})
        query, body = (fields, None) if method == "GET" else (None, fields)
        content = connection.send(
            f"{method} /api/v1{path}", scope, accept=WHOLE_RESULT, query=query, body=body
        )
        return adapter_for(result).validate_json(content)

    return send


def _find(connection: Connection, scope: Scope, fields: dict[str, Any], result: type) -> Any:
    limit, offset = fields.pop("limit", None), fields.pop("offset", 0)
    check_count("limit", limit)
    check_count("offset", offset)
    query = {_IN_A_QUERY.get(name, name): as_json(v) if name == "where" else v for name, v in fields.items()}
    found: tuple[MemoryRecord, ...] = ()
    while query.get("status") != [] and (size := _PAGE if limit is None else min(_PAGE, limit - len(found))):
        asked = query | {"limit": size, "offset": offset + len(found)}
        found += (page := _route("GET /memories")(connection, scope, asked, result))
        if len(page) < size:
            break
    return found


def _ask(connection: Connection, scope: Scope, fields: dict[str, Any], result: type) -> Any:
    on_text = fields.pop("on_text", None)
    turn = _route("POST /ask")(connection, scope, fields, result)
    if on_text and not turn.problem:
        on_text(turn.reply)  # REST does not stream, so it comes in one piece.
    return turn


def _why_not(connection: Connection, scope: Scope, fields: dict[str, Any], result: type) -> Any:
    if isinstance(fields.get("query"), Trace):
        raise InvalidInputError("A client cannot explain an earlier trace. Give its query instead.")
    return _route("POST /why-not")(connection, scope, fields, result)


class RemoteHooks(_Remote):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    before_llm_call = _like(Hooks.before_llm_call, _route("POST /hooks/before-llm-call"))
    after_tool_call = _like(Hooks.after_tool_call, _route("POST /hooks/after-tool-call"))
    after_llm_call = _like(Hooks.after_llm_call, _route("POST /hooks/after-llm-call"))
    task_end = _like(Hooks.task_end, _route("POST /hooks/task-end"))


class Client(_Remote):
    """The memory of the dashboard at `url`. Where a scope names no tenant or user, the key's is used."""

    def __init__(self, url: str, key: str | None = None) -> None:
        self._connection = Connection(url, key)
        self.hooks = RemoteHooks(self._connection)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    remember = _like(Engine.remember, _route("POST /memories"))
    get = _like(Engine.get, _route("GET /memories/{memory_id}"))
    find = _like(Engine.find, _find)
    update = _like(Engine.update, _route("PATCH /memories/{memory_id}"))
    forget = _like(Engine.forget, _route("DELETE /memories/{memory_id}"))
    undo = _like(Engine.undo, _route("POST /receipts/{receipt_id}/undo"))
    stats = _like(Engine.stats, _route("GET /stats"))
    recall = _like(Engine.recall, _route("POST /recall"))
    ask = _like(Engine.ask, _ask)
    learn = _like(Engine.learn, _route("POST /learn"))
    why_not = _like(Engine.why_not, _why_not)
