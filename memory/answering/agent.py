"""One chat turn, in order: read, save, write, find evidence, answer, check citations, renew."""

import sys
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from memory.answering.changed_facts import link_updates
from memory.answering.citations import citations_in
from memory.answering.learner import Learner
from memory.answering.lookup import look_up, overview_for
from memory.answering.query_rewrite import Focus, Rewriter
from memory.answering.reply import Replier
from memory.answering.self_consistency import with_other_answers
from memory.core.clock import Clock
from memory.core.errors import InvalidInputError
from memory.core.intake import MAX_QUERY_LENGTH, MAX_TEXT_LENGTH, admitted, admitted_query, masks_by_policy
from memory.core.language.patterns import normalise
from memory.core.masking import MASK
from memory.core.message import Message
from memory.core.plan import Job
from memory.core.reading import NOT_KEPT
from memory.core.record import new_id
from memory.core.scope import Scope, checked_name
from memory.core.text import clean
from memory.core.trace import Gate, Origin, Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.models.registry import Models
from memory.models.usage import metered
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.understanding.markers import DO_NOT_KEEP
from memory.understanding.overview import overview_of
from memory.writing.writer import renew

OnText = Callable[[str], object]

_RECENT_TURNS = 4
_NEEDS_NO_EVIDENCE = {
    Intent.STATEMENT: Gate(Verdict.ANSWER, "A statement needs no evidence."),
    Intent.SMALL_TALK: Gate(Verdict.ANSWER, "Small talk needs no evidence."),
}


class Agent:
    def __init__(
        self, store: Store, models: Models, retriever: Retriever, learner: Learner, clock: Clock
    ) -> None:
        self._store = store
        self._models = models
        self._retriever = retriever
        self._learner = learner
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
        with self._store.read() as tx:
            recent = tx.turns(scope).latest(turn.conversation, _RECENT_TURNS)
        with metered() as usage:
            # Read before it is saved, since it may ask not to be.
            turn = self._learner.read(turn, _as_messages(recent), recent[-1] if recent else None)
            with self._store.write() as tx:
                tx.turns(scope).add(turn)
            turn = self._run(turn, self._steps(turn, recent, focus or Focus()), on_text)
        return self._finished(replace(turn, usage=tuple(usage)))

    def _run(self, turn: Turn, steps: Generator[Turn, None, None], on_text: OnText | None) -> Turn:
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
        return turn

    def rate(self, turn_id: str, scope: Scope, *, helpful: bool | None) -> None:
        """Record a thumb. The first thumbs-up is a reference to each memory that the turn cited."""
        now = self._clock.now()
        with self._store.write() as tx:
            turn = tx.turns(scope).get(turn_id)
            if helpful and not turn.rewarded:
                renew(tx, turn.worth_renewing(c.memory_id for c in turn.citations), scope, now)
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
            message = admitted_query(typed, what="message")
            return replace(turn, message=message, masked=message.count(MASK) > typed.count(MASK))
        except InvalidInputError as error:
            if isinstance(typed, str) and len(typed) > MAX_QUERY_LENGTH:  # Too long to answer, not to keep.
                kept = admitted(typed[:MAX_TEXT_LENGTH], what="message")
                kept = NOT_KEPT if DO_NOT_KEEP.found_in(normalise(kept)) else kept
                with self._store.write() as tx:
                    tx.turns(scope).add(replace(turn, message=kept, problem=str(error)))
            raise

    def _steps(self, turn: Turn, recent: Sequence[Turn], focus: Focus) -> Generator[Turn, None, None]:
        """The turn as it stands after each step, and after each piece of the reply."""
        # Before the answer, so that a failing model loses nothing, and "I moved. Where do I live?" works.
        for learned in self._learner.act_on(turn, recent[-1] if recent else None):
            turn = learned
            yield turn

        trace = self._evidence(turn, recent, focus)
        if turn.intent is not Intent.SMALL_TALK or self._models.chat:
            known = [item.memory_id for item in trace.evidence] + [
                n for w in turn.written for n in w.memory_ids
            ]
            trace = self._retriever.with_background(trace, known=known)
        degraded = (*filter(None, [turn.reading.problem]), *trace.degraded)
        trace = self._retriever.log(replace(trace, origin=turn.origin, degraded=degraded))
        turn = replace(turn, trace=trace, verdict=trace.verdict, retrieval_ms=trace.total_ms)
        yield turn

        for answered in self._replier.reply(turn, trace, recent, focus):
            turn = replace(answered, citations=citations_in(answered.sentences, trace.evidence))
            yield turn

        # Only an answer makes a claim to compare: there are many ways to be unsure.
        answered_by_model = turn.model and turn.intent is Intent.LOOKUP and turn.verdict is Verdict.ANSWER
        if answered_by_model and self._models.chat and (more := self._store.policy().answer_samples - 1):
            yield with_other_answers(turn, self._models.chat, more)

    def _evidence(self, turn: Turn, recent: Sequence[Turn], focus: Focus) -> Trace:
        if not (question := turn.reading.question):
            gate = _NEEDS_NO_EVIDENCE[turn.intent]
            return Trace(id=new_id(), scope=turn.scope, at=turn.at, query=turn.message, gate=gate)
        if overview := overview_of(question, turn.at):
            return overview_for(question, overview, self._store, self._retriever, turn.scope, turn.at)
        told = " ".join(sentence.text for sentence in turn.reading.told if not sentence.act.asks)
        rewriter = Rewriter(question, told, recent, focus, self._models.chat)
        return look_up(rewriter, self._retriever, self._store.policy(), turn.scope)

    def _save(self, turn: Turn) -> None:
        with self._store.write() as tx:
            tx.turns(turn.scope).save(turn)

    def _finished(self, turn: Turn) -> Turn:
        # Being listed in an overview says nothing of a memory's use.
        cited = turn.citations if turn.intent is Intent.LOOKUP else ()
        used = turn.worth_renewing(citation.memory_id for citation in cited if citation.supported)
        turn, now = replace(turn, reply=clean(turn.reply)), self._clock.now()
        with self._store.write() as tx:
            renew(tx, used, turn.scope, now, turn.origin)
            if update := _update_found(turn):
                link_updates(*update, tx, turn.scope, now, Job.RENEW)  # As part of citing, it blocks no undo.
            tx.turns(turn.scope).save(turn)
        return turn


def _as_messages(turns: Sequence[Turn]) -> list[Message]:
    said = ((Message("user", turn.message), Message("assistant", turn.reply)) for turn in turns)
    return [message for exchange in said for message in exchange if message.content]


def _update_found(turn: Turn) -> tuple[str, list[str]] | None:
    """The memory that led the answer and those that it may replace, so that Review offers that too."""
    if turn.trace is None or turn.verdict is not Verdict.ANSWER:
        return None
    # Replacing a longer text would lose whatever else it says.
    single = [item for item in turn.trace.evidence if not (item.memory.card or item.memory.key_spans)]
    if not single or single[0].number != 1:
        return None
    lead, *others = single
    earlier = [item.memory_id for item in others if item.memory_id in lead.candidate.rivals]
    return (lead.memory_id, earlier) if earlier else None
