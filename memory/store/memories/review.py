"""Queries for the review queue, and the rejections that keep a proposal from coming back."""

from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import Select, bindparam, delete, exists, func, insert, select, update

from memory.core.pair import Basis, Label, Pair, pair_ids
from memory.core.plan import Job
from memory.core.policy import Policy
from memory.core.record import MemoryRecord, Status, Tier
from memory.store.database.schema import labels, memories, pairs, rejections, scanned
from memory.store.memories import conditions as where
from memory.store.memories.conditions import Condition
from memory.store.memories.queries import CURRENT, MemoryQueries
from memory.store.memories.rows import in_batches, owner_columns

_REJECTED = select(rejections.c.first_id, rejections.c.second_id).where(
    *(rejections.c[name] == bindparam(name) for name in ("tenant", "user", "job"))
)


class ReviewQueries(MemoryQueries):
    def idle(self, policy: Policy, *, since: datetime) -> list[MemoryRecord]:
        """Live, unpinned, long-tier memories of low quality, unused since then and not turned down."""
        query = self._select(
            where.covered_among_few(self._scope),
            CURRENT,
            memories.c.expires_at > self._at,
            memories.c.tier == Tier.LONG,
            memories.c.quality < policy.demotion_quality,
            memories.c.stored_at <= since,  # Saying it again counts as a use.
            func.coalesce(memories.c.last_cited_at, memories.c.stored_at) <= since,
            ~exists().where(rejections.c.first_id == memories.c.id, rejections.c.job == Job.DEMOTE),
        )
        return self._load(query.order_by(memories.c.stored_at, memories.c.id))

    def pairs(self, label: Label) -> list[Pair]:
        """The scan's pairs with this label, in which both memories are live."""
        query = select(pairs.c.first_id, pairs.c.second_id, pairs.c.similarity, pairs.c.basis).where(
            where.owned(pairs, self._scope),
            pairs.c.label == label,
            self._live_and_covered().where(memories.c.id == pairs.c.first_id).exists(),
            self._live_and_covered().where(memories.c.id == pairs.c.second_id).exists(),
        )
        rows = self._connection.execute(query.order_by(pairs.c.first_id, pairs.c.second_id))
        return [Pair((first, second), cosine, label, Basis(basis)) for first, second, cosine, basis in rows]

    def conflicts(self) -> list[Pair]:
        """The pairs of live memories that were seen to disagree when one of them was written."""
        query = select(labels.c.memory_id, labels.c.value).where(
            labels.c.field == "conflicts_with",
            self._live_and_covered().where(memories.c.id == labels.c.memory_id).exists(),
            self._live_and_covered().where(memories.c.id == labels.c.value).exists(),
        )
        found = {pair_ids(*row) for row in self._connection.execute(query)}
        return [Pair(ids, None, Label.UPDATE, Basis.CONFLICT) for ids in sorted(found)]

    def cards_of(self, ids: Collection[str]) -> list[MemoryRecord]:
        """The current cards that stand for any of these memories, however many those are."""
        batches = (
            self._few(where.labelled("derived_from", batch), CURRENT) for batch in in_batches(list(ids))
        )
        return list({card.id: card for batch in batches for card in batch}.values())

    def scan_progress(self) -> tuple[int, int]:
        """How many of the user's memories have been scanned, and how many there are."""
        query = select(func.count(scanned.c.memory_id), func.count()).select_from(
            memories.outerjoin(scanned, scanned.c.memory_id == memories.c.id)
        )
        done, total = self._connection.execute(query.where(where.owned(memories, self._scope))).one()
        return done, total

    def left_to_the_rules(self) -> int:
        """How many pairs the chat model failed to label."""
        return self._connection.execute(select(func.count()).where(*self._model_failed())).scalar_one()

    def ask_again(self) -> None:
        self._connection.execute(update(pairs).where(*self._model_failed()).values(basis=Basis.DOUBT))

    def rejected(self, job: Job) -> set[tuple[str, str]]:
        rows = self._connection.execute(_REJECTED, {"job": job, **owner_columns(self._scope)})
        return {(first, second) for first, second in rows}

    def reject(self, job: Job, turned_down: Iterable[tuple[str, str]], journal_id: str) -> None:
        """Remember pairs of ids in ascending order. One memory is paired with itself."""
        common = {"job": job, "journal_id": journal_id, **owner_columns(self._scope)}
        new = set(turned_down) - self.rejected(job)
        if rows := [{"first_id": first, "second_id": second, **common} for first, second in new]:
            self._connection.execute(insert(rejections), rows)

    def take_back(self, journal_id: str, memory_ids: Collection[str]) -> None:
        """Forget what one journal entry rejected about these memories."""
        query = delete(rejections).where(
            where.owned(rejections, self._scope), rejections.c.journal_id == journal_id
        )
        for batch in in_batches(list(memory_ids)):
            self._connection.execute(query.where(rejections.c.first_id.in_(batch)))

    def _is_live(self) -> Condition:
        return where.status_at(self._at) == Status.LIVE.value  # An expression, so no index is tried for it.

    def _live_and_covered(self) -> Select[str]:
        return select(memories.c.id).where(where.covered(self._scope), self._is_live())

    def _model_failed(self) -> tuple[Condition, ...]:
        return where.owned(pairs, self._scope), pairs.c.basis == Basis.MODEL_FAILED
