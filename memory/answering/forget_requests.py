"""Carries out "forget that" and "forget my address". When it is unclear which memory is meant, it asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memory.core.clock import Clock
from memory.core.language.terms import terms
from memory.core.reading import ReadBy, ReadSentence
from memory.core.record import Status
from memory.core.scope import Scope
from memory.core.trace import Evidence, Origin
from memory.core.turn import Forgetting, Turn
from memory.retrieval.request import Request
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.understanding.acts import forget_target, is_bare_request, points_back
from memory.writing.apply import Applier
from memory.writing.edits import plan_forget

_MOST_CHOICES = 5
_MOST_FOUND = 20
_LONGEST_PICK = 4  # Words.
_ORDINALS = ("1|first|첫", "2|second|두 ?번째", "3|third|세 ?번째", "4|fourth|네 ?번째", "5|fifth|다섯")
_ALL = re.compile(r"(?i)\W*(?:forget )?(?:them )?(?:all|both|둘 다|전부|모두)(?: of them)?\W*")
_YES = re.compile(r"(?i)\W*(?:yes|yeah|yep|응|네|그래|맞아)(?:,? please)?\W*")


@dataclass(frozen=True, slots=True)
class Forgetter:
    store: Store
    retriever: Retriever
    applier: Applier
    clock: Clock

    def forget(self, request: ReadSentence, just_said: Sequence[str], turn: Turn) -> Forgetting:
        """`just_said` are the memories that "that" would mean."""
        target = "" if is_bare_request(request.text) else forget_target(request.text)
        if target is not None and points_back(target):
            return self.trash(just_said, turn.scope, turn.origin)
        meant, close = self._search(target or request.text, turn.scope)
        # A model's word is enough to ask, and not to remove.
        if meant and request.by is not ReadBy.MODEL:
            return self.trash(meant, turn.scope, turn.origin)
        return Forgetting(choices=tuple(close[:_MOST_CHOICES]))

    def trash(self, ids: Sequence[str], scope: Scope, origin: Origin | None) -> Forgetting:
        now = self.clock.now()
        with self.store.read() as tx:
            memories = tx.memories(scope, now)
            live = [memory.id for memory in memories.by_id(ids).values() if memory.status is Status.LIVE]
            plan = plan_forget(tx, scope, now, memory_ids=live)
        receipt = self.applier.apply(plan, scope, origin)
        return Forgetting(memory_ids=tuple(live), receipt_id=receipt.id) if receipt.id else Forgetting()

    def picked(self, message: str, asked: Turn | None) -> list[str]:
        """The memories that a message picks, if the turn before it asked which to forget."""
        choices = asked.forgettings[-1].choices if asked and asked.forgettings else ()
        if not (asked and choices) or len(message.split()) > _LONGEST_PICK or "?" in message:
            return []
        if _ALL.fullmatch(message) or (len(choices) == 1 and _YES.fullmatch(message)):
            return list(choices)
        for id_, ordinal in zip(choices, _ORDINALS, strict=False):
            if re.fullmatch(
                rf"(?i)(?:forget )?(?:the |number )?(?:{ordinal})(?: one| ?번째?(?: 거)?)?\W*", message
            ):
                return [id_]
        with self.store.read() as tx:
            offered = tx.memories(asked.scope, self.clock.now()).by_id(choices)
        words = set(terms(message)) - {"one"}
        named = [id_ for id_, memory in offered.items() if words and words <= set(terms(memory.text))]
        return named if len(named) == 1 and message.casefold().rstrip(".").endswith((" one", " 거")) else []

    def _search(self, target: str, scope: Scope) -> tuple[list[str], list[str]]:
        """The memory that is meant and its other values, if one stands out; and all that are close."""
        policy = self.store.policy()
        found = self.retriever.recall(Request(query=target, k=_MOST_FOUND), scope).evidence
        # A card goes with its sources, and holds much else.
        found = tuple(item for item in found if item.memory.card is None)
        found = tuple(item for item in found if item.memory.scope.owner == scope.owner)  # Not what is shared.
        sure = [item for item in found if _has_every_word(item) or _support(item) >= policy.answer_support]
        close = sure + [
            item for item in found if item not in sure and _support(item) >= policy.unsure_support
        ]
        first = sure[0].candidate if sure else None
        # With its other values, or the old address would become the answer.
        one_thing = [first.memory_id, *first.rivals] if first else []
        stands_out = all(item.memory_id in one_thing for item in sure)
        return one_thing if stands_out else [], [item.memory_id for item in close or found[:1]]


def _support(item: Evidence) -> float:
    return item.candidate.support or 0.0


def _has_every_word(item: Evidence) -> bool:
    return item.candidate.signals is not None and item.candidate.signals.coverage > 0.99
