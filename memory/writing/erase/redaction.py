"""Takes an erased memory's words out of the chat log, and leaves the rest of each turn."""

from collections.abc import Iterable, Set
from dataclasses import replace

from memory.core.message import Message
from memory.core.reading import Reading, ReadSentence
from memory.core.text_matching import ERASED, Wording
from memory.core.trace import Origin
from memory.core.turn import Turn


def first_wordings(turns: Iterable[Turn], wording: Wording, memory_ids: Set[str]) -> list[str]:
    """The messages that first stated these memories, in words that were later edited and are now pruned."""
    return [t.message for t in turns if _stated(t, memory_ids) and not wording.is_quoted_in(t.message)]


def _stated(turn: Turn, memory_ids: Set[str]) -> bool:
    return any(id_ in memory_ids for written in turn.written for id_ in written.memory_ids)


class TurnRedactor:
    """Call it on the turns in order, since a reply that repeats the memory also appears in later prompts."""

    def __init__(self, wording: Wording, memory_ids: Set[str]) -> None:
        self._wording = wording
        self._with_retellings = wording
        self._ids = memory_ids

    def __call__(self, turn: Turn) -> Turn:
        wording = self._wording
        stated = _stated(turn, self._ids)
        cited = any(citation.memory_id in self._ids for citation in turn.citations)
        message = wording.redacted(turn.message)
        # The agent's stock phrases share words with anything, so only free text is searched word by word.
        scrub = wording.redacted if turn.model or message != turn.message else wording.without_quotes
        # A model may have put it in any words, or in another language.
        retold = bool(turn.model) and (stated or cited)
        others_tell = retold or any(scrub(other.text) != other.text for other in turn.other_answers)
        redacted = replace(
            turn,
            message=message,
            reading=self._reading(turn.reading),
            reply=ERASED if retold else scrub(turn.reply),
            problem=turn.problem and scrub(turn.problem),
            sentences=() if retold else tuple(replace(s, text=scrub(s.text)) for s in turn.sentences),
            prompt=self._prompt(turn, message),
            other_answers=() if others_tell else turn.other_answers,
        )
        if retold:
            self._with_retellings = self._with_retellings.and_quotes_of([turn.reply])
        return redacted

    def _reading(self, reading: Reading) -> Reading:
        def redacted(sentence: ReadSentence) -> ReadSentence:
            text, context = scrub(sentence.text), sentence.context and scrub(sentence.context)
            # A model may have put it in any words.
            is_clean = (text, context) == (
                sentence.text,
                sentence.context,
            ) and sentence.memory_id not in self._ids
            facts = (fact for fact in sentence.facts if is_clean and scrub(fact.wording) == fact.wording)
            return replace(sentence, text=text, context=context, facts=tuple(facts))

        scrub = self._wording.redacted
        return replace(reading, sentences=tuple(map(redacted, reading.sentences)))

    def _prompt(self, turn: Turn, message: str) -> tuple[Message, ...]:
        if not turn.prompt:
            return ()
        if turn.origin is Origin.HOOK:  # Another program's prompt may hold it in any message, in any words.
            return tuple(replace(m, content=self._with_retellings.redacted(m.content)) for m in turn.prompt)
        rules, *history, last = turn.prompt
        evidence = last.content.removesuffix(turn.message)
        asked = message if evidence != last.content else ""
        return (
            rules,
            *(replace(said, content=self._with_retellings.redacted(said.content)) for said in history),
            replace(last, content=self._wording.without_quotes(evidence) + asked),
        )
