"""One chat turn, in order: save, write, find evidence, answer, check citations, renew."""

import sys
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from memory.answering.changed_facts import UpdateProposer
from memory.answering.citations import citations_in
from memory.answering.lookup import look_up, overview_for
from memory.answering.replying import Replier
from memory.answering.rewrite import Focus, Rewriter
from memory.answering.sampling import with_other_answers
from memory.core.clock import Clock
from memory.core.draft import Draft, Outcome
from memory.core.errors import InvalidInputError, ModelError
from memory.core.intake import MAX_QUERY_LENGTH, MAX_TEXT_LENGTH, admitted, admitted_query, masks_by_policy
from memory.core.language.overview import Overview, overview_of
from memory.core.language.speech import Parts, split_message
from memory.core.record import new_id
from memory.core.scope import Scope, checked_name
from memory.core.text import clean
from memory.core.trace import Gate, Origin, Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.models.registry import Models
from memory.retrieval.retriever import Retriever
from memory.store.store import Store
from memory.writing.writer import Writer, renew

OnText = Callable[[str], object]

_RECENT_TURNS = 4
_MOST_CHECKED = 3  # Statements in one message. Each may cost a call to the model before the reply starts.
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
        self._replier = Replier(store, models)

    @masks_by_policy
    def ask(
        self,
        message: str,
        scope: Scope,
        *,
        conversation: str,
        focus: Focus | None = None,
        on_text: OnText | None = None,
        origin: Origin = Origin.CHAT,
    ) -> Turn:
        """Whatever stops the turn, `on_text` included, is raised once the turn so far has been saved."""
        focus = focus and Focus.admitted(focus.goal, focus.subtask, focus.constraints)
        turn = self._unanswered(message, scope, checked_name("conversation", conversation), origin)
        parts = split_message(turn.message)
        overview = overview_of(parts.question, turn.at) if parts.question else None
        turn = replace(turn, intent=_intent(parts, overview))
        with self._store.write() as tx:
            recent = tx.turns(scope).latest(turn.conversation, _RECENT_TURNS)
            tx.turns(scope).add(turn)
        steps = self._steps(turn, parts, overview, recent, focus or Focus())
        finished = False
        try:
            for step in steps:
                said, turn = turn.reply, step
                # A fallback is no continuation of what a failed model had begun to say.
                if on_text and turn.reply != said and not turn.problem:
                    on_text(turn.reply.removeprefix(said))
            finished = True
        finally:
            steps.close()  # Hangs up on a model that is still talking.
            if not finished:
                cause = type(sys.exception()).__name__
                self._save(replace(turn, problem=f"The reply was interrupted by {cause}. Ask again."))
        return self._finished(turn)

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

    def _unanswered(self, typed: str, scope: Scope, conversation: str, origin: Origin) -> Turn:
        turn = Turn(
            id=new_id(),
            scope=scope,
            conversation=conversation,
            at=self._clock.now(),
            message="",
            intent=Intent.SMALL_TALK,
            origin=origin,
        )
        try:
            return replace(turn, message=admitted_query(typed, what="message"))
        except InvalidInputError as error:
            if isinstance(typed, str) and len(typed) > MAX_QUERY_LENGTH:  # Too long to answer, not to keep.
                kept = admitted(typed[:MAX_TEXT_LENGTH], what="message")
                with self._store.write() as tx:
                    tx.turns(scope).add(replace(turn, message=kept, problem=str(error)))
            raise

    def _steps(
        self, turn: Turn, parts: Parts, overview: Overview | None, recent: Sequence[Turn], focus: Focus
    ) -> Generator[Turn, None, None]:
        """The turn as it stands after each step, and after each piece of the reply."""
        # Before the answer, so that a failing model loses nothing, and "I moved. Where do I live?" works.
        for text in (turn.message,) if turn.intent is Intent.SMALL_TALK else parts.statements:
            written = self._writer.remember(
                Draft(text=text, conversation=turn.conversation), turn.scope, turn.origin
            )
            turn = replace(turn, written=(*turn.written, written))
            yield turn

        degraded = self._propose_updates(turn)
        trace = self._evidence(turn, parts, overview, recent, focus)
        trace = self._retriever.log(replace(trace, origin=turn.origin, degraded=(*degraded, *trace.degraded)))
        turn = replace(turn, trace=trace, verdict=trace.verdict, retrieval_ms=trace.total_ms)
        yield turn

        for answered in self._replier.reply(turn, trace, parts.question or "", recent, focus):
            turn = replace(answered, citations=citations_in(answered.sentences, trace.evidence))
            yield turn

        # Only an answer makes a claim to compare: there are many ways to be unsure.
        answered_by_model = turn.model and turn.intent is Intent.LOOKUP and turn.verdict is Verdict.ANSWER
        if answered_by_model and self._models.chat and (more := self._store.policy().answer_samples - 1):
            yield with_other_answers(turn, self._models.chat, more)

    def _propose_updates(self, turn: Turn) -> tuple[str, ...]:
        """Ask the chat model what the new memories may replace. Returns why it could not say, if so."""
        if (chat := self._models.chat) is None:
            return ()
        proposer = UpdateProposer(chat, self._retriever, turn.scope, turn.at)
        stored = [w.memory_id for w in turn.written if w.outcome is Outcome.STORED and w.memory_id]
        try:
            for memory_id in stored[:_MOST_CHECKED]:
                proposer.propose(memory_id)
        except ModelError as error:
            return (f"Changed facts were looked for by rule only. {error}",)
        return ()

    def _evidence(
        self, turn: Turn, parts: Parts, overview: Overview | None, recent: Sequence[Turn], focus: Focus
    ) -> Trace:
        if parts.question is None:
            gate = _NEEDS_NO_EVIDENCE[turn.intent]
            return Trace(id=new_id(), scope=turn.scope, at=turn.at, query=turn.message, gate=gate)
        if overview:
            return overview_for(parts.question, overview, self._retriever, turn.scope, turn.at)
        rewriter = Rewriter(parts.question, " ".join(parts.statements), recent, focus, self._models.chat)
        return look_up(rewriter, self._retriever, turn.scope)

    def _save(self, turn: Turn) -> None:
        with self._store.write() as tx:
            tx.turns(turn.scope).save(turn)

    def _finished(self, turn: Turn) -> Turn:
        # Being listed in an overview says nothing of a memory's use.
        cited = turn.citations if turn.intent is Intent.LOOKUP else ()
        used = [citation.memory_id for citation in cited if citation.supported and citation.memory_id]
        turn, now = replace(turn, reply=clean(turn.reply)), self._clock.now()
        with self._store.write() as tx:
            renew(tx, used, turn.scope, now, turn.origin)
            tx.turns(turn.scope).save(turn)
        return turn


def _intent(parts: Parts, overview: Overview | None) -> Intent:
    if parts.question:
        return Intent.OVERVIEW if overview else Intent.LOOKUP
    return Intent.STATEMENT if parts.statements else Intent.SMALL_TALK
