"""Takes in what a person says: reads a message, then stores, links and forgets as the reading has it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memory.answering.changed_facts import UpdateProposer
from memory.answering.forget_requests import Forgetter
from memory.core.clock import Clock
from memory.core.draft import Draft, Outcome, Written
from memory.core.errors import InvalidInputError
from memory.core.message import Message
from memory.core.reading import NOT_KEPT, Act, ReadBy, Reading, ReadSentence
from memory.core.record import Tier
from memory.core.scope import Scope
from memory.core.turn import Intent, Turn
from memory.models.registry import Models
from memory.retrieval.retriever import Retriever
from memory.store.database.store import Store
from memory.understanding.chat_model import ModelReader
from memory.understanding.overview import overview_of
from memory.understanding.reader import MESSAGES_BEFORE, Reader
from memory.understanding.rules import RuleReader
from memory.understanding.signals import assess
from memory.understanding.statements import draft_of, keepable, statements
from memory.writing.apply import Applier
from memory.writing.writer import Writer

OVERRULINGS = (Act.TELLS, Act.SUPPOSES, Act.QUOTES, Act.SMALL_TALK)

_WITHHELD = Written(outcome=Outcome.REFUSED, reason="It asked not to be kept, so it is in no memory or log.")


class Learner:
    def __init__(
        self,
        store: Store,
        models: Models,
        retriever: Retriever,
        writer: Writer,
        applier: Applier,
        clock: Clock,
    ) -> None:
        self._store = store
        self._models = models
        self._writer = writer
        self._applier = applier
        self._forgetter = Forgetter(store, retriever, applier, clock)
        self.proposer = UpdateProposer(store, models, retriever, clock)

    def read(self, turn: Turn, before: Sequence[Message], previous: Turn | None) -> Turn:
        """The turn with its reading and intent, and with only as much of its message as may be stored."""
        if self._forgetter.picked(turn.message, previous):
            reading = Reading(
                (ReadSentence(text=turn.message, act=Act.FORGET, why="It says which to forget."),)
            )
        else:
            reading = self._reader().read(turn.message, before[-MESSAGES_BEFORE:], turn.at)
        message, reading = keepable(turn.message, reading)
        if reading.question:
            intent = Intent.OVERVIEW if overview_of(reading.question, turn.at) else Intent.LOOKUP
        else:
            is_small_talk = len(reading.having(Act.SMALL_TALK)) == len(reading.sentences)
            intent = Intent.SMALL_TALK if is_small_talk else Intent.STATEMENT
        return replace(turn, message=message, reading=reading, intent=intent)

    def act_on(self, turn: Turn, previous: Turn | None) -> Iterator[Turn]:
        """The turn as it stands after each write."""
        if turn.message == NOT_KEPT:
            yield replace(turn, written=(_WITHHELD,), masked=False)
            return
        if turn.intent is Intent.SMALL_TALK:  # So that the gate's log shows it, with Store anyway.
            draft = Draft(text=turn.message, conversation=turn.conversation)
            yield replace(turn, written=(self._writer.remember(draft, turn.scope, turn.origin),))
            return
        just_said = _last_spoken_of(previous)
        requests = [n for n, sentence in enumerate(turn.reading.sentences) if sentence.act is Act.FORGET]
        # In the order they were said: "Forget my address. I live in Porto" must not forget Porto.
        for places in sorted([*statements(turn.reading), *([place] for place in requests)]):
            sentence = turn.reading.sentences[places[0]]
            if sentence.act is not Act.FORGET:
                turn = self._store_statement(
                    turn, places, just_said[-1:] if sentence.act is Act.CORRECTS else ()
                )
                just_said = turn.written[-1].memory_ids
            elif picked := self._forgetter.picked(turn.message, previous):
                turn = replace(turn, forgettings=(self._forgetter.trash(picked, turn.scope, turn.origin),))
            else:
                forgetting = self._forgetter.forget(sentence, just_said, turn)
                turn = replace(turn, forgettings=(*turn.forgettings, forgetting))
            yield turn
        if problem := self.proposer.propose_for(turn.written, turn.scope):
            problems = " ".join(filter(None, (turn.reading.problem, problem)))
            yield replace(turn, reading=replace(turn.reading, problem=problems))

    def overrule(self, turn_id: str, place: int, act: Act, scope: Scope) -> Turn:
        """Read one sentence another way, and bring the turn's memories into line with that."""
        with self._store.read() as tx:
            turn = tx.turns(scope).get(turn_id)
        old = turn.reading
        if act not in OVERRULINGS:
            raise InvalidInputError(
                f"A sentence cannot be changed to {act}. Use one of: {', '.join(OVERRULINGS)}."
            )
        if not 0 <= place < len(old.sentences) or turn.message == NOT_KEPT:
            raise InvalidInputError("That turn has no such sentence, or did not keep its words.")
        sentences, sentence = list(old.sentences), old.sentences[place]
        tier = Tier.LONG if act is Act.TELLS else assess(sentence.text, turn.at).tier
        sentences[place] = replace(
            sentence, act=act, by=ReadBy.PERSON, why="You said so.", tier=tier, memory_id=None
        )
        turn = replace(turn, reading=replace(old, sentences=tuple(sentences)))

        before, after = _drafts(old, turn.conversation), _drafts(turn.reading, turn.conversation)
        outdated = {old.sentences[places[0]].memory_id for places in before.keys() - after.keys()}
        outdated |= {
            old.sentences[places[0]].memory_id
            for places in after
            if before.get(places, after[places]) != after[places]
        }
        # What was known before this turn is not its to take back.
        own = [w for w in turn.written if w.outcome is Outcome.STORED and w.memory_id in outdated]
        self._forgetter.trash([id_ for written in own for id_ in written.memory_ids], scope, None)
        turn = replace(
            turn, written=tuple(w for w in turn.written if w.memory_id and w.memory_id not in outdated)
        )
        for places in (places for places in after if before.get(places) != after[places]):
            turn = self._store_statement(turn, places, ())
        with self._store.write() as tx:
            tx.turns(scope).save(turn)
        return turn

    def _reader(self) -> Reader:
        chat = self._models.chat
        return ModelReader(chat) if chat and self._store.policy().model_reading else RuleReader()

    def _store_statement(self, turn: Turn, places: Sequence[int], corrected: Sequence[str]) -> Turn:
        sentences = turn.reading.sentences
        draft = draft_of([sentences[place] for place in places], turn.conversation)
        written = self._writer.remember(
            replace(draft, corrects=next(iter(corrected), None)), turn.scope, turn.origin
        )
        placed = (
            replace(s, memory_id=written.memory_id) if n in places else s for n, s in enumerate(sentences)
        )
        reading = replace(turn.reading, sentences=tuple(placed))
        return replace(turn, written=(*turn.written, written), reading=reading)


def _last_spoken_of(turn: Turn | None) -> Sequence[str]:
    """What the turn stored, or else what its answer led with."""
    if turn is None:
        return ()
    stored = [id_ for written in turn.written for id_ in written.memory_ids]
    cited = [c.memory_id for c in turn.citations[:1] if c.memory_id and turn.intent is Intent.LOOKUP]
    return stored or cited


def _drafts(reading: Reading, conversation: str) -> dict[tuple[int, ...], Draft]:
    return {
        tuple(places): draft_of([reading.sentences[place] for place in places], conversation)
        for places in statements(reading)
    }
