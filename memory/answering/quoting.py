"""Replies that need no chat model: the evidence in its own words, with citations."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from memory.answering.citations import MARKER
from memory.answering.phrases import PHRASES
from memory.core.draft import Outcome
from memory.core.policy import Policy
from memory.core.record import SourceType
from memory.core.text import language_of, shorten, written_date
from memory.core.trace import Evidence, Quote, Trace, Verdict
from memory.core.turn import CheckedSentence, Grounding, Intent, Turn

_CLOSEST = 3
_MOST_QUOTED = 2
_RUNNER_UP = 0.9  # Of the best score.
_LISTED_LENGTH = 200

Line = str | CheckedSentence  # The agent's own words, or a quote.


class QuotedReply:
    def __init__(self, turn: Turn, trace: Trace, policy: Policy) -> None:
        self._turn = turn
        self._trace = trace
        self._policy = policy
        self._language = language_of(turn.message)
        self._phrases = PHRASES[self._language]
        lines = list(self._lines())
        self.text = "\n".join(line if isinstance(line, str) else line.text for line in lines)
        self.sentences = tuple(line for line in lines if isinstance(line, CheckedSentence))

    def _lines(self) -> Iterable[Line]:
        turn, trace, phrases = self._turn, self._trace, self._phrases
        if turn.intent is Intent.SMALL_TALK:
            return [phrases.small_talk]
        if turn.intent is Intent.STATEMENT:
            return [self._acknowledgement()]
        if trace.verdict is Verdict.ASK_USER:
            missing = phrases.nothing_close.format(question=_plain(shorten(turn.message, 120)))
            return [phrases.nothing_to_list if turn.intent is Intent.OVERVIEW else missing]
        if trace.verdict is Verdict.SEARCH_MORE:
            # Shown, but not as claims: a guess is no reason to keep a memory longer.
            return [phrases.unsure, *(line.text for line in self._bullets(trace.evidence[:_CLOSEST]))]
        if turn.intent is Intent.LOOKUP:
            return self._answer()
        if trace.evidence[0].candidate.support is not None:  # Searched for, not listed.
            return [phrases.advice, *self._bullets(trace.evidence)]
        return self._listing()

    def _acknowledgement(self) -> str:
        outcomes = {written.outcome for written in self._turn.written}
        if Outcome.STORED in outcomes:
            return self._phrases.stored
        return self._phrases.known_already if Outcome.DUPLICATE in outcomes else self._phrases.not_stored

    def _answer(self) -> Iterator[Line]:
        evidence = self._trace.evidence
        good = [item for item in evidence if (item.candidate.support or 0) >= self._policy.answer_support]
        best = good[0]
        yield from self._statements(best)
        if outdated := [item for item in evidence if item.memory.disagrees_with(best.memory)]:
            yield from ("", self._phrases.earlier)
            for item in outdated:
                yield from self._statements(item)
            return
        for item in good[1:_MOST_QUOTED]:
            if item.score >= _RUNNER_UP * best.score:
                yield ""
                yield from self._statements(item)

    def _listing(self) -> Iterator[Line]:
        yield self._phrases.listing
        for kind, items in groupby(self._trace.evidence, key=lambda item: item.memory.kind):
            yield from ("", self._phrases.kinds[kind], *self._bullets(list(items)))

    def _statements(self, item: Evidence) -> Iterator[CheckedSentence]:
        for quote in item.quotes[:_MOST_QUOTED]:
            yield _claim(f"{self._attribution(item, quote)}: “{quote.text}”", item)

    def _bullets(self, items: Sequence[Evidence]) -> Iterator[CheckedSentence]:
        for item in items:
            quote = item.quotes[0]
            origin = ", ".join(filter(None, (quote.speaker, written_date(quote.occurred_at, self._language))))
            yield _claim(f"• {shorten(quote.text, _LISTED_LENGTH)} ({origin})", item)

    def _attribution(self, item: Evidence, quote: Quote) -> str:
        source, phrases = item.memory.source, self._phrases
        date = written_date(quote.occurred_at, self._language)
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


def _claim(text: str, item: Evidence) -> CheckedSentence:
    return CheckedSentence(f"{_plain(text)} [{item.number}]", Grounding.SUPPORTED, (item.number,))


def _plain(text: str) -> str:
    """A quoted document's own footnote numbers must not read as citations."""
    return MARKER.sub(r"(\1)", text)
