"""Checks as a file. An export names no tenant or user, and so runs on any workspace."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from memory.analysis.quality.check_table import SUFFIXES, table_entries
from memory.core.check import Check, Expected
from memory.core.errors import InvalidInputError
from memory.core.intake import admitted, admitted_query
from memory.core.scope import Scope
from memory.core.trace import Filters
from memory.store.settings.checks import MOST_CHECKS
from memory.writing.validation import checked_tags

MOST_BYTES = 10_000_000
_MARK = "memloupe_checks"
_VERSION = 1

_Text = Annotated[str, AfterValidator(lambda text: admitted(text, what="text"))]


class _Strict(BaseModel):
    # A misspelt key would otherwise leave a check that tests less than it seems to.
    model_config = ConfigDict(extra="forbid")


class _Memory(_Strict):
    text: _Text
    speaker: _Text | None = None
    id: _Text | None = None


_Named = Annotated[
    _Memory, BeforeValidator(lambda value: {"text": value} if isinstance(value, str) else value)
]


class _Entry(_Strict):
    question: str
    user: str | None = None
    task: str | None = None
    agent: str | None = None
    filters: Filters = Field(default=Filters())
    must_be_the_answer: _Named | None = None
    must_retrieve: list[_Named] = []
    must_not_retrieve: list[_Named] = []
    must_say: list[_Text] = []
    must_decline: bool = False


def checks_as_json(checks: Iterable[Check]) -> str:
    def named(memory: Expected) -> _Memory:
        return _Memory(text=memory.text, speaker=memory.speaker, id=memory.memory_id)

    entries = (
        _Entry(
            question=check.question,
            task=check.scope.task,
            agent=check.scope.agent,
            filters=check.filters,
            must_be_the_answer=named(check.answer) if check.answer else None,
            must_retrieve=list(map(named, check.must)),
            must_not_retrieve=list(map(named, check.must_not)),
            must_say=list(check.must_say),
            must_decline=check.must_decline,
        ).model_dump(mode="json", exclude_defaults=True)
        for check in checks
    )
    return json.dumps({_MARK: _VERSION, "checks": list(entries)}, ensure_ascii=False, indent=2) + "\n"


def read_check_file(file: Path, scope: Scope) -> list[Check]:
    try:
        with file.open("rb") as opened:
            return read_checks(opened.read(MOST_BYTES + 1), str(file), scope)
    except OSError as error:
        raise InvalidInputError(f"{file} cannot be read: {error.strerror}. Check the path.") from error


def read_checks(data: bytes, name: str, scope: Scope) -> list[Check]:
    """A check is for the scope's user and task unless it names its own. One bad check refuses the file."""
    entries = _entries(data, name)
    checks = []
    for number, entry in enumerate(entries, start=1):
        try:
            checks.append(_check(_Entry.model_validate(entry), scope))
        except ValidationError as error:
            problem = error.errors()[0]
            place = "".join(f", {part}" for part in problem["loc"] if isinstance(part, str))
            said = "It must be an object" if problem["type"] == "model_type" else problem["msg"]
            raise InvalidInputError(f"{name}, check {number}{place}: {said}.") from error
        except InvalidInputError as error:
            raise InvalidInputError(f"{name}, check {number}: {error}") from error
    return checks


def _entries(data: bytes, name: str) -> list[Any]:
    if len(data) > MOST_BYTES:
        raise InvalidInputError(f"{name} is over {MOST_BYTES // 10**6} MB, the limit for checks. Split it.")
    entries = table_entries(data, name) if name.lower().endswith(SUFFIXES) else _json_entries(data, name)
    if not isinstance(entries, list) or not entries:
        raise InvalidInputError(f"{name} has no checks, so it could never fail. Add some.")
    if len(entries) > MOST_CHECKS:
        raise InvalidInputError(
            f"{name} has {len(entries):,} checks, and the limit is {MOST_CHECKS}. Split it."
        )
    return entries


def _json_entries(data: bytes, name: str) -> Any:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{name} is not JSON: {error}. Correct it, or export it again.") from error
    if not isinstance(document, dict) or _MARK not in document:
        raise InvalidInputError(f'{name} has no "{_MARK}", so it is not a file of checks.')
    if document[_MARK] != _VERSION:
        raise InvalidInputError(f"{name} is not version {_VERSION} of the format. Upgrade Memloupe.")
    return document.get("checks")


def _check(entry: _Entry, scope: Scope) -> Check:
    def expected(memory: _Memory) -> Expected:
        if not memory.text:
            raise InvalidInputError("A text is empty, and would match anything. Give some words.")
        return Expected(memory.text, memory.id, memory.speaker)

    return Check(
        question=admitted_query(entry.question, what="question"),
        scope=replace(
            scope,
            user=entry.user or scope.user,
            task=entry.task or scope.task,
            agent=entry.agent or scope.agent,
        ),
        filters=replace(entry.filters, tags=checked_tags(entry.filters.tags)),
        answer=expected(entry.must_be_the_answer) if entry.must_be_the_answer else None,
        must=tuple(map(expected, entry.must_retrieve)),
        must_not=tuple(map(expected, entry.must_not_retrieve)),
        must_say=tuple(expected(_Memory(text=words)).text for words in entry.must_say),
        must_decline=entry.must_decline,
    )
