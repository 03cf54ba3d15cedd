"""Taking a chat turn, and reading conversations back."""

from collections.abc import Callable, Sequence

from memory.answering.hook_inputs import Prompt
from memory.answering.query_rewrite import Focus
from memory.answering.transcripts import Learned
from memory.core.reading import Act
from memory.core.scope import Scope
from memory.core.trace import Origin, Trace
from memory.core.turn import Turn
from memory.core.waiting import ask_to_wait
from memory.services.base import Service
from memory.store.logs.turns import Conversation
from memory.store.memories.past_states import Hindsight, TurnPlace


class ChatService(Service):
    def ask(
        self,
        message: str,
        scope: Scope,
        *,
        conversation: str,
        goal: str | None = None,
        subtask: str | None = None,
        constraints: Sequence[str] = (),
        on_text: Callable[[str], object] | None = None,
        origin: Origin = Origin.CHAT,
    ) -> Turn:
        """Remember what the message states, and answer what it asks from evidence."""
        focus = Focus.admitted(goal, subtask, constraints)
        self._ask_to_wait()
        return self._workspace.agent.ask(
            message, scope, conversation=conversation, focus=focus, on_text=on_text, origin=origin
        )

    def learn(self, messages: Prompt, scope: Scope, *, conversation: str, origin: Origin) -> Learned:
        """Remember what the user's messages state, without replying. Those learned before are passed over."""
        self._ask_to_wait()
        return self._workspace.transcripts.learn(messages, scope, conversation=conversation, origin=origin)

    def overrule(self, turn_id: str, scope: Scope, *, sentence: int, act: Act) -> Turn:
        """Have one sentence of a turn read another way, and change the turn's memories to match."""
        return self._workspace.learner.overrule(turn_id, sentence, act, scope)

    def rate(self, turn_id: str, scope: Scope, *, helpful: bool | None) -> None:
        self._workspace.agent.rate(turn_id, scope, helpful=helpful)

    def conversations(self, scope: Scope) -> list[Conversation]:
        """The latest first."""
        with self._store.read() as tx:
            return tx.turns(scope).conversations()

    def latest_turns(self, conversation: str, scope: Scope, *, limit: int) -> list[Turn]:
        """In the order they were taken, and without their traces."""
        with self._store.read() as tx:
            return tx.turns(scope).latest(conversation, limit)

    def turn(self, turn_id: str, scope: Scope) -> Turn:
        """With its trace, if the log still has it."""
        with self._store.read() as tx:
            return tx.turns(scope).get(turn_id)

    def locate(self, turn_id: str, scope: Scope) -> TurnPlace:
        """Where a turn is, in any of the user's tasks."""
        now = self._moment()
        with self._store.read() as tx:
            return Hindsight(tx.connection, scope, now).place_of_turn(turn_id)

    def turn_of(self, trace: Trace, scope: Scope) -> Turn | None:
        """The turn that a stored trace was made for, if any."""
        now = self._moment()
        with self._store.read() as tx:
            return Hindsight(tx.connection, scope, now).turn_of(trace)

    def _ask_to_wait(self) -> None:
        """Before anything is saved, so that a busy server never refuses half a turn."""
        if self._workspace.models.chat:
            ask_to_wait()
