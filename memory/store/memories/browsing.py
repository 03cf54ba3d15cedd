"""Listing memories for a person: any filter, any order, a page at a time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, case, exists, func, or_, select, true

from memory.core.days import plain_date
from memory.core.record import Choice, Status, Tier
from memory.core.trace import Filters
from memory.store.database.schema import labels, memories
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import CURRENT, MemoryQueries

_TERM = re.compile(r'(?P<not>-?)(?:"(?P<phrase>[^"]+)"|(?P<word>\S+))')

Bound = float | datetime | None


class Trait(Choice):
    PINNED = "pinned"
    CITED = "cited"
    TAGGED = "tagged"
    IMPORTED = "imported"
    IN_A_TASK = "in_a_task"
    SUMMARISED = "summarised"
    DONE = "done"
    QUEUED = "queued"
    UPDATING = "updating"
    KOREAN = "korean"


@dataclass(frozen=True, slots=True, kw_only=True)
class Criteria:
    """A memory must meet every criterion."""

    text: str = ""  # Words and "phrases" that it must contain. A leading minus excludes one.
    status: Status | None = Status.LIVE
    one_of: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # By column.
    between: Mapping[str, tuple[Bound, Bound]] = field(default_factory=dict)  # By column, ends included.
    tags: tuple[str, ...] = ()
    traits: Mapping[Trait, bool] = field(default_factory=dict)
    among: tuple[str, ...] | None = None  # A few ids.

    def terms(self) -> Iterator[tuple[str, bool]]:
        """Each word or phrase of the text, and whether it is wanted."""
        return ((term["phrase"] or term["word"], not term["not"]) for term in _TERM.finditer(self.text))


class Order(NamedTuple):
    column: str = "occurred_at"
    descending: bool = True


class Totals(NamedTuple):
    memories: int = 0
    tokens: int = 0
    pinned: int = 0


class Browsing(MemoryQueries):
    def totals(self, criteria: Criteria) -> dict[Status | None, Totals]:
        """Totals for each status, ignoring the criteria's own status. The key None holds their sum."""
        matching = self._matching(replace(criteria, status=None))
        rows = select(where.status_at(self._at).label("status"), memories.c.tokens, memories.c.expires_at)
        held = rows.where(*matching).subquery()
        pinned = func.count() - func.count(held.c.expires_at)
        query = select(held.c.status, func.count(), func.sum(held.c.tokens), pinned).group_by(held.c.status)
        found = {status: Totals(*sums) for status, *sums in self._connection.execute(query)}
        overall = Totals(*map(sum, zip(*found.values(), strict=True)))
        return {None: overall} | {status: found.get(status, Totals()) for status in Status}

    def ids(
        self, criteria: Criteria, order: Order, *, limit: int | None = None, offset: int = 0
    ) -> list[str]:
        column = memories.c[order.column]
        key: ColumnElement[Any] = _TIER_RANK if column is memories.c.tier else column
        first = key.desc() if order.descending else key.asc()
        # The id breaks ties, or a memory could be on two pages and another on none.
        keys = (
            first.nulls_last() if column.nullable else first,
            memories.c.id.desc() if order.descending else memories.c.id,
        )
        query = select(memories.c.id).where(*self._matching(criteria)).order_by(*keys)
        return list(self._connection.scalars(query.limit(limit).offset(offset)))

    def commonest(self, column: str, limit: int) -> list[str]:
        """The most frequent values of a column, or of "tags"."""
        if column == "tags":
            value = labels.c.value
            query = select(value).select_from(memories).where(labels.c.memory_id == memories.c.id)
            query = query.where(labels.c.field == "tags")
        else:
            value = memories.c[column]
            query = select(value).where(value.is_not(None))
        query = query.where(where.covered(self._scope)).group_by(value)
        return list(self._connection.scalars(query.order_by(func.count().desc(), value).limit(limit)))

    def next_expiry(self) -> datetime | None:
        """When the next memory expires. Before then, only a write can change what a filter matches."""
        coming = (where.owned(memories, self._scope), CURRENT, memories.c.expires_at > self._at)
        soonest: datetime | None = self._connection.scalar(
            select(func.min(memories.c.expires_at)).where(*coming)
        )
        return soonest

    def _matching(self, criteria: Criteria) -> Iterator[Condition]:
        if criteria.among is None:
            yield where.covered(self._scope)
        else:
            yield and_(memories.c.id.in_(criteria.among), where.covered_among_few(self._scope))
        if criteria.status:
            # An expression, so that SQLite reads by the order's index, and stops at the end of the page.
            yield where.status_at(self._at) == criteria.status.value
        for column, values in criteria.one_of.items():
            yield memories.c[column].in_(values)
        for column, (low, high) in criteria.between.items():
            yield from _between(column, low, high)
        yield where.matches(Filters(factualities=(), tags=criteria.tags), self._at)
        for trait, wanted in criteria.traits.items():
            yield _TRAITS[trait] if wanted else ~_TRAITS[trait]
        for words, wanted in criteria.terms():
            yield _contains(words) if wanted else ~_contains(words)


def _contains(words: str) -> Condition:
    # SQL ignores the case of ASCII letters only.
    spellings = {words} if words.isascii() else {words, words.lower(), words.upper(), words.title()}
    # An imported question is kept only as the context of its answer.
    columns = memories.c.text, func.coalesce(memories.c.context, "")
    found = (column.icontains(spelling, autoescape=True) for column in columns for spelling in spellings)
    return or_(memories.c.id == words, *found)


_card = memories.alias("card")
_TIER_RANK = case({tier.value: tier.rank for tier in Tier}, value=memories.c.tier)
_TRAITS: dict[Trait, Condition] = {
    Trait.PINNED: memories.c.expires_at.is_(None),
    Trait.CITED: memories.c.references > 0,
    Trait.TAGGED: where.has_label("tags"),
    Trait.IMPORTED: func.coalesce(memories.c.source_record, "") != "",
    Trait.IN_A_TASK: memories.c.task.is_not(None),
    Trait.SUMMARISED: exists().where(
        labels.c.field == "derived_from",
        labels.c.value == memories.c.id,
        _card.c.id == labels.c.memory_id,
        _card.c.state == Status.LIVE.value,
    ),
    Trait.DONE: memories.c.done == true(),
    Trait.QUEUED: memories.c.queued_at.is_not(None),
    Trait.UPDATING: where.has_label("conflicts_with"),
    Trait.KOREAN: memories.c.text.regexp_match("[가-힣]"),
}


def _between(column: str, low: Bound, high: Bound) -> Iterator[Condition]:
    """West of Greenwich a plain date is stored before its local day starts, and must still count as in it."""
    value = memories.c[column]
    if low is not None:
        first = [plain_date(low.date())] if column == "occurred_at" and isinstance(low, datetime) else []
        yield or_(value >= low, *(value == day for day in first))
    if high is not None:
        yield value <= high
        if column == "occurred_at" and isinstance(high, datetime) and high.date() < date.max:
            yield value != plain_date(high.date() + timedelta(days=1))
