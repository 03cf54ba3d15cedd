"""From the arguments of an `Engine` call to the fields of its route."""

from collections.abc import Iterable, Mapping
from typing import Any

from memory.answering.hooks import Briefing
from memory.answering.tool_output import as_bytes
from memory.core.arguments import check_period, checked_time
from memory.core.errors import InvalidInputError
from memory.core.metadata import json_object

_FILTERS = ("tags", "kinds", "tiers", "factualities", "statuses")
_LISTS = (*_FILTERS, "constraints", "tried", "used_ids", "decisions", "key_facts")
_PERIODS = {"ttl": "lifetime (ttl)", "max_age": "maximum age"}
_TIMES = ("occurred_at", "since", "until")
_NULLABLE = ("answer", "output")  # For any other argument, None means that it was not given.


def as_fields(arguments: Mapping[str, Any]) -> dict[str, Any]:
    given = ((name, value) for name, value in arguments.items() if value is not None or name in _NULLABLE)
    return dict(_field(name, value) for name, value in given)


def _field(name: str, value: Any) -> tuple[str, Any]:
    if name == "at":
        raise InvalidInputError("A client cannot look ahead with `at`. Use Engine, or the dashboard.")
    if name in _PERIODS:
        check_period(_PERIODS[name], value)
        return f"{name}_seconds", value.total_seconds()
    if name in _TIMES:
        return name, checked_time(name, value)
    if name in ("metadata", "where"):
        return name, json_object(name, value)
    if name == "briefing":
        return "briefing_id", value.id if isinstance(value, Briefing) else value
    if name == "output":
        return name, as_bytes(value).decode(errors="replace")
    if name in _LISTS and isinstance(value, Iterable):
        return name, [value] if isinstance(value, str) else list(value)
    return name, value
