"""Keeps the search, filters and order in the URL, so that reloads, links and Back all work."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple, TypeVar

import streamlit as st

from memory.core.errors import InvalidInputError
from memory.core.intake import admitted
from memory.core.record import Choice, Factuality, Kind, Sensitivity, SourceType, Status, Tier
from memory.core.text import clean, shorten
from memory.services.browsing import Query
from memory.services.values import Bound, Criteria, Order, Trait

LONGEST_SEARCH = 500
ALL = "all"
TALL = "tall"
TAB, TABS = "show", ("All memories", "People and things")

T = TypeVar("T")
Params = Mapping[str, Sequence[str]]


class Field(NamedTuple):
    label: str
    column: str


# By their names in the address.
CHOICES: dict[str, tuple[Field, type[Choice]]] = {
    "kind": (Field("Kind", "kind"), Kind),
    "tier": (Field("Tier", "tier"), Tier),
    "factuality": (Field("Factuality", "factuality"), Factuality),
    "sensitivity": (Field("Time sensitivity", "sensitivity"), Sensitivity),
    "source": (Field("Source", "source_type"), SourceType),
}
NAMES = {
    "speaker": Field("Speaker", "source_speaker"),
    "title": Field("Title", "source_title"),
    "uri": Field("Uri", "source_uri"),
    "key": Field("Key", "key"),
    "in_task": Field("In task", "task"),
    "of_agent": Field("Agent", "agent"),
}
NUMBERS = {
    "importance": Field("Importance", "importance"),
    "confidence": Field("Confidence", "confidence"),
    "quality": Field("Quality", "quality"),
    "cited": Field("Cited", "references"),
    "tokens": Field("Tokens", "tokens"),
}
DATES = {
    "said": Field("Said", "occurred_at"),
    "stored": Field("Stored", "stored_at"),
    "expires": Field("Expires", "expires_at"),
    "last_cited": Field("Last cited", "last_cited_at"),
}
SORTS = {
    **DATES,
    **NUMBERS,
    "text": Field("Memory", "text"),
    **{name: CHOICES[name][0] for name in ("tier", "kind")},
    **{name: NAMES[name] for name in ("speaker", "title")},
}
FILTERS = (*CHOICES, *NAMES, "tag", "conversation", "is", *NUMBERS, *DATES, "similarity")


def params() -> Params:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def go(**changes: str | Iterable[str] | None) -> None:
    """Change the address. A change to what is listed, or to its order, returns to the first page."""
    if changes.keys() - {"page", "memory", "rows"}:
        changes.setdefault("page", None)
    for name, value in changes.items():
        if values := [value] if isinstance(value, str) and value else list(value or ()):
            st.query_params[name] = values
        elif name in st.query_params:
            del st.query_params[name]


def clear(**instead: str) -> None:
    go(**dict.fromkeys(("q", *FILTERS)) | instead)


def read(given: Params, zone: tzinfo) -> Query:
    """A value that makes no sense is an error: a filter that fell away would widen a bulk action."""

    def one(name: str, convert: Callable[[str], T]) -> T | None:
        return _converted(name, given[name][-1], convert) if any(given.get(name, ())) else None

    def each(name: str, convert: Callable[[str], T]) -> tuple[T, ...]:
        return tuple(_converted(name, value, convert) for value in given.get(name, ()) if value)

    def days(span: str) -> tuple[Bound, Bound]:
        first, last = ends(span, date.fromisoformat)
        return (
            datetime.combine(first, time.min, zone) if first else None,
            datetime.combine(last, time.max, zone) if last else None,
        )

    one_of: dict[str, tuple[str, ...]] = {"conversation": each("conversation", clean)}
    one_of |= {field.column: each(name, choice) for name, (field, choice) in CHOICES.items()}
    one_of |= {field.column: each(name, clean) for name, field in NAMES.items()}
    between: dict[str, tuple[Bound, Bound] | None] = {f.column: one(name, days) for name, f in DATES.items()}
    between |= {f.column: one(name, lambda span: ends(span, _number)) for name, f in NUMBERS.items()}
    criteria = Criteria(
        text=one("q", lambda text: admitted(text, what="search", limit=LONGEST_SEARCH)) or "",
        status=None if one("status", str) == ALL else one("status", Status) or Status.LIVE,
        one_of={column: values for column, values in one_of.items() if values},
        between={column: span for column, span in between.items() if span},
        tags=each("tag", clean),
        traits=dict(each("is", lambda value: (Trait(value.removeprefix("-")), not value.startswith("-")))),
    )
    return Query(
        criteria=criteria,
        by_meaning=bool(one("by", ("words", "meaning").index)),
        least_similarity=one("similarity", _number),
        order=one("sort", lambda name: Order(SORTS[name.removeprefix("-")].column, name.startswith("-"))),
        page=one("page", int) or 1,
    )


def ends(span: str, convert: Callable[[str], T]) -> tuple[T | None, T | None]:
    """Of "0.2..0.8", "0.2.." or "..0.8"."""
    low, high = span.split("..")
    return convert(low) if low else None, convert(high) if high else None


def span_of(low: object, high: object) -> str | None:
    return None if low is high is None else "..".join("" if end is None else str(end) for end in (low, high))


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _converted(name: str, value: str, convert: Callable[[str], T]) -> T:
    try:
        return convert(value)
    except (ValueError, KeyError) as error:
        raise InvalidInputError(
            f"The address has {name}={shorten(value, 60)}, which cannot be read. Correct it, or take it out."
        ) from error
