"""Writes the reply: by the chat model, or by quoting when there is none or it fails."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from memory.answering.citations import MARKER, check_sentences
from memory.answering.prompt import build_prompt
from memory.answering.quoting import QuotedReply
from memory.answering.rewrite import Focus
from memory.core.errors import InputTooLongError, ModelError
from memory.core.record import Kind, MemoryRecord
from memory.core.text import clean
from memory.core.trace import Evidence, Filters, Trace, Verdict
from memory.core.turn import CheckedSentence, Intent, Turn
from memory.models.interfaces import ChatModel, continued
from memory.models.registry import Models
from memory.store.store import Store

_STANDING_PREFERENCES = 8


class Replier:
    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models

    def reply(
        self, turn: Turn, trace: Trace, question: str, recent: Sequence[Turn], focus: Focus
    ) -> Iterator[Turn]:
        """The turn with its reply so far, piece by piece. The last one has its sentences checked."""
        chat, outdated = self._models.chat, self._outdated_by(turn)
        # With nothing close, a model could only invent.
        if chat and not (turn.intent is Intent.LOOKUP and trace.verdict is Verdict.ASK_USER):
            prompt_with = partial(
                build_prompt, turn, trace, preferences=self.preferences(turn), outdated=outdated, focus=focus
            )
            started = time.perf_counter()
            # The earlier turns are what a short context can best do without.
            for prompt in dict.fromkeys((prompt_with(recent=recent), prompt_with(recent=()))):
                try:
                    asked = replace(turn, prompt=prompt, model=chat.name)
                    yield from self._by_model(asked, trace, chat, started)
                    return
                except InputTooLongError as error:
                    cause = str(error)
                except ModelError as error:
                    cause = str(error)
                    break
            problem = f"The chat model did not answer. {cause}"
            turn = replace(turn, prompt=prompt, problem=problem, model_ms=_ms_since(started))
        quoted = QuotedReply(turn, trace, question, outdated, self._store.policy())
        yield replace(turn, reply=quoted.text, sentences=quoted.sentences)

    def _by_model(self, turn: Turn, trace: Trace, chat: ChatModel, started: float) -> Iterator[Turn]:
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
            yield replace(turn, sentences=self.checked(turn.reply, trace.evidence))

    def checked(self, reply: str, evidence: Sequence[Evidence]) -> tuple[CheckedSentence, ...]:
        return check_sentences(clean(reply), evidence, self._similarity)

    def _outdated_by(self, turn: Turn) -> list[MemoryRecord]:
        """The memories that this turn's statements may replace."""
        ids = [memory_id for written in turn.written for memory_id in written.memory_ids]
        with self._store.read() as tx:
            memories = tx.memories(turn.scope, turn.at)
            return memories.in_conflict_with(memories.by_id(ids).values(), Filters()) if ids else []

    def preferences(self, turn: Turn) -> list[MemoryRecord]:
        """The user's own, leaving out any that a later one contradicts."""
        with self._store.read() as tx:
            memories = tx.memories(turn.scope, turn.at)
            found = memories.foremost(Filters(kinds=(Kind.PREFERENCE,)), limit=_STANDING_PREFERENCES)
            rivals = memories.in_conflict_with(found, Filters())
        return [
            memory
            for memory in found
            if memory.source.speaker is None
            and not any(rival.disagrees_with(memory) and rival.recency > memory.recency for rival in rivals)
        ]

    def _similarity(self, a: str, b: str) -> float:
        try:
            first, second = self._models.embedder().embed([a, b])
        except ModelError:
            return 0.0  # The trace already says that the embedder is out.
        return float(first @ second)


def _ms_since(started: float) -> float:
    return (time.perf_counter() - started) * 1000
