"""Explains in sentences how a memory was lost. Every figure comes from the trace."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta, tzinfo

from memory.analysis.replay import ran_out
from memory.analysis.why_not.lost_stage import Standing, lead_of, quotes_an_answer
from memory.analysis.why_not.ranks import TrueRanks
from memory.analysis.why_not.result import Stage
from memory.core.days import written_period
from memory.core.metadata import Comparison, as_json
from memory.core.record import Factuality, MemoryRecord, Stance, Status
from memory.core.text import count_tokens, counted, shorten, written_date
from memory.core.trace import Candidate, Evidence, Fate, Hit, Timing, Wants
from memory.core.turn import Turn

_QUOTED_LENGTH = 80
_WIDE_GAP = 0.3
_READ_AS = {
    Stance.ASKED: "a question",
    Stance.SUPPOSED: "a supposition or a wish",
    Stance.REPORTED: "someone else's words",
    Stance.STATED: "this very question",
}


def quoted(text: str) -> str:
    return f"“{shorten(text, _QUOTED_LENGTH)}”"


def ordinal(number: int) -> str:
    ending = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def tokens_of(candidate: Candidate, memory: MemoryRecord) -> int:
    return count_tokens(Evidence(0, memory, candidate).text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    standing: Standing
    zone: tzinfo
    turn: Turn | None
    ranks: TrueRanks | None  # Only for one that no search found.
    replacements: Sequence[MemoryRecord]

    def __str__(self) -> str:
        cause = self._put_away() or self._before_the_search() or self._in_the_ranking()
        return " ".join((cause or self._after_the_cut(), *self._doubts(), *self._stand_ins()))

    def _put_away(self) -> str | None:
        memory = self.standing.memory
        when = self._on(memory.retired_at)
        match self.standing.stage:
            case Stage.EXPIRED:
                return f"Its lifetime ran out{self._on(memory.expires_at)}. {self._lifetime()}"
            case Stage.TRASHED if ran_out(memory):
                return f"It expired, and went to the trash{when}. {self._lifetime()}"
            case Stage.TRASHED:
                return f"It was moved to the trash{when}."
            case Stage.ARCHIVED:
                return f"It was archived{when}, and the archive is not searched."
            case Stage.SUPERSEDED:
                newer = quoted(self.replacements[-1].text) if self.replacements else "a newer memory"
                return f"It was superseded{when}, and {newer} holds its place."
        return None

    def _before_the_search(self) -> str | None:
        own, scope = self.standing.memory.scope, self.standing.trace.scope
        match self.standing.stage:
            case Stage.NOT_YET_STORED:
                return "It was stored after this question was asked."
            case Stage.OTHER_TASK:
                asked = f"in the task {quoted(scope.task)}" if scope.task else "outside any task"
                return f"It belongs to the task {quoted(own.task or '')}, and this was asked {asked}."
            case Stage.OTHER_AGENT:
                asked = f"by the agent {quoted(scope.agent)}" if scope.agent else "with no agent"
                return f"It belongs to the agent {quoted(own.agent or '')}, and this was asked {asked}."
            case Stage.FILTERED:
                return " ".join(map(self._filter, self.standing.failed_filters))
            case Stage.NOT_SEARCHED:
                return f"Nothing was searched for. {self.standing.trace.gate.reason}"
            case Stage.REPEATS:
                return "A card speaks only for originals that are gone, and those of this card are live."
        return None

    def _in_the_ranking(self) -> str | None:
        standing, candidate, policy = self.standing, self.standing.candidate, self.standing.policy
        if candidate is None:
            return self._not_found()
        if candidate.fate is Fate.EVIDENCE:
            return None
        if candidate.fused is None:
            return "The overview had no room left for it."
        fused = ordinal(candidate.fused.rank)
        if candidate.score is None:
            scored = sum(other.score is not None for other in standing.trace.candidates)
            return (
                f"It was {_ranks(candidate.dense, candidate.keyword, 'not among the best')}, which fused to "
                f"{fused}. Only {scored} went on to be scored."
            )
        final = standing.rank_by(lambda score: score.total)
        came = f"It came {ordinal(final)} with a score of {candidate.score.total:.2f}"
        kept = f"only the first {policy.k} are kept" if policy.k > 1 else "only the first is kept"
        match standing.stage:
            case Stage.RERANKED_DOWN if candidate.reranked:
                reranked = ordinal(candidate.reranked.rank)
                return f"It was {fused} after fusion, but the reranker put it {reranked}. {came}, and {kept}."
            case Stage.OUTWEIGHED:
                return f"{self._weighed_down(candidate, fused)} {came}, and {kept}."
            case Stage.CUT_BY_BUDGET:
                size = counted(tokens_of(candidate, standing.memory), "token")
                return f"{came}, but its {size} overran the budget of {policy.token_budget:,}."
        if final <= policy.k:
            return f"{came}, but another version of a better match took its place, and {kept}."
        return f"{came}, and {kept}."

    def _after_the_cut(self) -> str:
        trace, turn = self.standing.trace, self.turn
        kept = [candidate.memory_id for candidate in trace.candidates if candidate.fate is Fate.EVIDENCE]
        place = f"evidence {kept.index(self.standing.memory.id) + 1} of {len(kept)}"
        if self.standing.stage is Stage.GATED:
            return f"It was {place}, but the gate gave no answer. {trace.gate.reason}"
        if self.standing.stage is not Stage.IGNORED:
            outcome = "cited it" if turn and not self._is_quoted else "leads with it"
            return f"Nothing lost it: it was {place}, and the reply {outcome}."
        if turn and turn.model:
            return f"It was given to the chat model as {place}, and the reply did not cite it."
        if self._is_quoted and (lead := lead_of(trace, turn)):
            return f"It was {place}, but the reply leads with {quoted(lead.excerpt)}."
        return f"It was {place}, and the reply left it out."

    @property
    def _is_quoted(self) -> bool:
        return self.turn is None or quotes_an_answer(self.turn)

    def _doubts(self) -> Iterator[str]:
        """What counted against a memory that was scored, whichever stage then lost it."""
        standing, candidate = self.standing, self.standing.candidate
        if standing.stage is Stage.RETRIEVED or not (candidate and candidate.signals):
            return
        signals = candidate.signals
        if signals.not_stated:
            yield f"It was read as {_READ_AS[standing.memory.stance]}, and only a statement is evidence."
        elif cause := self._by_the_question(candidate):
            yield cause
        elif newer := standing.newer_values:
            said = f"{quoted(newer[0].text)}, said{self._on(newer[0].occurred_at)}"
            yield f"{said}, was taken for a newer value of the same fact, and the newest leads."
        elif (candidate.support or 0) < standing.policy.answer_support:
            if max(signals.subject_gap, signals.contrast) > _WIDE_GAP or signals.lacks_topic:
                yield "It does not name what the question is about, even by a synonym."
            elif signals.wrong_subject:
                yield "It seems to be about someone or something that the question does not name."
            if signals.lacks_answer:
                yield "The question asks for a time or an amount, and it gives none."

    def _by_the_question(self, candidate: Candidate) -> str | None:
        standing = self.standing
        if candidate.timing is Timing.OUTSIDE and (period := standing.trace.period):
            own = (
                f"speaks of {written_period(candidate.period)}"
                if candidate.period
                else f"was said{self._on(standing.memory.occurred_at)}"
            )
            return f"The question is about {written_period(period)}, and it {own}."
        if candidate.alongside and standing.trace.wants in (Wants.FIRST, Wants.LAST):
            return (
                f"The question wants the {standing.trace.wants}, so those that qualify went by their dates."
            )
        if (lead := standing.trace.lead) and lead.candidate.chained and not candidate.chained:
            return "Two other memories share a name, and answer better together."
        return None

    def _not_found(self) -> str:
        depth = max(self.standing.policy.candidates, self.standing.policy.k)
        if self.ranks is None:
            return f"Neither search had it among its first {depth}."
        ranks = _ranks(self.ranks.dense, self.ranks.keyword, "not found at all")
        return f"Neither search had it among its first {depth}. It is {ranks}."

    def _weighed_down(self, candidate: Candidate, fused: str) -> str:
        by_relevance = self.standing.rank_by(lambda score: score.relevance)
        if by_relevance > self.standing.policy.k:
            support = f"{candidate.support or 0:.0%} support"
            return f"It was {fused} after fusion, but has only {support}: others answer the question better."
        match weak_factors(self.standing):
            case [("currency", _, _), *_]:
                cause = "a newer memory went before it"
            case [(name, value, best), *_]:
                cause = f"its {name} factor is {value:.2f}, against {best:.2f} in the evidence"
            case _:
                cause = "others were weighted higher"
        return f"It was {ordinal(by_relevance)} by relevance, but {cause}."

    def _filter(self, name: str) -> str:
        memory, filters = self.standing.memory, self.standing.trace.filters
        if name == "factualities" and memory.factuality is Factuality.GENERATED:
            return "It is a model's own words, which a recall leaves out unless it asks for them."
        if name == "tags":
            missing = ", ".join(quoted(tag) for tag in filters.tags if tag not in memory.tags)
            return f"The recall asked for a tag that it lacks: {missing}."
        if name == "max_age" and filters.max_age:
            days = f"{filters.max_age / timedelta(days=1):,.3g} d"
            return f"It was said{self._on(memory.occurred_at)}, and the recall allowed an age of {days}."
        if name == "where":
            failed = (each for each in filters.where if not each.holds(memory.metadata))
            return " ".join(_unmet(comparison, memory) for comparison in failed)
        if name in ("since", "until"):
            said, bound = (
                f"{t.astimezone(self.zone):%Y-%m-%d %H:%M}"
                for t in (memory.occurred_at, getattr(filters, name))
            )
            return f"It was said at {said}, and the recall asked for what was said {name} {bound}."
        if name == "key":
            return f"The recall asked only for the key {quoted(filters.key or '')}."
        own = LISTED_FILTERS[name]
        allowed = " or ".join(getattr(filters, name))
        return f"Its {own} is {getattr(memory, own)}, and the recall allowed only {allowed}."

    def _lifetime(self) -> str:
        memory, policy = self.standing.memory, self.standing.policy
        if memory.ttl:
            return "It had been given a lifetime of its own."
        if (cap := policy.cap(memory.sensitivity)) and cap < policy.lifetime(memory.tier):
            return f"Its time sensitivity is {memory.sensitivity}, which caps a lifetime."
        return f"It was in the {memory.tier} tier."

    def _stand_ins(self) -> Iterator[str]:
        """Sentences that name any evidence standing in for the lost memory: a card, successor or chunk."""
        memory, candidate = self.standing.memory, self.standing.candidate
        if candidate and candidate.fate is Fate.EVIDENCE:
            return
        current = [newer.id for newer in self.replacements if newer.status is not Status.SUPERSEDED]
        for item in self.standing.trace.evidence:
            lines = item.text.split("\n")
            items = item.memory.card.items if item.memory.card else ()
            if any(memory.id in quote.sources and quote.line in lines for quote in items):
                yield f"A card still quoted it, as evidence {item.number}."
            elif item.memory_id in current:
                yield f"That was evidence {item.number}."
            elif _are_parts_of_one_text(memory, item.memory):
                yield f"Part {item.memory.source.chunk} of the same text was evidence {item.number}."

    def _on(self, moment: datetime | None) -> str:
        return f" on {written_date(moment.astimezone(self.zone))}" if moment else ""


LISTED_FILTERS = {
    "kinds": "kind",
    "tiers": "tier",
    "factualities": "factuality",
}  # With the field each reads.


def weak_factors(standing: Standing) -> list[tuple[str, float, float]]:
    """The factors in which the memory trails the evidence, as (name, own, best), widest gap first."""
    own = standing.candidate and standing.candidate.score
    kept = [asdict(c.score) for c in standing.trace.candidates if c.score and c.fate is Fate.EVIDENCE]
    if not own or not kept:
        return []
    factors = ((name, value, max(other[name] for other in kept)) for name, value in asdict(own).items())
    trailing = (factor for factor in factors if factor[0] != "relevance" and factor[1] < factor[2])
    return sorted(trailing, key=lambda factor: factor[1] / factor[2])


def _unmet(comparison: Comparison, memory: MemoryRecord) -> str:
    found = comparison.found_in(memory.metadata)
    has = (
        f"it has no {comparison.field}"
        if found is None
        else f"its {comparison.field} is {shorten(as_json(found), _QUOTED_LENGTH)}"
    )
    return f"The recall asked for {comparison}, and {has}."


def _ranks(dense: Hit | None, keyword: Hit | None, missing: str) -> str:
    meaning, words = (ordinal(hit.rank) if hit else missing for hit in (dense, keyword))
    return f"{meaning} by meaning and {words} by keyword"


def _are_parts_of_one_text(one: MemoryRecord, other: MemoryRecord) -> bool:
    origins = {(m.stored_at, m.source.chunks, m.source.uri, m.key) for m in (one, other)}
    return one.source.chunk is not None and len(origins) == 1
