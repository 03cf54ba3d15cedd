"""One chat turn, in order: save, write, find evidence, answer, check citations, renew."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from memory.answering.citations import check_sentences, citations_in
from memory.answering.lookup import look_up, overview_for
from memory.answering.prompt import build_prompt
from memory.answering.quoting import QuotedReply
from memory.answering.rewrite import Focus, Rewriter
from memory.core.clock import Clock
from memory.core.draft import Draft
from memory.core.errors import ModelError
from memory.core.intake import admitted_query
from memory.core.language.overview import overview_of
from memory.core.language.speech import split_message
from memory.core.record import Kind, new_id
from memory.core.scope import Scope, checked_name
from memory.core.text import clean
from memory.core.trace import Filters, Gate, Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.models.interfaces import ChatModel
from memory.models.registry import Models
from memory.retrieval.retriever import Retriever
from memory.store.store import Store
from memory.writing.writer import Writer, renew

OnText = Callable[[str], object]

_RECENT_TURNS = 4
_STANDING_PREFERENCES = 8
_NEEDS_NO_EVIDENCE = {
    Intent.STATEMENT: Gate(Verdict.ANSWER, "A statement needs no evidence."),
    Intent.SMALL_TALK: Gate(Verdict.ANSWER, "Small talk needs no evidence."),
}


class Agent:
    def __init__(
        self, store: Store, models: Models, retriever: Retriever, writer: Writer, clock: Clock
    ) -> None:
        self._store = store
        self._models = models
        self._retriever = retriever
        self._writer = writer
        self._clock = clock

    def ask(
        self,
        message: str,
        scope: Scope,
        *,
        conversation: str,
        focus: Focus | None = None,
        on_text: OnText | None = None,
    ) -> Turn:
        message, now = admitted_query(message, what="message"), self._clock.now()
        conversation, focus = checked_name("conversation", conversation), focus or Focus()
        parts = split_message(message)
        overview = overview_of(parts.question, now) if parts.question else None
        if parts.question:
            intent = Intent.OVERVIEW if overview else Intent.LOOKUP
        else:
            intent = Intent.STATEMENT if parts.statements else Intent.SMALL_TALK

        turn = Turn(
            id=new_id(), scope=scope, conversation=conversation, at=now, message=message, intent=intent
        )
        with self._store.write() as tx:
            recent = tx.turns(scope).latest(conversation, _RECENT_TURNS)
            tx.turns(scope).add(turn)

        # Before the answer, so that a failing model loses nothing, and "I moved. Where do I live?" works.
        offered = (message,) if intent is Intent.SMALL_TALK else parts.statements
        drafts = (Draft(text=text, conversation=conversation) for text in offered)
        turn = replace(turn, written=tuple(self._writer.remember(draft, scope) for draft in drafts))

        started = time.perf_counter()
        if parts.question is None:
            trace = Trace(id=new_id(), scope=scope, at=now, query=message, gate=_NEEDS_NO_EVIDENCE[intent])
        elif overview:
            trace = overview_for(parts.question, overview, self._retriever, scope, now)
        else:
            trace = look_up(
                Rewriter(parts.question, recent, focus, self._models.chat), self._retriever, scope
            )
        turn = replace(
            turn, trace=self._retriever.log(trace), verdict=trace.verdict, retrieval_ms=trace.total_ms
        )

        turn = self._answered(turn, trace, recent, focus, on_text or (lambda _: None))
        if turn.prompt:
            turn = replace(turn, model_ms=(time.perf_counter() - started) * 1000 - trace.total_ms)
        return self._finished(replace(turn, citations=citations_in(turn.sentences, trace.evidence)))

    def rate(self, turn_id: str, scope: Scope, *, helpful: bool | None) -> None:
        """Record a thumb. The first thumbs-up is a reference to each memory that the turn cited."""
        now = self._clock.now()
        with self._store.write() as tx:
            turn = tx.turns(scope).get(turn_id)
            if helpful and not turn.rewarded:
                renew(
                    tx, (citation.memory_id for citation in turn.citations if citation.memory_id), scope, now
                )
            tx.turns(scope).save(replace(turn, helpful=helpful, rewarded=turn.rewarded or bool(helpful)))

    def _answered(
        self, turn: Turn, trace: Trace, recent: Sequence[Turn], focus: Focus, on_text: OnText
    ) -> Turn:
        chat = self._models.chat
        # With nothing close, a model could only invent.
        if chat and not (turn.intent is Intent.LOOKUP and trace.verdict is Verdict.ASK_USER):
            with self._store.read() as tx:
                preferences = tx.memories(turn.scope, turn.at).foremost(
                    Filters(kinds=(Kind.PREFERENCE,)), limit=_STANDING_PREFERENCES
                )
            preferences = [
                memory for memory in preferences if memory.source.speaker is None
            ]  # The user's own.
            turn = replace(
                turn, prompt=build_prompt(turn, trace, recent=recent, preferences=preferences, focus=focus)
            )
            try:
                return self._by_model(turn, trace, chat, on_text)
            except ModelError as error:
                turn = replace(turn, problem=f"The chat model did not answer. {error}")
        quoted = QuotedReply(turn, trace, self._store.policy())
        if not turn.problem:
            on_text(quoted.text)
        return replace(turn, reply=quoted.text, sentences=quoted.sentences)

    def _by_model(self, turn: Turn, trace: Trace, chat: ChatModel, on_text: OnText) -> Turn:
        pieces = []
        for piece in chat.stream(turn.prompt):
            pieces.append(piece)
            on_text(piece)
        reply = clean("".join(pieces))
        claims = turn.intent in (Intent.LOOKUP, Intent.OVERVIEW)
        sentences = check_sentences(reply, trace.evidence, self._similarity) if claims else ()
        return replace(turn, reply=reply, model=chat.name, sentences=sentences)

    def _similarity(self, a: str, b: str) -> float:
        try:
            first, second = self._models.embedder().embed([a, b])
        except ModelError:
            return 0.0  # The trace already says that the embedder is out.
        return float(first @ second)

    def _finished(self, turn: Turn) -> Turn:
        # Being listed in an overview says nothing of a memory's use.
        used = [
            c.memory_id
            for c in turn.citations
            if c.supported and c.memory_id and turn.intent is Intent.LOOKUP
        ]
        now = self._clock.now()
        with self._store.write() as tx:
            renew(tx, used, turn.scope, now)
            tx.turns(turn.scope).save(turn)
        return turn
