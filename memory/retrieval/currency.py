"""Among the finalists that answer the question about one thing, the latest leads.

Nobody knows at write time which question will come, so this is where "which one is current?" is settled.
A first statement nearly always echoes a question better than its update does: "I live in Lisbon" beats a
later "I moved to Porto". So those that belong together share one relevance, and their dates set their order.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import product
from math import log1p

from memory.core.language.patterns import normalise
from memory.core.pair import pair_ids
from memory.core.record import MemoryRecord, SourceType
from memory.core.trace import Hit, Wants
from memory.models.registry import ModelChoice
from memory.retrieval.calibration import CHANGE, ChangeSignals, log_odds, setup_of
from memory.retrieval.cards import Embed
from memory.retrieval.passage import Finalist, best_first, in_order, leans_on
from memory.retrieval.query import Query
from memory.store.memories.candidates import CandidateRow
from memory.understanding.changes import Signs
from memory.understanding.markers import CHANGING
from memory.understanding.question_form import WANTS_ONE

KeptBoth = Collection[tuple[str, str]]  # Pairs of memories that a person has said are both true.

_OUTDATED = 0.8  # What is left of a score for each newer value.
_ALONGSIDE = 0.97  # The same where both may be true.
_NEAR_THE_BEST = 0.8  # Of the best fused score.
_NEWEST_ADDED = 3
_LINKED = 1.5  # In log-odds, set by hand.
_WIDE_GAP = 0.5
_SITTING = timedelta(hours=3)
_NEWEST_READ = 10
_SAME_TOPIC = 0.4  # A cosine.


def may_update(
    leaders: Sequence[CandidateRow], rest: Sequence[CandidateRow], fused: Mapping[str, Hit]
) -> list[CandidateRow]:
    """Of the rest: those linked to a leader, the newest of a series, and what reads as a change."""
    if not rest:
        return []
    ids, earlier = {row.id for row in leaders}, {id_ for row in leaders for id_ in row.updates}
    linked = [row for row in rest if row.id in earlier or not ids.isdisjoint(row.updates)]
    newest = sorted(rest, key=lambda row: row.recency, reverse=True)[:_NEWEST_READ]
    least, latest = _NEAR_THE_BEST * fused[leaders[0].id].score, max(row.recency for row in leaders)
    alike = [row for row in newest if fused[row.id].score >= least and row.recency > latest]
    changes = [
        row
        for row in newest
        if CHANGING.found_in(normalise(row.text)) and _follows(row, leaders[:_NEWEST_ADDED])
    ]
    return list(dict.fromkeys(linked + (alike + changes)[:_NEWEST_ADDED]))


def _follows(row: CandidateRow, leaders: Sequence[CandidateRow]) -> bool:
    earlier = (old.vectors for old in leaders if old.recency < row.recency and old.speaker == row.speaker)
    own = row.vectors
    return own is not None and any(old is not None and old[0] @ own[0] >= _SAME_TOPIC for old in earlier)


@dataclass(frozen=True, slots=True)
class Currency:
    query: Query
    kept_both: KeptBoth
    choice: ModelChoice
    embed: Embed

    def settle(self, finalists: Sequence[Finalist]) -> list[Finalist]:
        """The same finalists, with `rivals` or `alongside` and new scores for those that belong together."""
        ranked = [f for f in best_first(finalists, lambda finalist: finalist.total) if f.total > 0]
        question = normalise(self.query.text)
        if not ranked:
            return list(finalists)
        lead = self._with_latest_item(_without_fragments(ranked))
        rivals, beside, added = self._sort_out(lead, ranked, wants_one=WANTS_ONE.found_in(question))
        if rivals and self.query.wants is Wants.EARLIER:
            current, *earlier = _latest_first([lead, *rivals])
            group = in_order([*earlier, current], "alongside", _ALONGSIDE)
        elif rivals:
            group = in_order(_latest_first([lead, *rivals]), "rivals", _OUTDATED)
        else:
            group = in_order([*_latest_first([lead, *beside]), *added], "alongside", _ALONGSIDE)
        return [group.get(finalist.id, finalist) for finalist in finalists]

    def signals_of(self, lead: Finalist, other: Finalist, passed_over: int = 0) -> ChangeSignals:
        later, earlier = (finalist.passage for finalist in _latest_first([lead, other]))
        signs = Signs.of(earlier.statement.text, later.statement.text, self.query.text)
        both = [signals for finalist in (lead, other) if (signals := finalist.candidate.signals)]
        is_prose = bool(later.memory.key_spans and earlier.memory.key_spans)
        logits = [signals.logit for signals in both if signals.logit is not None]
        return ChangeSignals(
            overlap=signs.overlap,
            only_numbers_differ=signs.only_numbers_differ and later.coverage == earlier.coverage,
            changing=signs.changing,
            adding=signs.adding,
            other_subject=signs.other_subject and not is_prose,
            same_sitting=_said_together(later.memory, earlier.memory),
            korean=later.memory.language == earlier.memory.language == "ko",
            other_language=later.memory.language != earlier.memory.language,
            other_value=signs.other_value,
            outranked=log1p(passed_over),
            logit=min(logits) if len(logits) == 2 else None,
            likeness=None
            if later.vector is None or earlier.vector is None
            else float(later.vector @ earlier.vector),
            cosine=None
            if later.cosine is None or earlier.cosine is None
            else min(later.cosine, earlier.cosine),
            coverage=min(later.coverage, earlier.coverage),
            coverage_gap=0.0 if signs.changing else abs(later.coverage - earlier.coverage),
            one_lacks_topic=not signs.changing and sum(signals.lacks_topic for signals in both) == 1,
            one_lacks_answer=sum(signals.lacks_answer for signals in both) == 1,
            one_wrong_subject=sum(signals.wrong_subject for signals in both) == 1,
        )

    def _sort_out(
        self, lead: Finalist, ranked: Sequence[Finalist], *, wants_one: bool
    ) -> tuple[list[Finalist], list[Finalist], list[Finalist]]:
        """The lead's other values; other answers that may be true as well; and what plainly adds to it."""
        others = [other for other in ranked if other.id != lead.id and self._may_compete(lead, other)]
        rivals: list[Finalist] = []
        beside: list[Finalist] = []
        added: list[Finalist] = []
        for place, other in enumerate(others):
            taken = {finalist.id for finalist in rivals + beside + added}
            passed_over = sum(f.id not in taken and _is_theirs(f) for f in others[:place])
            signals = self.signals_of(lead, other, passed_over)
            is_same_thing = self._is_same_thing(replace(signals, adding=False) if signals.adding else signals)
            if _corrects(lead, other) or _is_version_of(lead, other):
                rivals.append(other)
            elif self._names_only_one(lead, other):
                continue
            elif lead.memory.disagrees_with(other.memory):  # An earlier guess, so it only adds to the odds.
                rivals += [other] if self._is_same_thing(replace(signals, changing=True), _LINKED) else []
            elif leans_on(other, lead) or (is_same_thing and signals.adding):
                added.append(other)
            elif is_same_thing:
                (rivals if wants_one or signals.changing or signals.other_value else beside).append(other)
        # A correction of an update is linked only to that update.
        further = [f for f in others if any(_corrects(f, rival) for rival in rivals)]
        return list(dict.fromkeys(rivals + further)), beside, added

    def _is_same_thing(self, signals: ChangeSignals, head_start: float = 0.0) -> bool:
        setup = setup_of(signals.likeness, signals.logit, self.choice, self.query.language)
        return log_odds(CHANGE[setup], signals) + head_start > 0

    def _names_only_one(self, lead: Finalist, other: Finalist) -> bool:
        """Whether the question gives a number that tells the two apart, such as a version."""
        lacking = [signals.lacks_topic for f in (lead, other) if (signals := f.candidate.signals)]
        differ = sum(lacking) == 1 or abs(lead.passage.coverage - other.passage.coverage) > _WIDE_GAP
        return differ and any(map(str.isdigit, self.query.text)) and "still" not in self.query.text

    def _may_compete(self, lead: Finalist, other: Finalist) -> bool:
        """Only what one person said can change what they said. A document has its own versions."""
        return _is_version_of(lead, other) or (
            lead.candidate.timing is other.candidate.timing
            and lead.memory.source.type is other.memory.source.type is SourceType.CHAT
            and lead.memory.shared == other.memory.shared
            and lead.passage.judged.source.speaker == other.passage.judged.source.speaker
            and not any(pair_ids(*ids) in self.kept_both for ids in product(_sources(lead), _sources(other)))
        )

    def _with_latest_item(self, lead: Finalist) -> Finalist:
        """A card may hold both values."""
        card = lead.passage
        if card.memory.card is None or card.vector is None:
            return lead
        items = [replace(card, excerpt=(span,)) for span in card.items if span > card.excerpt[0]]
        later = [item for item in items if item.judged.occurred_at >= card.judged.occurred_at]
        for item, vector in zip(later, self.embed([item.judged.search_text for item in later]), strict=False):
            other = Finalist(replace(item, vector=vector), replace(lead.candidate, signals=None))
            signals = self.signals_of(lead, other)
            if self._may_compete(lead, other) and signals.changing and self._is_same_thing(signals):
                excerpt = tuple(dict.fromkeys((*item.excerpt, *card.excerpt)))
                # Whatever their words, both answer.
                card = replace(card, excerpt=excerpt, items={**card.items, **dict.fromkeys(excerpt[:2], 1.0)})
        return Finalist(card, replace(lead.candidate, excerpt=card.excerpt))


def _without_fragments(ranked: Sequence[Finalist]) -> Finalist:
    """The best, unless it matches only by its context: then the memory which that context quotes."""
    best = ranked[0]
    return next(
        (f for f in ranked if leans_on(best, f) and f.passage.coverage >= best.passage.coverage), best
    )


def _is_theirs(finalist: Finalist) -> bool:
    """Whether it may be about the one whom the question asks about."""
    signals = finalist.candidate.signals
    return not (signals and signals.wrong_subject)


def _said_together(one: MemoryRecord, other: MemoryRecord) -> bool:
    is_prose = all(memory.key_spans and not memory.context for memory in (one, other))
    return (
        is_prose
        and one.conversation == other.conversation
        and abs(one.occurred_at - other.occurred_at) < _SITTING
    )


def _corrects(one: Finalist, other: Finalist) -> bool:
    return one.memory.disagrees_with(other.memory) and (leans_on(one, other) or leans_on(other, one))


def _is_version_of(one: Finalist, other: Finalist) -> bool:
    return one.id in other.memory.supersedes or other.id in one.memory.supersedes


def _sources(finalist: Finalist) -> Iterator[str]:
    memory = finalist.memory
    if memory.card:
        yield from memory.card.items[memory.text.count("\n", 0, finalist.passage.excerpt[0][0])].sources
    else:
        yield memory.id


def _latest_first(group: Sequence[Finalist]) -> list[Finalist]:
    """Long messages of one sitting count as said together, so the best of them comes first."""

    def said(finalist: Finalist) -> tuple[object, float, object]:
        memory = finalist.memory
        together = [finalist, *(f for f in group if _said_together(f.memory, memory))]
        # Of two items on one card, the later line is the later statement.
        return (
            max(f.passage.judged.recency for f in together),
            finalist.total * bool(memory.key_spans),
            finalist.passage.excerpt[:1],
        )

    return sorted(group, key=said, reverse=True)
