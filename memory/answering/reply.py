"""Writes the reply: by the chat model, or by quoting when there is none or it fails."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from memory.answering.citations import MARKER, check_sentences
from memory.answering.outcomes import Outcomes
from memory.answering.phrases import PHRASES
from memory.answering.prompt import build_prompt
from memory.answering.query_rewrite import Focus
from memory.answering.quoted_reply import MOST_QUESTIONS, QuotedReply, questions_asked
from memory.core.errors import InputTooLongError, ModelError
from memory.core.reading import NOT_KEPT, Act, Reading, ReadSentence
from memory.core.text import clean, language_of
from memory.core.trace import Evidence, Trace, Verdict, Wants
from memory.core.turn import CheckedSentence, Intent, Turn
from memory.models.interfaces import ChatModel, continued
from memory.models.registry import Models
from memory.store.database.store import Store


class Replier:
    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models

    def reply(self, turn: Turn, trace: Trace, recent: Sequence[Turn], focus: Focus) -> Iterator[Turn]:
        """The turn with its reply so far, piece by piece. The last one has its sentences checked."""
        with self._store.read() as tx:
            chat, outcomes = self._models.chat, Outcomes.of(turn, tx.memories(turn.scope, turn.at))
            asked = (
                tx.turns(turn.scope).questions(trace.period, MOST_QUESTIONS + 1)
                if trace.wants is Wants.ASKED
                else None
            )
        if asked is not None:
            yield replace(turn, reply=questions_asked(turn, asked, outcomes))
            return
        if chat and _needs_a_model(turn, trace):
            outdated = outcomes.outdated
            prompt_with = partial(build_prompt, turn, trace, outdated=outdated, focus=focus)
            started = time.perf_counter()
            # The earlier turns are what a short context can best do without.
            for prompt in dict.fromkeys((prompt_with(recent=recent), prompt_with(recent=()))):
                try:
                    prompted = replace(turn, prompt=prompt, model=chat.name)
                    yield from self._by_model(prompted, trace, chat, outcomes, started)
                    return
                except InputTooLongError as error:
                    cause = str(error)
                except ModelError as error:
                    cause = str(error)
                    break
            problem = f"The chat model did not answer. {cause}"
            turn = replace(turn, prompt=prompt, problem=problem, model_ms=_ms_since(started))
        quoted = QuotedReply(turn, trace, outcomes, self._store.policy())
        yield replace(turn, reply=quoted.text, sentences=quoted.sentences)

    def reply_to(self, trace: Trace) -> Turn:
        """What would be said if its query opened a conversation. The turn is not saved."""
        asked = Turn(
            id=trace.id,
            scope=trace.scope,
            conversation="",
            at=trace.at,
            message=trace.query,
            intent=Intent.LOOKUP,
            reading=Reading((ReadSentence(text=trace.query, act=Act.ASKS, why=""),)),
            verdict=trace.verdict,
            trace=trace,
        )
        return deque(self.reply(asked, trace, (), Focus()), maxlen=1).pop()

    def _by_model(
        self, turn: Turn, trace: Trace, chat: ChatModel, outcomes: Outcomes, started: float
    ) -> Iterator[Turn]:
        try:
            for piece in chat.stream(turn.prompt):
                turn = replace(turn, reply=continued(turn.reply, piece), model_ms=_ms_since(started))
                yield turn
        except InputTooLongError as error:
            if turn.reply:  # A second try would be heard as the rest of this one.
                raise ModelError(str(error)) from error
            raise
        # An acknowledgement claims nothing, unless it cites.
        if turn.intent in (Intent.LOOKUP, Intent.OVERVIEW) or MARKER.search(turn.reply):
            turn = replace(turn, sentences=self.checked(turn.reply, trace.evidence))
        # These are not left to the model, which might not say them.
        language = language_of(turn.message)
        cut_short = [PHRASES[language].cut_short] if trace.cut_short else []
        yield replace(turn, reply="\n\n".join((turn.reply, *outcomes.caveats(language), *cut_short)))

    def checked(self, reply: str, evidence: Sequence[Evidence]) -> tuple[CheckedSentence, ...]:
        try:
            model = self._models.entailer() if evidence and MARKER.search(reply) else None
        except ModelError:
            model = None  # Its status says why, and each sentence records that its words were checked.
        return check_sentences(clean(reply), evidence, self._similarity, model)

    def _similarity(self, a: str, b: str) -> float:
        try:
            first, second = self._models.embedder().embed([a, b])
        except ModelError:
            return 0.0  # The trace already says that the embedder is out.
        return float(first @ second)


def _needs_a_model(turn: Turn, trace: Trace) -> bool:
    """With nothing close a model could only invent, and it might claim to have forgotten what it has not."""
    if turn.forgettings or turn.message == NOT_KEPT:
        return False
    only_asks = turn.intent is Intent.LOOKUP and not turn.reading.having(Act.TELLS_IN_QUESTION)
    return not (only_asks and trace.verdict is Verdict.ASK_USER)


def _ms_since(started: float) -> float:
    return (time.perf_counter() - started) * 1000
