"""What the words of a text say about how to keep it: its kind, its worth and its lifetime."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.core.language.dates import RECURRING, SCHEDULED, event_time, names_a_time
from memory.core.language.patterns import normalise, words_of
from memory.core.language.staleness import sensitivity_of
from memory.core.reading import Act
from memory.core.record import Kind, Sensitivity, Tier
from memory.core.text import sentences
from memory.understanding import cues
from memory.understanding.acts import act_of, is_specific
from memory.understanding.questions import STANDING_INSTRUCTION, asks_to_remember
from memory.understanding.small_talk import gist

_PRECEDENCE = (Kind.DECISION, Kind.PREFERENCE, Kind.FACT, Kind.PLAN, Kind.NOTE)
_LONGEST_REMARK = 3  # Sentences. In anything longer, one "I like" does not make it all a preference.


@dataclass(frozen=True, slots=True, kw_only=True)
class Signals:
    kind: Kind = Kind.FACT
    tier: Tier = Tier.LONG
    importance: float = 0.2
    quality: float = 0.1
    sensitivity: Sensitivity = Sensitivity.LOW
    event_at: datetime | None = None
    has_fact: bool = False  # Holds something that could be checked.


def assess(text: str, said_at: datetime) -> Signals:
    """Judge each sentence, then the text by the ones that say something."""
    telling = [signals for part in sentences(text) if (signals := _assess_sentence(part, said_at))]
    if not telling:
        return Signals(kind=Kind.NOTE, tier=Tier.SHORT)
    kind = overall_kind([signals.kind for signals in telling])
    leading = [signals for signals in telling if signals.kind is kind]
    return Signals(
        kind=kind,
        tier=max((signals.tier for signals in telling), key=lambda tier: tier.rank),
        importance=max(signals.importance for signals in telling),
        quality=round(sum(signals.quality for signals in leading) / len(leading), 2),
        # It caps the life of the whole text, so every sentence has to call for it.
        sensitivity=min((signals.sensitivity for signals in telling), key=list(Sensitivity).index),
        event_at=max((signals.event_at for signals in telling if signals.event_at), default=None),
        has_fact=any(signals.has_fact for signals in telling),
    )


def overall_kind(kinds: Sequence[Kind]) -> Kind:
    counts: Counter[Kind] = Counter(kind for kind in kinds if kind is not Kind.NOTE)
    if len(kinds) > _LONGEST_REMARK and counts:
        return max(_PRECEDENCE, key=lambda kind: counts[kind])
    return min(kinds, key=_PRECEDENCE.index)


def _assess_sentence(text: str, said_at: datetime) -> Signals | None:
    if act_of(text)[0] in (Act.ASKS, Act.SMALL_TALK):
        return None
    core = gist(normalise(text))
    dated, specific, asserts = names_a_time(core), is_specific(text), cues.ASSERTION.found_in(core)
    event_at = event_time(text, said_at) if dated else None
    kind = _kind(core, specific=specific, ahead=event_at is not None)
    # Loving the rain is not a forecast.
    sensitivity = sensitivity_of(core, may_be_news=kind not in (Kind.DECISION, Kind.PREFERENCE))
    to_remember = asks_to_remember(core)
    is_whole = len(words_of(core)) >= (3 if core.isascii() else 2)  # Korean needs a word less.
    hedges = cues.HEDGE.found_in(core)
    doubts = hedges + cues.VAGUE.found_in(core) + (not is_whole)
    strengths = specific + (not hedges and (asserts or kind not in (Kind.FACT, Kind.NOTE)))
    return Signals(
        kind=kind,
        tier=Tier.LONG if to_remember else _tier(core, kind, sensitivity, ahead=event_at is not None),
        importance=0.9 if to_remember else _importance(core, kind, sensitivity),
        quality=round(max((0.45 if kind is Kind.NOTE else 0.7) + 0.1 * strengths - 0.2 * doubts, 0.1), 2),
        sensitivity=sensitivity,
        event_at=event_at,
        has_fact=specific or (kind is not Kind.NOTE and (asserts or dated)),
    )


def _kind(core: str, *, specific: bool, ahead: bool) -> Kind:
    if cues.DECISION.found_in(core) and not cues.HEDGE.found_in(core):
        return Kind.DECISION
    if not specific and cues.PASSING.found_in(core):
        return Kind.NOTE
    is_own_taste = cues.PREFERENCE.found_in(core) and not cues.SOMEONE_ELSE.found_in(core)
    if is_own_taste or (STANDING_INSTRUCTION.found_in(core) and not asks_to_remember(core)):
        return Kind.PREFERENCE
    intends = (
        cues.INTENTION.found_in(core) or cues.TO_DO.found_in(core) or (ahead and SCHEDULED.found_in(core))
    )
    return Kind.PLAN if intends and not RECURRING.found_in(core) else Kind.FACT


def _tier(core: str, kind: Kind, sensitivity: Sensitivity, *, ahead: bool) -> Tier:
    """Long, unless something shows that it will pass."""
    if kind is Kind.PLAN and (ahead or cues.TO_DO.found_in(core)):
        return Tier.WORK
    return Tier.SHORT if kind is Kind.NOTE or sensitivity is Sensitivity.HIGH else Tier.LONG


def _importance(core: str, kind: Kind, sensitivity: Sensitivity) -> float:
    if kind is Kind.NOTE:
        return 0.25
    is_costly = cues.CONSTRAINT.found_in(core) or cues.ERROR.found_in(core)
    if is_costly or kind in (Kind.DECISION, Kind.PREFERENCE):
        return 0.75
    if sensitivity is Sensitivity.HIGH:
        return 0.35
    # Korean seldom says "I", so any statement in it may be the speaker's own.
    return 0.65 if kind is Kind.FACT and (cues.FIRST_PERSON.found_in(core) or not core.isascii()) else 0.5
