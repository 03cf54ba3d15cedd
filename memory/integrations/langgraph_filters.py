"""LangGraph's filters and namespace patterns. SQL narrows a search, and `matches` has the last word."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from langgraph.store.base import MatchCondition

from memory.core.errors import InvalidInputError
from memory.core.metadata import ORDERINGS, comparisons, json_type
from memory.integrations.langgraph_items import TEXT_FIELDS, namespace_label

_OPERATORS = ("$eq", "$ne", *(f"${name}" for name in ORDERINGS))


def where_for(prefix: tuple[str, ...], filter_: Mapping[str, Any]) -> dict[str, Any]:
    """A `where` that lets through at least every item that the search should give."""
    label = namespace_label(prefix)
    where: dict[str, Any] = {"namespace": {"gte": label, **({"lt": f"{label[:-1]}/"} if label else {})}}
    for path, operator, operand in _conditions(filter_):
        # A person's edit of the text is not in the metadata, and a dot would be taken for a level.
        if (path[-1] in TEXT_FIELDS and isinstance(operand, str)) or any("." in name for name in path):
            continue
        if operator in ("$eq", "$ne") and operand in (0, 1):  # To LangGraph, True is 1.
            operator, operand = ("$in", [int(operand), bool(operand)]) if operator == "$eq" else ("", None)
        field = ".".join(("value", *path))
        narrower = {field: {**where.get(field, {}), operator[1:]: operand}}
        with suppress(InvalidInputError):  # What `where` cannot say is left to `matches`.
            comparisons(where | narrower)
            where |= narrower
    return where


def matches(found: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict) and _has_operators(wanted):
        return all(_holds(found, operator, operand) for operator, operand in wanted.items())
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(
            matches(found.get(name), part) for name, part in wanted.items()
        )
    if isinstance(wanted, list | tuple):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(matches, found, wanted))
    return bool(found == wanted)


def fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(namespace[::step], condition.path[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(wanted in ("*", label) for label, wanted in pairs)


def _conditions(
    wanted: Mapping[str, Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], str, Any]]:
    for name, part in wanted.items():
        if not isinstance(part, dict):
            yield (*path, name), "$eq", part
        elif _has_operators(part):
            yield from (((*path, name), operator, operand) for operator, operand in part.items())
        else:
            yield from _conditions(part, (*path, name))


def _has_operators(wanted: Mapping[str, Any]) -> bool:
    found = any(name.startswith("$") for name in wanted)
    if found and (unknown := wanted.keys() - _OPERATORS):
        raise InvalidInputError(
            f"A filter has no operator {min(unknown)!r}. Use one of: {', '.join(_OPERATORS)}."
        )
    return found


def _holds(found: Any, operator: str, operand: Any) -> bool:
    if operator in ("$eq", "$ne"):
        return bool(found == operand) == (operator == "$eq")
    comparable = json_type(found) == json_type(operand) and json_type(found) in ("number", "string")
    return comparable and ORDERINGS[operator[1:]](found, operand)
