"""Replies that need no chat model: the evidence in its own words, with citations."""

from collections.abc import Iterable, Iterator, Sequence

from memory.answering.outcomes import Outcomes, plain
from memory.answering.phrases import PHRASES
from memory.answering.query_rewrite import speaks_to
from memory.core.days import day_said
from memory.core.policy import Policy
from memory.core.reading import Act
from memory.core.record import Kind, MemoryRecord, SourceType
from memory.core.text import language_of, shorten, written_date
from memory.core.trace import Evidence, Fate, Quote, Trace, Verdict, Wants
from memory.core.turn import CheckedSentence, Grounding, Intent, Turn
from memory.retrieval.listing import KIND_OF_SECTION

MOST_QUESTIONS = 15
_CLOSEST = 3
_MOST_QUOTED = 2
_RUNNER_UP = 0.9  # Of the best score.
_LISTED_LENGTH = 200

Line = str | CheckedSentence  # The agent's own words, or a quote.


class QuotedReply:
    def __init__(self, turn: Turn, trace: Trace, outcomes: Outcomes, policy: Policy) -> None:
        self._turn = turn
        self._trace = trace
        self._question = turn.reading.question
        self._outcomes = outcomes
        self._policy = policy
        self._language = turn.reading.language or language_of(turn.message)
        self._phrases = PHRASES[self._language]
        lines = list(self._lines())
        self.text = "\n".join(line if isinstance(line, str) else line.text for line in lines)
        self.sentences = tuple(line for line in lines if isinstance(line, CheckedSentence))

    def _lines(self) -> Iterator[Line]:
        if self._turn.intent is Intent.SMALL_TALK:
            yield self._phrases.small_talk
            return
        report = self._outcomes.lines(self._language)
        yield from report
        # "Can you change my email to…?" is not answered with the address that it replaces.
        outdated = {memory.id for memory in self._outcomes.outdated}
        lead = self._trace.evidence[:1] if self._trace.verdict is Verdict.ANSWER else ()
        if self._question and not any(item.memory_id in outdated for item in lead):
            yield from ("",) if report else ()
            yield from self._response()

    def _response(self) -> Iterable[Line]:
        turn, trace, phrases = self._turn, self._trace, self._phrases
        if trace.verdict is Verdict.ASK_USER:
            if not turn.reading.having(Act.ASKS):
                return [phrases.nothing_else]
            missing = phrases.nothing_close.format(question=plain(shorten(self._question, 120)))
            return [phrases.nothing_to_list if turn.intent is Intent.OVERVIEW else missing]
        if trace.verdict is Verdict.SEARCH_MORE:
            # Shown, but not as claims: a guess is no reason to keep a memory longer.
            closest = self._supported(self._policy.unsure_support) or trace.evidence[:1]
            return [phrases.unsure, *(line.text for line in self._bullets(closest[:_CLOSEST]))]
        if turn.intent is Intent.LOOKUP:
            return self._answer()
        if trace.evidence[0].candidate.support is not None:  # Searched for, not listed.
            stated = [item for item in trace.evidence if item.score > 0]
            return [phrases.advice, *self._bullets(stated)] if stated else [phrases.nothing_else]
        return self._listing()

    def _supported(self, least: float) -> list[Evidence]:
        return [item for item in self._trace.evidence if (item.candidate.support or 0) >= least]

    def _answer(self) -> Iterator[Line]:
        good = list(self._trace.answers)
        if self._trace.query != self._question:  # A follow-up's query also matches what came before it.
            good = [item for item in good if speaks_to(item, self._question) or item.candidate.rivals] or good
        best, *others = good
        if self._trace.wants in (Wants.ALL, Wants.COUNT) and best.candidate.alongside:
            group = [item for item in good if item.candidate.alongside]
            yield self._phrases.several.format(count=len(group))
            yield from self._bullets(sorted(group, key=lambda item: item.memory.recency))
            yield from ("", self._phrases.cut_short) if self._trace.cut_short else ()
            return
        yield from self._statements(best)
        if self._trace.wants in (Wants.FIRST, Wants.LAST):
            return
        rivals = [item for item in others if item.memory_id in best.candidate.rivals]
        # What was taken back in the next breath was never so.
        earlier = [item for item in rivals if item.memory.text not in (best.memory.context or "")]
        beside = [item for item in others if item.memory_id in best.candidate.alongside]
        close = [item for item in others[: _MOST_QUOTED - 1] if item.score >= _RUNNER_UP * best.score]
        for item in beside or ([] if rivals else close):
            yield ""
            yield from self._statements(item)
        if earlier:
            yield from ("", self._phrases.earlier)
            for item in earlier[:_MOST_QUOTED]:
                yield from self._statements(item)

    def _listing(self) -> Iterator[Line]:
        evidence = self._trace.evidence
        by_kind: dict[Kind, list[Line]] = {}
        for item in evidence:
            for quote in item.quotes:
                by_kind.setdefault(_kind_of(quote, item.memory), []).append(self._bullet(item, quote))
        yield self._phrases.listing
        for kind, bullets in by_kind.items():
            yield from ("", self._phrases.kinds[kind], *bullets)
        if any(candidate.fate is not Fate.EVIDENCE for candidate in self._trace.candidates):
            yield from ("", self._phrases.there_is_more)

    def _statements(self, item: Evidence) -> Iterator[CheckedSentence]:
        for quote in item.quotes[:_MOST_QUOTED]:
            yield _claim(f"{self._attribution(item, quote)}: {self._words(item, quote)}", item)

    def _words(self, item: Evidence, quote: Quote) -> str:
        """A fragment comes with the words before it, unless those are evidence in their own right."""
        context = item.memory.context
        if context is None or any(other.memory.text in context for other in self._trace.evidence):
            return f"“{quote.text}”"
        return self._phrases.after.format(text=quote.text, context=shorten(context, _LISTED_LENGTH))

    def _bullets(self, items: Sequence[Evidence]) -> Iterator[CheckedSentence]:
        return (self._bullet(item, item.quotes[0]) for item in items)

    def _bullet(self, item: Evidence, quote: Quote) -> CheckedSentence:
        origin = ", ".join(
            filter(None, (quote.speaker, written_date(day_said(quote.occurred_at), self._language)))
        )
        return _claim(f"• {shorten(quote.text, _LISTED_LENGTH)} ({origin})", item)

    def _attribution(self, item: Evidence, quote: Quote) -> str:
        source, phrases = item.memory.source, self._phrases
        date = written_date(day_said(quote.occurred_at), self._language)
        if quote.speaker:
            return phrases.someone_said.format(speaker=quote.speaker, date=date)
        if source.type is SourceType.CHAT:
            return (phrases.you_said if item.memory.conversation else phrases.on_record).format(date=date)
        name = " › ".join(filter(None, (source.title or source.uri, source.section)))
        return (
            phrases.from_source.format(source=name, date=date)
            if name
            else phrases.on_record.format(date=date)
        )


def questions_asked(turn: Turn, asked: Sequence[Turn], outcomes: Outcomes) -> str:
    """From the chat log, so nothing in it is cited."""
    language = language_of(turn.message)
    phrases = PHRASES[language]
    dated = ((old.reading.question or old.message, day_said(old.at)) for old in asked[-MOST_QUESTIONS:])
    lines = [
        f"• {plain(shorten(text, _LISTED_LENGTH))} ({written_date(day, language)})" for text, day in dated
    ]
    more = [phrases.cut_short] if len(asked) > MOST_QUESTIONS else []
    return "\n".join(
        (*outcomes.lines(language), phrases.you_asked if asked else phrases.asked_nothing, *lines, *more)
    )


def _kind_of(quote: Quote, memory: MemoryRecord) -> Kind:
    """A decision is listed as one, even when only a card has it."""
    items = memory.card.items if memory.card else ()
    return next((KIND_OF_SECTION[item.section] for item in items if item.quote == quote.text), memory.kind)


def _claim(text: str, item: Evidence) -> CheckedSentence:
    return CheckedSentence(f"{plain(text)} [{item.number}]", Grounding.SUPPORTED, (item.number,))
