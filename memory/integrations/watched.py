"""What every `watch` shares: logging a call without changing it, and reading a retriever's results."""

import asyncio
import inspect
import json
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from memory.core.scope import Scope, checked_name
from memory.core.text import fingerprint
from memory.core.watching import Call, Record, Watchable
from memory.engine import Engine
from memory.services.values import WatchedWhyNot

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 3.0

_TEXT_FIELDS = ("text", "content", "page_content", "memory", "document", "data")

# Given what the retriever returned, or None if it raised: the call, and its records if there are any.
Read = Callable[[Any], tuple[Call, Sequence[Record] | None]]


@dataclass(slots=True)
class Outcome:
    result: Any = None


class Watcher:
    def __init__(self, retriever: Watchable, engine: Engine, tenant: str) -> None:
        self.retriever = retriever
        self._service = engine.watching
        self._tenant = checked_name("tenant", tenant)
        self._overdue: threading.Thread | None = None

    def called(self, search: Callable[..., Any], read: Read, *args: Any, **kwargs: Any) -> Any:
        """Whatever `search` returns or raises. If it is a coroutine function, so is the result."""

        async def awaited() -> Any:
            with self.logging(read) as outcome:
                outcome.result = await search(*args, **kwargs)
            return outcome.result

        if inspect.iscoroutinefunction(search):
            return awaited()
        with self.logging(read) as outcome:
            outcome.result = search(*args, **kwargs)
        return outcome.result

    @contextmanager
    def logging(self, read: Read) -> Iterator[Outcome]:
        outcome, start = Outcome(), time.perf_counter()
        try:
            yield outcome
        except Exception as error:
            self._log(read, None, start, type(error).__name__)
            raise
        self._log(read, outcome.result, start, None)

    def why_not(self, call: Call, words: str | None, record_id: str | None) -> WatchedWhyNot:
        return self._service.why_not(self.retriever, call, words=words, record_id=record_id)

    def _log(self, read: Read, result: Any, start: float, error: str | None) -> None:
        """The caller waits for the write, but not for a database that stays locked."""
        milliseconds, name = (time.perf_counter() - start) * 1000, self.retriever.name
        if self._overdue and self._overdue.is_alive():
            log.warning("A search of %s was not logged, since Memloupe's database is busy.", name)
            return

        def write(call: Call, records: Sequence[Record] | None) -> None:
            with self._harmless():
                scope = Scope(tenant=self._tenant, user=self.retriever.user_in(call.filters) or "default")
                self._service.log(name, call, records, scope, milliseconds=milliseconds, error=error)

        with self._harmless():
            writer = threading.Thread(target=write, args=read(result), name="memloupe-watch")
            writer.start()
            writer.join(PATIENCE_SECONDS)
            if writer.is_alive():
                self._overdue = writer

    @contextmanager
    def _harmless(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # No fault of Memloupe's may fail the program that it watches.
            log.exception("A search of %s was not logged.", self.retriever.name)


def finished(result: Any) -> Any:
    """The result of a call that may be a coroutine's. Its own thread has no running loop to collide with."""
    if not inspect.isawaitable(result):
        return result

    async def wait(pending: Awaitable[Any]) -> Any:
        return await pending

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, wait(result)).result()


def record_of(item: Any, text_field: str | None = None) -> Record:
    """From a string, a mapping, an object such as a LangChain document, or any of those with its score."""
    if isinstance(item, tuple) and len(item) == 2:
        return record_of(_fields(item[0]) | {"score": item[1]}, text_field)
    fields = _fields(item)
    text, score = text_in(fields, text_field), fields.get("score")
    # With no id, the same text may still be two records, such as one for each user.
    apart = {name: value for name, value in fields.items() if name != "score"}
    identity = fields["id"] if fields.get("id") is not None else fingerprint(repr(apart).encode().hex())[:12]
    return Record(
        str(identity), text, None if score is None else float(score), apart if len(apart) > 1 else {}
    )


def records_of(items: Iterable[Any], text_field: str | None = None) -> list[Record]:
    return [record_of(item, text_field) for item in items]


def text_in(fields: Mapping[str, Any], text_field: str | None) -> str:
    """The named field, or else a usual one, or else all of them."""
    names = (text_field,) if text_field else _TEXT_FIELDS
    texts = (text for name in names if isinstance(text := fields.get(name), str))
    unscored = {name: value for name, value in fields.items() if name != "score"}
    return next(texts, None) or json.dumps(unscored, ensure_ascii=False, default=str)


def _fields(item: Any) -> dict[str, Any]:
    if isinstance(item, str):
        return {"text": item}
    if isinstance(item, Mapping):
        fields = dict(item)
    else:
        names = ("id", "score", "metadata", *_TEXT_FIELDS)
        fields = {name: getattr(item, name) for name in names if hasattr(item, name)}
        fields = getattr(item, "__dict__", {}) | fields
    nested = fields.pop("metadata", None)
    return {**nested, **fields} if isinstance(nested, Mapping) else fields
