"""Stage 9: among the finalists that answer the question about one thing, the latest leads.

Nobody knows at write time which question will come, so this is where "which one is current?" is settled.
A first statement nearly always echoes a question better than its update does: "I live in Lisbon" beats a
later "I moved to Porto". So those that belong together share one relevance, and their dates set their order.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product

from memory.core.language.patterns import normalise
from memory.core.pair import pair_ids
from memory.core.record import MemoryRecord, SourceType
from memory.models.registry import ModelChoice
from memory.retrieval.calibration import CHANGE, ChangeSignals, log_odds, setup_of
from memory.retrieval.cards import Embed
from memory.retrieval.contender import Contender, best_first
from memory.retrieval.query import Query
from memory.understanding.changes import Signs
from memory.understanding.question_form import HISTORY, WANTS_ONE

KeptBoth = Collection[tuple[str, str]]  # Pairs of memories that a person has said are both true.

_OUTDATED = 0.8  # What is left of a score for each newer value.
_ALONGSIDE = 0.97  # The same where both may be true.
_NEAR_THE_BEST = 0.8  # Of the best fused score.
_NEWEST_ADDED = 3


def may_update(leaders: Sequence[Contender], rest: Sequence[Contender]) -> list[Contender]:
    """Those of the rest that are linked to a leader, and the newest of a long series of the same."""
    linked = [
        other for other in rest if any(other.memory.disagrees_with(leader.memory) for leader in leaders)
    ]
    best = leaders[0].fused.score if leaders and leaders[0].fused else 0.0
    alike = [c for c in rest if c.fused and c.fused.score >= _NEAR_THE_BEST * best and c not in linked]
    latest = max((leader.memory.recency for leader in leaders), default=None)
    newer = [c for c in alike if latest and c.memory.recency > latest]
    return linked + sorted(newer, key=lambda contender: contender.memory.recency)[-_NEWEST_ADDED:]


@dataclass(frozen=True, slots=True)
class Currency:
    query: Query
    kept_both: KeptBoth
    choice: ModelChoice
    embed: Embed

    def settle(self, finalists: Sequence[Contender]) -> None:
        """From `score`, `signals` and `vector`, set `rivals` and `alongside`, and change `score`."""
        ranked = [c for c in best_first(finalists, lambda contender: contender.total) if c.total > 0]
        question = normalise(self.query.text)
        # A question about the past, or for all of something, keeps its own order.
        if not ranked or HISTORY.found_in(question):
            return
        lead = _without_fragments(ranked)
        if lead.memory.card:
            self._lead_with_latest_item(lead)
        rivals, beside, added = self._sort_out(lead, ranked, wants_one=WANTS_ONE.found_in(question))
        if rivals:
            for one, other in product([lead, *rivals], repeat=2):
                one.rivals += [other.memory.id] if other is not one else []
            _put_in_order(_latest_first([lead, *rivals]), _OUTDATED)
        elif beside or added:
            group = [*_latest_first([lead, *beside]), *added]
            for one in group:
                one.alongside = [other.memory.id for other in group if other is not one]
            _put_in_order(group, _ALONGSIDE)

    def _sort_out(
        self, lead: Contender, ranked: Sequence[Contender], *, wants_one: bool
    ) -> tuple[list[Contender], list[Contender], list[Contender]]:
        """The lead's other values; other answers that may be true as well; and what plainly adds to it."""
        others = [other for other in ranked if other is not lead and self._may_compete(lead, other)]
        rivals: list[Contender] = []
        beside: list[Contender] = []
        added: list[Contender] = []
        for other in others:
            signals = self.signals_of(lead, other)
            is_same_thing = self._is_same_thing(replace(signals, adding=False))
            if lead.memory.disagrees_with(other.memory):
                rivals.append(other)
            elif _leans_on(other, lead) or (is_same_thing and signals.adding):
                added.append(other)
            elif is_same_thing:
                (rivals if wants_one or signals.changing or signals.other_value else beside).append(other)
        # A correction of an update is linked only to that update.
        further = [c for c in others if any(c.memory.disagrees_with(rival.memory) for rival in rivals)]
        return list(dict.fromkeys(rivals + further)), beside, added

    def signals_of(self, lead: Contender, other: Contender) -> ChangeSignals:
        later, earlier = _latest_first([lead, other])
        signs = Signs.of(earlier.statement.text, later.statement.text, self.query.text)
        logits = [c.signals.logit for c in (lead, other) if c.signals and c.signals.logit is not None]
        return ChangeSignals(
            **asdict(signs),
            logit=min(logits) if len(logits) == 2 else None,
            logit_gap=max(logits) - min(logits) if len(logits) == 2 else None,
            likeness=None
            if lead.vector is None or other.vector is None
            else float(lead.vector @ other.vector),
            cosine=None if lead.cosine is None or other.cosine is None else min(lead.cosine, other.cosine),
            coverage=min(lead.coverage, other.coverage),
        )

    def _is_same_thing(self, signals: ChangeSignals) -> bool:
        setup = setup_of(signals.likeness, signals.logit, self.choice, self.query.language)
        return log_odds(CHANGE[setup], signals) > 0

    def _may_compete(self, lead: Contender, other: Contender) -> bool:
        """Only what one person said can change what they said. A document has its own versions."""
        return (
            lead.memory.source.type is other.memory.source.type is SourceType.CHAT
            and lead.passage.source.speaker == other.passage.source.speaker
            and not any(
                pair_ids(*pair) in self.kept_both for pair in product(_sources(lead), _sources(other))
            )
        )

    def _lead_with_latest_item(self, card: Contender) -> None:
        """A card may hold both values."""
        if card.vector is None:
            return
        items = [
            replace(card, excerpt=(span,), signals=None) for span in card.items if span != card.excerpt[0]
        ]
        later = [
            item
            for item in items
            if item.passage.occurred_at >= card.passage.occurred_at and item.excerpt > card.excerpt[:1]
        ]
        for item, vector in zip(
            later, self.embed([item.passage.search_text for item in later]), strict=False
        ):
            item.vector = vector
            if (
                self._may_compete(card, item)
                and (signals := self.signals_of(card, item)).changing
                and self._is_same_thing(signals)
            ):
                card.excerpt = tuple(dict.fromkeys((*item.excerpt, *card.excerpt)))
                card.items |= dict.fromkeys(card.excerpt[:2], 1.0)  # Whatever their words, both answer.


def _without_fragments(ranked: Sequence[Contender]) -> Contender:
    """The best, unless it matches only by its context: then the memory which that context quotes."""
    best = ranked[0]
    return next((c for c in ranked if _leans_on(best, c) and c.coverage >= best.coverage), best)


def _leans_on(fragment: Contender, other: Contender) -> bool:
    return fragment is not other and " ".join(other.memory.text.split()) in (fragment.memory.context or "")


def _sources(contender: Contender) -> Iterator[str]:
    memory: MemoryRecord = contender.memory
    if memory.card:
        yield from memory.card.items[memory.text.count("\n", 0, contender.excerpt[0][0])].sources
    else:
        yield memory.id


def _latest_first(group: Sequence[Contender]) -> list[Contender]:
    # Of two items on one card, the later line is the later statement.
    return sorted(
        group, key=lambda contender: (contender.passage.recency, contender.excerpt[:1]), reverse=True
    )


def _put_in_order(group: Sequence[Contender], step: float) -> None:
    """Each scores a step below the one before it, and the first as well as the best of them did."""
    ceiling = max(contender.total for contender in group)
    for place, contender in enumerate(group):
        if contender.score:
            factors = replace(contender.score, relevance=1.0).total
            shared = replace(contender.score, relevance=min(1.0, ceiling / factors))
            above = group[place - 1].total if place else shared.total
            contender.score = replace(
                shared, currency=min(1.0, above / shared.total) * (step if place else 1)
            )
