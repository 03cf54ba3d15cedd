"""Learns from another agent's conversation: its user's messages are read as in chat, and get no reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory.answering.hook_inputs import Prompt, conversation_in
from memory.answering.learner import Learner
from memory.core.clock import Clock
from memory.core.draft import Written
from memory.core.intake import masks_by_policy
from memory.core.message import Message
from memory.core.reading import NOT_KEPT
from memory.core.record import new_id
from memory.core.scope import Scope, checked_name
from memory.core.text import fingerprint
from memory.core.trace import Origin, Verdict
from memory.core.turn import Intent, Turn
from memory.models.usage import metered
from memory.store.database.store import Store
from memory.understanding.reader import MESSAGES_BEFORE

_MARK_LENGTH = 6  # Enough to line up two copies of a conversation, and too little to recover any words from.


@dataclass(frozen=True, slots=True)
class Learned:
    turns: tuple[Turn, ...]  # One for each of the user's messages that was new.
    known: int  # How many of their messages had been learned before.

    @property
    def written(self) -> tuple[Written, ...]:
        return tuple(written for turn in self.turns for written in turn.written)

    @property
    def read(self) -> int:
        return len(self.turns)

    @property
    def forgotten(self) -> tuple[str, ...]:
        """The memories that went to the trash because the user asked."""
        return tuple(id_ for turn in self.turns for asked in turn.forgettings for id_ in asked.memory_ids)

    @property
    def problems(self) -> tuple[str, ...]:
        """Why a model could not help, so that the rules alone read a message."""
        return tuple(dict.fromkeys(turn.reading.problem for turn in self.turns if turn.reading.problem))


class TranscriptLearner:
    def __init__(self, store: Store, learner: Learner, clock: Clock) -> None:
        self._store = store
        self._learner = learner
        self._clock = clock

    @masks_by_policy
    def learn(self, messages: Prompt, scope: Scope, *, conversation: str, origin: Origin) -> Learned:
        conversation = checked_name("conversation", conversation)
        said = conversation_in(messages)
        marks = [_mark(message, conversation) for message in said if message.role == "user"]
        with self._store.read() as tx:
            log = tx.turns(scope).latest(conversation, None)
        # One string is one new message, even if the same was said last time.
        known = [] if isinstance(messages, str) else _already_in(log, marks)
        previous, before = known[-1] if known else next(reversed(log), None), list[Message]()
        if not known:
            before = [Message("user", turn.message) for turn in log[-MESSAGES_BEFORE:]]
        turns: list[Turn] = []
        for message in said:
            if message.role == "user":
                number = len(turns)
                turn = known[number] if number < len(known) else None
                turns.append(turn or self._learn_one(message, before, previous, scope, conversation, origin))
                previous = turns[-1]
                before.append(Message("user", previous.message))
            elif not (previous and previous.message == NOT_KEPT):  # A reply may repeat what was withheld.
                before.append(message)
        return Learned(tuple(turns[len(known) :]), len(known))

    def _learn_one(
        self,
        message: Message,
        before: Sequence[Message],
        previous: Turn | None,
        scope: Scope,
        conversation: str,
        origin: Origin,
    ) -> Turn:
        turn = Turn(
            id=new_id(),
            scope=scope,
            conversation=conversation,
            at=self._clock.now(),
            message=message.content,
            intent=Intent.STATEMENT,
            origin=origin,
        )
        with metered() as usage:
            turn = self._learner.read(turn, before, previous)
            *_, turn = turn, *self._learner.act_on(turn, previous)
        # Logged last, so that a call that fails halfway can be repeated. No question in it was looked up.
        mark = _mark(message, conversation)
        turn = replace(turn, intent=Intent.STATEMENT, verdict=Verdict.ANSWER, mark=mark, usage=tuple(usage))
        with self._store.write() as tx:
            tx.turns(scope).add(turn)
        return turn


def _mark(message: Message, conversation: str) -> str:
    return fingerprint(conversation, message.content)[:_MARK_LENGTH]


def _already_in(log: Sequence[Turn], marks: Sequence[str]) -> list[Turn]:
    """The turns of the longest opening of these messages that the log has in the same order.

    So a conversation may be sent whole, or as a window of its latest messages, or with its end edited.
    """
    learned = [turn for turn in log if turn.mark]
    best: list[Turn] = []
    for start in (place for place, turn in enumerate(learned) if marks and turn.mark == marks[0]):
        run: list[Turn] = []
        for turn in learned[start:]:  # It passes over the turns of a branch that was edited away.
            if len(run) < len(marks) and turn.mark == marks[len(run)]:
                run.append(turn)
        # A lone message that is not the latest is being said again, and is news again.
        if len(run) > len(best) and (len(marks) > 1 or run[-1] is learned[-1]):
            best = run
        if len(best) == len(marks):
            break
    return best
