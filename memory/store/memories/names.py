"""Queries on the index of names: who and what is known, and which memories name them."""

from collections.abc import Collection, Iterable
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import ColumnElement, Subquery, Text, and_, case, cast, exists, func, or_, select, true

from memory.core.names import Aliases, NameMerge, name_key
from memory.core.record import Kind, MemoryRecord, Status
from memory.store.database.schema import labels, memories, vectors
from memory.store.memories import conditions as where
from memory.store.memories.conditions import NAME_FIELDS, SURE_NAME, Condition
from memory.store.memories.queries import NEWEST_FIRST, MemoryQueries
from memory.store.memories.rows import in_batches

_LABELLED = memories.join(labels)
# An expression, so that SQLite starts from the user's memories and not from every tenant's names.
_ANY_NAME = labels.c.field.concat("").in_(NAME_FIELDS)
# A card quotes many memories, so two names on it need have nothing to do with each other.
_NOT_A_CARD = memories.c.kind != Kind.SUMMARY
_COMPANIONS_TRIED = 100


class Name(NamedTuple):
    key: str
    spelling: str
    memories: int
    last_said: datetime


class Link(NamedTuple):
    """A later memory that replaced an earlier one, or may update it."""

    earlier: str
    later: str


class Names(MemoryQueries):
    """A name's memories are the live ones, and those that were replaced. Merged names count as one.

    A word that opens a sentence counts once any memory shows it to be a name.
    """

    @cached_property
    def aliases(self) -> Aliases:
        live = self._few(_is_a_merge(), where.has_status(Status.LIVE, self._at))
        return Aliases.of(NameMerge(memory.id, *memory.merged_names) for memory in live)

    def listed(self, search: str, *, limit: int) -> tuple[list[Name], int]:
        """The most named first, and how many there are. A search also finds unconfirmed names."""
        if wanted := name_key(search):
            qualifies: Condition = labels.c.value.contains(wanted, autoescape=True)
        else:
            qualifies = or_(self._is_sure(), labels.c.value.in_(self.aliases.main_keys))
        rows = self._mentions(where.covered(self._scope), _ANY_NAME, marked=qualifies)
        count = func.count(rows.c.id.distinct())
        query = select(rows.c.key, count, func.max(rows.c.occurred_at), func.count().over())
        query = query.group_by(rows.c.key).having(func.max(rows.c.marked) == 1)
        found = self._connection.execute(query.order_by(count.desc(), rows.c.key).limit(limit)).all()
        spelt = self._spellings([key for key, *_ in found])
        names = [Name(key, spelt[key][0], count, last) for key, count, last, _ in found]
        return names, found[0][-1] if found else 0

    def get(self, name: str) -> Name | None:
        key, rows = self.aliases.main_key(name), self._mentions(self._among([name]))
        query = select(func.count(rows.c.id.distinct()), func.max(rows.c.occurred_at))
        count, last = self._connection.execute(query).one()
        return Name(key, self._spellings([key])[key][0], count, last) if count else None

    def shared(self, names: Collection[str]) -> dict[tuple[str, str], int]:
        """How many memories each two of these names have in common, by their keys."""
        rows = self._mentions(self._among(names), _NOT_A_CARD)
        one = select(rows.c.key, rows.c.id).distinct().cte()
        other = one.alias()
        query = select(one.c.key, other.c.key, func.count()).select_from(one)
        query = query.join(other, and_(one.c.id == other.c.id, one.c.key < other.c.key))
        counted = self._connection.execute(query.group_by(one.c.key, other.c.key))
        return {(first, second): count for first, second, count in sorted(counted)}

    def companions(self, name: str, limit: int) -> list[Name]:
        """The names that share most memories with it, each with the count of those."""
        rows = self._mentions(self._naming(name), _ANY_NAME, _NOT_A_CARD)
        count = func.count(rows.c.id.distinct())
        query = select(rows.c.key, count, func.max(rows.c.occurred_at)).group_by(rows.c.key)
        query = query.where(rows.c.key != self.aliases.main_key(name)).order_by(count.desc(), rows.c.key)
        found = self._connection.execute(query.limit(_COMPANIONS_TRIED)).all()
        spelt = self._spellings([key for key, *_ in found])
        return [Name(key, spelt[key][0], count, last) for key, count, last in found if spelt[key][1]][:limit]

    def memories_of(self, name: str, *, limit: int, offset: int = 0) -> list[MemoryRecord]:
        """The latest first."""
        query = self._select(self._naming(name), self._known())
        return self._load(query.order_by(*NEWEST_FIRST).limit(limit).offset(offset))

    def ids_naming(self, name: str, among: Iterable[str]) -> set[str]:
        its = select(memories.c.id).where(self._naming(name), self._known())
        return set(self._connection.scalars(its)).intersection(among)

    def links(self) -> list[Link]:
        """All the user's. A new copy of a long text is no changed value, so chunks are left out."""
        lists = memories.c.supersedes, memories.c.conflicts_with
        query = select(memories.c.id, *lists).where(
            where.covered(self._scope),
            or_(*(cast(column, Text) != "[]" for column in lists)),
            memories.c.source_chunk.is_(None),
        )
        rows = self._connection.execute(query)
        return [Link(old, new) for new, replaced, rivals in rows for old in {*replaced, *rivals}]

    def count_unread(self) -> int:
        """The memories from an earlier release whose names are not in the index yet."""
        pending = select(vectors.c.memory_id).where(vectors.c.key_vectors.is_(None))
        unread = memories.c.id.in_(pending), memories.c.terms.is_(None), where.covered_among_few(self._scope)
        return self._connection.execute(select(func.count()).where(*unread)).scalar_one()

    # For an erasure, which covers every status

    def all_merges(self) -> list[MemoryRecord]:
        return self._few(_is_a_merge())

    def named_elsewhere(self, keys: Collection[str], besides: Collection[str]) -> set[str]:
        """Which of these keys a memory has that is not among those ids."""
        query = select(labels.c.value, memories.c.id).select_from(_LABELLED)
        query = query.where(where.owned_among_few(self._scope), labels.c.field.in_(NAME_FIELDS))
        batches = (query.where(labels.c.value.in_(batch)) for batch in in_batches(list(keys)))
        return {
            key for batch in batches for key, id_ in self._connection.execute(batch) if id_ not in besides
        }

    def _spellings(self, keys: Collection[str]) -> dict[str, tuple[str, bool]]:
        """How each is most often written, and whether it is known to be a name."""
        sure = func.max(case((self._is_sure(), 1), else_=0))
        query = select(labels.c.value, labels.c.spelling, sure).select_from(_LABELLED)
        query = query.where(self._among(keys), self._known()).group_by(labels.c.value, labels.c.spelling)
        best_last = self._connection.execute(query.order_by(sure, func.count(), labels.c.spelling))
        merged = {name_key(name): (name, True) for _, *both in self.aliases.merges for name in both}
        return merged | {
            key: (spelling, bool(is_sure) or key in merged) for key, spelling, is_sure in best_last
        }

    def _mentions(self, *conditions: Condition, marked: Condition | None = None) -> Subquery:
        key: ColumnElement[str] = labels.c.value
        if self.aliases.main_keys:
            key = case(self.aliases.main_keys, value=key, else_=key)
        mark = case((true() if marked is None else marked, 1), else_=0)
        query = select(key.label("key"), memories.c.id, memories.c.occurred_at, mark.label("marked"))
        return query.select_from(_LABELLED).where(self._known(), *conditions).subquery()

    def _among(self, names: Iterable[str]) -> Condition:
        """For a query on labels and their memories."""
        keys = {key for name in names for key in self.aliases.keys_of(name)}
        its_labels = labels.c.field.in_(NAME_FIELDS), labels.c.value.in_(keys)
        return and_(*its_labels, where.covered_among_few(self._scope))

    def _naming(self, name: str) -> Condition:
        own = labels.alias()
        its = select(own.c.memory_id).where(
            own.c.field.in_(NAME_FIELDS), own.c.value.in_(self.aliases.keys_of(name))
        )
        return and_(memories.c.id.in_(its), where.covered_among_few(self._scope))

    def _is_sure(self) -> Condition:
        rest, its_memory = labels.alias(), memories.alias()
        rest_is_a_name = exists().where(
            rest.c.field == SURE_NAME,
            rest.c.value == labels.c.unless,
            its_memory.c.id == rest.c.memory_id,
            its_memory.c.tenant.concat("") == self._scope.tenant,
            its_memory.c.user.concat("") == self._scope.user,
            its_memory.c.state != Status.TRASHED.value,
        )
        return and_(labels.c.field == SURE_NAME, or_(labels.c.unless.is_(None), ~rest_is_a_name))

    def _known(self) -> Condition:
        return where.status_at(self._at).in_([Status.LIVE.value, Status.SUPERSEDED.value])


def _is_a_merge() -> Condition:
    return memories.c.id.in_(select(labels.c.memory_id).where(labels.c.field == "merged_names"))
