"""What the words of a text say about how to keep it: its kind, its worth and how fast it goes stale."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from memory.core.language import cues
from memory.core.language.dates import event_time, names_a_time
from memory.core.language.entities import entities
from memory.core.language.patterns import normalise, words_of
from memory.core.language.questions import STANDING_INSTRUCTION, asks_to_remember
from memory.core.language.small_talk import gist
from memory.core.language.speech import Act, act_of
from memory.core.language.staleness import WEATHER, sensitivity_of
from memory.core.language.tense import RECURRING
from memory.core.record import Kind, Sensitivity
from memory.core.text import sentences

__all__ = ["Signals", "assess", "entities", "is_constraint", "is_first_person"]

_PRECEDENCE = (Kind.DECISION, Kind.PREFERENCE, Kind.FACT, Kind.PLAN, Kind.NOTE)
_LONGEST_SCRAP = 12  # Words.
_LONGEST_REMARK = 3  # Sentences. In anything longer, one "I like" does not make it all a preference.


@dataclass(frozen=True, slots=True)
class Signals:
    kind: Kind
    importance: float
    quality: float
    sensitivity: Sensitivity
    event_at: datetime | None
    lasting: bool  # Worth the long tier.
    done: bool  # For a plan.
    has_fact: bool  # Holds something that could be checked.


_NOTHING = Signals(Kind.NOTE, 0.2, 0.1, Sensitivity.LOW, None, lasting=False, done=False, has_fact=False)


@dataclass(frozen=True, slots=True)
class _Sentence:
    """What more than one judgement needs to know."""

    gist: str
    event_at: datetime | None
    specific: bool  # Has a number, a date or a name.
    personal: bool
    asserts: bool
    hedged: bool
    to_remember: bool
    sensitivity: Sensitivity


def assess(text: str, said_at: datetime) -> Signals:
    """Judge each sentence, then the text by the ones that say something."""
    judged = [_assess_sentence(sentence, said_at) for sentence in sentences(text)]
    telling = [signals for signals in judged if signals is not _NOTHING]
    if not telling:
        return _NOTHING
    kind = _overall_kind([signals.kind for signals in telling])
    leading = [signals for signals in telling if signals.kind is kind]
    return Signals(
        kind=kind,
        importance=max(signals.importance for signals in telling),
        quality=round(sum(signals.quality for signals in leading) / len(leading), 2),
        sensitivity=_overall_sensitivity([signals.sensitivity for signals in telling]),
        event_at=max((signals.event_at for signals in telling if signals.event_at), default=None),
        lasting=any(signals.lasting for signals in telling),
        done=all(signals.done for signals in leading),
        has_fact=any(signals.has_fact for signals in telling),
    )


def is_constraint(sentence: str) -> bool:
    return cues.CONSTRAINT.found_in(gist(normalise(sentence)))


def is_first_person(sentence: str) -> bool:
    return cues.FIRST_PERSON.found_in(normalise(sentence))


def _overall_kind(kinds: list[Kind]) -> Kind:
    counts: Counter[Kind] = Counter(kind for kind in kinds if kind is not Kind.NOTE)
    if len(kinds) > _LONGEST_REMARK and counts:
        return max(_PRECEDENCE, key=lambda kind: counts[kind])
    return min(kinds, key=_PRECEDENCE.index)


def _overall_sensitivity(levels: list[Sensitivity]) -> Sensitivity:
    if 2 * levels.count(Sensitivity.HIGH) >= len(levels):
        return Sensitivity.HIGH
    return Sensitivity.MEDIUM if 2 * levels.count(Sensitivity.LOW) <= len(levels) else Sensitivity.LOW


def _assess_sentence(text: str, said_at: datetime) -> Signals:
    core = gist(normalise(text))
    act = act_of(text)
    if act in (Act.QUESTION, Act.SMALL_TALK):
        return _NOTHING
    if (
        len(words_of(core)) <= _LONGEST_SCRAP
        and cues.BOILERPLATE.found_in(core)
        and not core.startswith(("i ", "my "))
    ):
        return _NOTHING
    dated = names_a_time(core)
    sentence = _Sentence(
        gist=core,
        event_at=event_time(text, said_at) if dated else None,
        specific=any(character.isdigit() for character in core) or bool(entities(text)),
        personal=cues.FIRST_PERSON.found_in(core),
        asserts=cues.ASSERTION.found_in(core),
        hedged=cues.HEDGE.found_in(core),
        to_remember=asks_to_remember(core),
        sensitivity=sensitivity_of(core),
    )
    kind = Kind.NOTE if act is Act.REQUEST else _kind(sentence)
    fleeting = sentence.sensitivity is Sensitivity.HIGH or cues.ROUTINE.found_in(core)
    return Signals(
        kind=kind,
        importance=_importance(sentence, kind, fleeting=fleeting),
        quality=_quality(sentence, kind),
        sensitivity=sentence.sensitivity,
        event_at=sentence.event_at,
        lasting=sentence.to_remember or (kind not in (Kind.PLAN, Kind.NOTE) and not fleeting),
        done=kind is Kind.PLAN and _is_finished(core),
        has_fact=sentence.specific or (kind is not Kind.NOTE and (sentence.asserts or dated)),
    )


def _kind(sentence: _Sentence) -> Kind:
    core = sentence.gist
    must_keep = sentence.to_remember or cues.HEALTH.found_in(core)
    if sentence.hedged and not must_keep:
        return Kind.NOTE
    if cues.DECISION.found_in(core):
        return Kind.DECISION
    if _is_preference(sentence):
        return Kind.PREFERENCE
    if not must_keep and _is_passing(sentence):
        return Kind.NOTE
    if _is_plan(sentence):
        return Kind.PLAN
    # In doubt it is a fact: forgetting what someone said costs more than keeping a remark.
    return Kind.FACT if must_keep or not _is_fragment(sentence) else Kind.NOTE


def _is_preference(sentence: _Sentence) -> bool:
    core = sentence.gist
    if STANDING_INSTRUCTION.found_in(core) and not sentence.to_remember:
        return True
    is_own = not cues.SOMEONE_ELSE.found_in(core) and sentence.sensitivity is not Sensitivity.HIGH
    return is_own and cues.PREFERENCE.found_in(core) and not cues.NOT_A_TASTE.found_in(core)


def _is_passing(sentence: _Sentence) -> bool:
    if sentence.specific or sentence.event_at or RECURRING.found_in(sentence.gist):
        return False
    if cues.PASSING.found_in(sentence.gist):
        return not cues.LIFE.found_in(sentence.gist)  # "So happy, I got the job" is news.
    return sentence.sensitivity is Sensitivity.HIGH and WEATHER.found_in(sentence.gist)


def _is_plan(sentence: _Sentence) -> bool:
    core = sentence.gist
    if _is_finished(core):
        return True
    if cues.INTENTION.found_in(core):
        return not RECURRING.found_in(core)
    if sentence.event_at is None:
        return False
    is_news = cues.ABOUT_SOMETHING.found_in(core) or sentence.sensitivity is Sensitivity.HIGH
    return cues.APPOINTMENT.found_in(core) or not (is_news or cues.ONGOING.found_in(core))


def _is_finished(core: str) -> bool:
    return cues.FINISHED.found_in(core) and not (
        cues.MILESTONE.found_in(core) or cues.INTENTION.found_in(core)
    )


def _is_fragment(sentence: _Sentence) -> bool:
    if sentence.specific or sentence.personal:
        return False
    return cues.VAGUE.found_in(sentence.gist) or (len(words_of(sentence.gist)) < 2 and not sentence.asserts)


def _importance(sentence: _Sentence, kind: Kind, *, fleeting: bool) -> float:
    core = sentence.gist
    if sentence.to_remember:
        return 0.9
    if kind is Kind.NOTE:
        return 0.25
    if cues.HEALTH.found_in(core):
        return 0.85
    if (
        kind in (Kind.DECISION, Kind.PREFERENCE)
        or cues.CONSTRAINT.found_in(core)
        or cues.ERROR.found_in(core)
    ):
        return 0.75
    if fleeting:
        return 0.35
    return 0.65 if kind is Kind.FACT and (sentence.personal or cues.LIFE.found_in(core)) else 0.5


def _quality(sentence: _Sentence, kind: Kind) -> float:
    # Korean packs into two words what English says in three.
    is_whole = len(words_of(sentence.gist)) >= (3 if sentence.gist.isascii() else 2)
    score = 0.45 if kind is Kind.NOTE else 0.7
    score += 0.1 * sentence.specific + 0.1 * (sentence.asserts or kind not in (Kind.FACT, Kind.NOTE))
    score -= 0.2 * sentence.hedged + 0.2 * cues.VAGUE.found_in(sentence.gist) + 0.2 * (not is_whole)
    return round(max(score, 0.1), 2)
