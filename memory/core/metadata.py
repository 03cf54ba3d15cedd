"""A memory's metadata, which is a JSON object, and the `where` conditions that filter by it."""

import json
import math
import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, cast, get_args

from memory.core.errors import InvalidInputError
from memory.core.masking import MASK, mask_secrets
from memory.core.text import shorten

Metadata = Mapping[str, Any]
Where = Mapping[str, Any]
Operator = Literal["eq", "ne", "in", "gt", "gte", "lt", "lte"]

LONGEST_METADATA = 100_000  # Characters of JSON.
ORDERINGS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}

_DEEPEST = 32
_MOST_VALUES = 200  # In all the conditions of one filter.
_LARGEST_NUMBER = 2**63
_SIGNS = {"eq": "=", "ne": "≠", "in": "in", "gt": ">", "gte": "≥", "lt": "<", "lte": "≤"}
_FIELD = re.compile(r'[^."\\\x00-\x1f]+(?:\.[^."\\\x00-\x1f]+){0,31}')
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Comparison:
    """One condition. A missing field counts as null, and values of two types are never equal or ordered."""

    field: str  # With dots between the levels, such as "order.total".
    operator: Operator
    operand: str  # As JSON, so that the condition can be hashed, and true is not 1.

    def __post_init__(self) -> None:
        if not (isinstance(self.field, str) and _FIELD.fullmatch(self.field)):
            raise InvalidInputError(
                f'where cannot filter by {_shown(self.field)}. Name a field, such as "order.total".'
            )
        if self.operator == "in" and not isinstance(self.value, list):
            raise InvalidInputError(f'where: "in" takes a list, not {_shown(self.value)}.')
        for value in self.values:
            if isinstance(value, list | dict):
                raise InvalidInputError(
                    f"where cannot compare {self.field} with a list or an object. "
                    'Use {"in": [...]} for any of several values, or a dot for a field inside another.'
                )
            if self.operator in ORDERINGS and json_type(value) not in ("number", "string"):
                raise InvalidInputError(f'where: "{self.operator}" takes a number or a string.')
            if "\0" in str(value) or (json_type(value) == "number" and not abs(value) < _LARGEST_NUMBER):
                raise InvalidInputError(f"where cannot compare {self.field} with {_shown(value)}.")

    def __str__(self) -> str:
        return f"{self.field} {_SIGNS[self.operator]} {shorten(self.operand, 80)}"

    @property
    def path(self) -> list[str]:
        return self.field.split(".")

    @property
    def value(self) -> Any:
        return json.loads(self.operand)

    @property
    def values(self) -> list[Any]:
        return list(self.value) if self.operator == "in" else [self.value]

    def found_in(self, metadata: Metadata) -> Any:
        found: Any = metadata
        for name in self.path:
            found = found.get(name) if isinstance(found, Mapping) else None
        return found

    def holds(self, metadata: Metadata) -> bool:
        found = self.found_in(metadata)
        comparable = [value for value in self.values if json_type(value) == json_type(found)]
        if ordered := ORDERINGS.get(self.operator):
            return any(ordered(found, value) for value in comparable)
        return (found in comparable) != (self.operator == "ne")

    def masked(self) -> "Comparison":
        """As it may be logged."""
        return replace(self, operand=as_json(_admitted(self.value, self.path[-1])))


def comparisons(where: Where | None) -> tuple[Comparison, ...]:
    """From `{"channel": "email", "total": {"gte": 100}}`."""
    found = tuple(_comparisons(json_object("where", {} if where is None else where)))
    if sum(len(comparison.values) for comparison in found) > _MOST_VALUES:
        raise InvalidInputError(f"where has over {_MOST_VALUES} values. Use fewer.")
    return found


def as_where(conditions: Iterable[Comparison]) -> dict[str, Any]:
    where: dict[str, Any] = {}
    for each in conditions:
        where.setdefault(each.field, {})[each.operator] = each.value
    return where


def admitted_metadata(metadata: object) -> dict[str, Any]:
    """A copy with its secrets masked. Nothing else in it is changed."""
    admitted: dict[str, Any] = _admitted(json_object("metadata", metadata), "")
    return admitted


def parsed(what: str, text: str) -> dict[str, Any]:
    """A JSON object that was typed, or that came in an address."""
    try:
        return json_object(what, json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f'{what} is not valid JSON. Write it like {{"channel": "email"}}.') from error


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def json_type(value: object) -> str:
    names = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    return names.get(type(value), "structure")


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from strings_in(part)


def _comparisons(where: Where) -> Iterator[Comparison]:
    for field, wanted in where.items():
        for name, value in (wanted if isinstance(wanted, dict) and wanted else {"eq": wanted}).items():
            if name not in get_args(Operator):
                raise InvalidInputError(
                    f"where has no operator {_shown(name)}. Use one of: {', '.join(get_args(Operator))}. "
                    'For a field inside another, write "order.total".'
                )
            yield Comparison(field, cast(Operator, name), as_json(value))


def json_object(what: str, given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InvalidInputError(f'{what} must be a JSON object, such as {{"channel": "email"}}.')
    plain: dict[str, Any] = _plain(given, 0, what)
    if len(text := as_json(plain)) > LONGEST_METADATA:
        raise InvalidInputError(f"{what} has {len(text):,} characters. Use at most {LONGEST_METADATA:,}.")
    if _SURROGATE.search(text):
        raise InvalidInputError(f"{what} holds half of a surrogate pair, which is not text. Remove it.")
    return plain


def _plain(value: object, depth: int, what: str) -> Any:
    """In the built-in types, refusing whatever JSON would not give back as it is."""
    if depth > _DEEPEST:
        raise InvalidInputError(f"{what} is nested over {_DEEPEST} levels deep. Flatten it.")
    if isinstance(value, Mapping) and all(isinstance(name, str) for name in value):
        return {str(name): _plain(part, depth + 1, what) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part, depth + 1, what) for part in value]
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        try:
            return json.loads(json.dumps(value))
        except ValueError as error:
            raise InvalidInputError(f"{what} holds a number with too many digits.") from error
    raise InvalidInputError(
        f"{what} holds a {type(value).__name__} that is not JSON. Use strings, finite numbers, booleans, "
        "None, lists, and objects whose keys are strings."
    )


def _admitted(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return {mask_secrets(key): _admitted(part, key) for key, part in value.items()}
    if isinstance(value, list):
        return [_admitted(part, name) for part in value]
    if json_type(value) not in ("string", "number"):
        return value
    # Its name may be all that shows it to be a secret.
    lead = f'"{name[-100:]}": "'
    masked = mask_secrets(value) if isinstance(value, str) else value
    if masked == value and mask_secrets(f'{lead}{str(value)[:200]}"').startswith(lead + MASK):
        return value if str(value).startswith(MASK) else MASK
    return masked


def _shown(value: object) -> str:
    return shorten(repr(value), 60)
