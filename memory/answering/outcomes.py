"""What a turn did to the memory, in the reply's words. Each line is worked out from what was written."""

from dataclasses import dataclass
from typing import Self

from memory.answering.citations import MARKER
from memory.answering.phrases import PHRASES
from memory.core.days import day_said
from memory.core.draft import Outcome
from memory.core.reading import NOT_KEPT
from memory.core.record import MemoryRecord, Stance
from memory.core.text import Language, shorten, written_date
from memory.core.trace import Filters
from memory.core.turn import Forgetting, Turn
from memory.store.memories.reads import Memories

_QUOTED_LENGTH = 200
_MOST_OUTDATED = 2


@dataclass(frozen=True, slots=True)
class Outcomes:
    turn: Turn
    named: dict[str, MemoryRecord]  # What it wrote, forgot or offered to forget.
    outdated: list[MemoryRecord]  # What its statements may replace, the latest first.

    @classmethod
    def of(cls, turn: Turn, memories: Memories) -> Self:
        written = memories.by_id(id_ for outcome in turn.written for id_ in outcome.memory_ids)
        others = memories.by_id(id_ for f in turn.forgettings for id_ in (*f.memory_ids, *f.choices))
        linked = memories.in_conflict_with(written.values(), Filters()) if written else []
        earlier = [
            old
            for old in linked
            if any(new.disagrees_with(old) and old.recency < new.recency for new in written.values())
        ]
        return cls(
            turn, written | others, sorted(earlier, key=lambda m: m.recency, reverse=True)[:_MOST_OUTDATED]
        )

    def lines(self, language: Language) -> list[str]:
        phrases = PHRASES[language]
        if self.turn.message == NOT_KEPT:
            return [phrases.withheld]
        forgotten = [
            line for forgetting in self.turn.forgettings for line in self._forgot(forgetting, language)
        ]
        replaced = [
            phrases.may_replace.format(
                text=_quoted(old), date=written_date(day_said(old.occurred_at), language)
            )
            for old in self.outdated
        ]
        return [*self._acknowledgement(language), *replaced, *self.caveats(language), *forgotten]

    def caveats(self, language: Language) -> list[str]:
        """What a person would not expect from "I'll remember that"."""
        phrases = PHRASES[language]
        stances = dict.fromkeys(self._stance(written.memory_id) for written in self.turn.written)
        labels = [phrases.labelled[stance] for stance in stances if stance is not Stance.STATED]
        return [*labels, phrases.masked] if self.turn.masked else labels

    def _acknowledgement(self, language: Language) -> list[str]:
        phrases = PHRASES[language]
        outcomes = {w.outcome for w in self.turn.written if self._stance(w.memory_id) is Stance.STATED}
        by_outcome = {
            Outcome.STORED: phrases.stored,
            Outcome.DUPLICATE: phrases.known_already,
            Outcome.REFUSED: phrases.not_stored,
        }
        return [phrase for outcome, phrase in by_outcome.items() if outcome in outcomes][:1]

    def _forgot(self, forgetting: Forgetting, language: Language) -> list[str]:
        phrases = PHRASES[language]
        gone, choices = (
            [self.named[id_] for id_ in ids if id_ in self.named]
            for ids in (forgetting.memory_ids, forgetting.choices)
        )
        if choices:
            return [phrases.forget_which, *(f"{n}. “{_quoted(m)}”" for n, m in enumerate(choices, start=1))]
        return [phrases.forgot.format(text=_quoted(memory)) for memory in gone] or [phrases.forgot_nothing]

    def _stance(self, memory_id: str | None) -> Stance:
        return self.named[memory_id].stance if memory_id in self.named else Stance.STATED


def plain(text: str) -> str:
    """A quoted document's own footnote numbers must not read as citations."""
    return MARKER.sub(r"(\1)", text)


def _quoted(memory: MemoryRecord) -> str:
    return plain(shorten(memory.text, _QUOTED_LENGTH))
