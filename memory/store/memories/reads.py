"""Reading memories for a listing, a recall, a write or a job."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Text, and_, cast, false, func, or_, select

from memory.core.errors import ForbiddenError, NotFoundError
from memory.core.lifetime import outlives
from memory.core.policy import Policy
from memory.core.record import Kind, MemoryRecord, SourceType, Status, Tier
from memory.core.scope import SHARED_USER
from memory.core.text_matching import Wording
from memory.core.trace import Fate, Filters
from memory.store.database.schema import memories
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition, LabelField
from memory.store.memories.queries import CURRENT, NEWEST_FIRST, OLDEST_FIRST, MemoryQueries
from memory.store.memories.rows import could_be_id, in_batches

Period = tuple[datetime, datetime]

_NOT_REPLACED = memories.c.state != Status.SUPERSEDED.value


class Memories(MemoryQueries):
    def get(self, memory_id: str) -> MemoryRecord:
        found = self.by_id([memory_id]) if could_be_id(memory_id) else {}
        if found:
            return found[memory_id]
        if could_be_id(memory_id) and self.with_shared().by_id([memory_id]):
            raise ForbiddenError(
                f"That memory is shared by the whole tenant, so only its user {SHARED_USER} can change it."
            )
        raise NotFoundError("memory", memory_id)

    def by_id(self, ids: Iterable[str]) -> dict[str, MemoryRecord]:
        batches = in_batches(list(ids))
        return {memory.id: memory for batch in batches for memory in self._few(memories.c.id.in_(batch))}

    def find(
        self, statuses: Collection[Status], filters: Filters, *, limit: int | None = None, offset: int = 0
    ) -> list[MemoryRecord]:
        query = self._select(*self._listed(statuses, filters))
        return self._load(query.order_by(*NEWEST_FIRST).limit(limit).offset(offset))

    def count(self, statuses: Collection[Status], filters: Filters) -> int:
        return self._connection.execute(
            select(func.count()).where(*self._listed(statuses, filters))
        ).scalar_one()

    def latest_retired(self, status: Status, *, limit: int, offset: int) -> list[MemoryRecord]:
        query = self._covered(where.has_status(status, self._at))
        return self._load(
            query.order_by(memories.c.retired_at.desc(), memories.c.id).limit(limit).offset(offset)
        )

    # For a recall

    def fates(self, ids: Sequence[str], filters: Filters) -> dict[str, Fate | None]:
        """For each id that this user can read, the filter that removes it, if one does."""
        fate = where.fate_before_ranking(self._scope, filters, self._at)
        query = select(memories.c.id, fate).where(
            where.readable_among_few(self._scope), memories.c.id.in_(ids)
        )
        return {id_: Fate(fate) if fate else None for id_, fate in self._connection.execute(query).all()}

    def recallable_ids(self, filters: Filters) -> list[str]:
        query = select(memories.c.id).where(where.readable(memories, self._scope), self._recallable(filters))
        return list(self._connection.scalars(query))

    def said_in(self, period: Period, filters: Filters) -> list[str]:
        """The ids of the recallable memories of that time."""
        query = select(memories.c.id).where(where.readable(memories, self._scope), self._recallable(filters))
        said = memories.c.occurred_at >= period[0], memories.c.occurred_at < period[1]
        return list(self._connection.scalars(query.where(*said)))

    def foremost(
        self, filters: Filters, *, limit: int, said: Period | None = None, due: Period | None = None
    ) -> list[MemoryRecord]:
        """Recallable memories with no query to rank them: the user's own words, the important, the new."""
        query = self._select(where.owned(memories, self._scope), where.STATED, self._recallable(filters))
        if said:
            query = query.where(memories.c.occurred_at >= said[0], memories.c.occurred_at < said[1])
        if due:
            undated_plan = and_(memories.c.kind == Kind.PLAN, memories.c.event_at.is_(None))
            query = query.where(~memories.c.done, or_(memories.c.event_at.between(*due), undated_plan))
        own_words = and_(memories.c.source_type == SourceType.CHAT, memories.c.source_speaker.is_(None))
        in_chat = and_(own_words, memories.c.conversation.is_not(None), memories.c.source_record.is_(None))
        order = (in_chat.desc(), own_words.desc(), memories.c.importance.desc(), *NEWEST_FIRST)
        return self._load(query.order_by(*order).limit(limit))

    def in_conflict_with(self, found: Collection[MemoryRecord], filters: Filters) -> list[MemoryRecord]:
        """The recallable memories that may update one of these, or be updated by it."""
        earlier = memories.c.id.in_({other for memory in found for other in memory.conflicts_with})
        later = where.labelled("conflicts_with", [memory.id for memory in found])
        return self._few(or_(earlier, later), self._recallable(filters))

    def leaning_on(self, memory: MemoryRecord) -> list[MemoryRecord]:
        """The others of its conversation that have its words as their context."""
        if memory.conversation is None:
            return []
        others = self._few(memories.c.conversation == memory.conversation, memories.c.context.is_not(None))
        wording = Wording.of([memory.text])
        return [
            other for other in others if other.id != memory.id and wording.is_quoted_in(other.context or "")
        ]

    # For a write, which concerns only the scope's own agent and task

    def same_text(self, text_hash: str) -> list[MemoryRecord]:
        return self._here(memories.c.text_hash == text_hash)

    def current_under_key(self, key: str) -> list[MemoryRecord]:
        """What has not been replaced yet. That includes the trash, which a card may still quote."""
        return self._here(memories.c.key == key)

    def current_from_uri(self, uri: str) -> list[MemoryRecord]:
        """The same for a document. A card that names its uri is not a part of it."""
        # Not "key IS NULL", which SQLite would look up in the index of keys, and so read nearly every row.
        no_key = func.coalesce(memories.c.key, "") == ""
        return self._here(memories.c.source_uri == uri, no_key, memories.c.kind != Kind.SUMMARY)

    def purged_from_slots(self, slots: Collection[str]) -> set[str]:
        """The ids of the memories that held one of these slots, and that only a card still quotes."""
        cards = self._here(where.labelled("quoted_slots", slots), CURRENT)
        items = (item for memory in cards if memory.card for item in memory.card.items)
        sources = {item.sources[-1] for item in items if item.slot in slots}
        return sources - self.by_id(sources).keys()

    def imported(self, records: Sequence[str]) -> set[str]:
        """Which of these source records are here already, whatever a person has done with them since."""
        c, scope = memories.c, self._scope
        query = select(c.id, c.source_record, _NOT_REPLACED | (c.source_type != SourceType.FILE)).where(
            where.owned_among_few(scope),
            # A preference is stored with no task, whichever task imported it.
            or_(c.task == scope.task, c.first_task == scope.task, c.kind == Kind.PREFERENCE),
            or_(c.agent == scope.agent, c.first_agent == scope.agent),
            c.source_record.in_(records),
        )
        rows = self._connection.execute(query).all()
        # A document may go back to words that it had dropped, but not to words that another memory replaced.
        replaced = set() if all(stands for *_, stands in rows) else self._with_a_successor()
        return {record for id_, record, stands in rows if stands or id_ in replaced}

    def _with_a_successor(self) -> set[str]:
        has_history = cast(memories.c.supersedes, Text) != "[]"
        query = select(memories.c.supersedes).where(where.owned(memories, self._scope), has_history)
        return {id_ for ids in self._connection.scalars(query) for id_ in ids}

    def last_said(self, within: timedelta) -> datetime | None:
        """The latest time that the clock gave a memory, if that is now ahead of it by at most this much."""
        said = memories.c.occurred_at
        ahead = said > self._at, said <= self._at + within, said == memories.c.stored_at
        latest: datetime | None = self._connection.scalar(
            select(func.max(said)).where(where.owned(memories, self._scope), *ahead)
        )
        return latest

    def current_with_label(self, field: LabelField, values: Collection[str]) -> list[MemoryRecord]:
        return self._few(where.labelled(field, values), CURRENT)

    # For lifecycle jobs

    def expired(self) -> list[MemoryRecord]:
        query = self._covered(where.has_status(Status.EXPIRED, self._at))
        return self._load(query.order_by(memories.c.expires_at, memories.c.id))

    def quotable(self, status: Status, *, min_importance: float = 0) -> list[MemoryRecord]:
        """What could go on a summary card, oldest first."""
        important = memories.c.importance >= min_importance
        query = self._covered(where.has_status(status, self._at), where.QUOTABLE, important)
        return self._load(query.order_by(*OLDEST_FIRST))

    def cards_by_source(self, ids: Collection[str]) -> dict[str, list[MemoryRecord]]:
        """For each of these memories that is on a card, its cards, live or not yet collected."""
        batches = (self.current_with_label("derived_from", batch) for batch in in_batches(list(ids)))
        wanted = set(ids)
        cards: dict[str, list[MemoryRecord]] = {}
        for card in {card.id: card for batch in batches for card in batch}.values():
            for source in wanted.intersection(card.derived_from):
                cards.setdefault(source, []).append(card)
        return cards

    def outlived_by_no_card(self, going: Sequence[MemoryRecord], policy: Policy) -> list[MemoryRecord]:
        cards = self.cards_by_source([memory.id for memory in going])
        return [m for m in going if not any(outlives(c, m, policy, self._at) for c in cards.get(m.id, ()))]

    def often_cited(self, policy: Policy) -> list[MemoryRecord]:
        """Live memories below the long tier with enough references for promotion, most cited first."""
        query = self._covered(
            memories.c.references >= policy.promotion_references,
            where.status_at(self._at) == Status.LIVE.value,
            memories.c.tier != Tier.LONG,
        )
        return self._load(query.order_by(memories.c.references.desc(), memories.c.id))

    def next_to_expire(self, limit: int) -> list[MemoryRecord]:
        query = self._covered(CURRENT, memories.c.expires_at > self._at)
        return self._load(query.order_by(memories.c.expires_at).limit(limit))

    def _listed(self, statuses: Collection[Status], filters: Filters) -> list[Condition]:
        in_status = or_(false(), *(where.has_status(status, self._at) for status in statuses))
        return [where.covered(self._scope), in_status, where.matches(filters, self._at)]

    def _recallable(self, filters: Filters) -> Condition:
        return where.recallable(self._scope, filters, self._at)

    def _here(self, *conditions: Condition) -> list[MemoryRecord]:
        return self._few(where.exactly(memories, self._scope), _NOT_REPLACED, *conditions)
