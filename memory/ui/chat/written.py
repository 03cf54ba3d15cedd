"""The Written tab: how each sentence was read, what was stored, and a click to have it read another way."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from memory.core.draft import Outcome, Written
from memory.core.reading import NOT_KEPT, Act, ReadBy, ReadSentence
from memory.core.record import MemoryRecord, Status
from memory.core.turn import Turn
from memory.services.values import OVERRULINGS
from memory.ui import markup, notices, palette
from memory.ui.markup import div, span, tag
from memory.ui.session import Notice, View

_ACTS = {
    Act.TELLS: "a fact",
    Act.ASKS: "a question",
    Act.TELLS_IN_QUESTION: "a fact in a question",
    Act.CORRECTS: "a correction",
    Act.FORGET: "a request to forget",
    Act.DO_NOT_KEEP: "a request not to keep",
    Act.SUPPOSES: "a supposition",
    Act.QUOTES: "another's words",
    Act.SMALL_TALK: "small talk",
}
_READERS = {ReadBy.RULES: "the rules", ReadBy.MODEL: "the chat model", ReadBy.PERSON: "you"}
_OUTCOMES = {Outcome.STORED: palette.GOOD, Outcome.DUPLICATE: palette.ACCENT, Outcome.REFUSED: palette.BAD}
_MASKED = "Part of this message looked like a secret. It was replaced by [secret] before anything was stored."
_UNREAD = "No reading was recorded for this turn."


def show(view: View, turn: Turn) -> None:
    memories = view.services.memories.by_id((w.memory_id for w in turn.written if w.memory_id), view.scope)
    sentences = turn.reading.sentences
    placed = {sentence.memory_id for sentence in sentences if sentence.memory_id}
    html = div(
        "stack",
        markup.caution(turn.reading.problem) if turn.reading.problem else None,
        markup.callout(_MASKED, palette.UNSURE) if turn.masked else None,
        [_sentence(turn, place, memories) for place in range(len(sentences))] or div("muted", _UNREAD),
        (_unplaced(written, memories) for written in turn.written if written.memory_id not in placed),
    )
    markup.linked(html, key=f"written-{turn.id}", on_cite=lambda number: _overrule(view, turn, number))


def _sentence(turn: Turn, place: int, memories: Mapping[str, MemoryRecord]) -> Markup:
    sentence = turn.reading.sentences[place]
    written = next((w for w in turn.written if w.memory_id and w.memory_id == sentence.memory_id), None)
    return div(
        "evidence stack sentence",
        div("typed", sentence.text),
        div(
            "row wraps",
            markup.badge(_ACTS[sentence.act], palette.ACCENT if sentence.act.stance else palette.EXPIRED),
            span("muted", f" by {_READERS[sentence.by]}. {sentence.why}"),
        ),
        (div("meta typed", note) for note in _helps(sentence)),
        _outcome(written, memories.get(written.memory_id or "")) if written else None,
        _other_readings(place, sentence) if turn.message != NOT_KEPT else None,
    )


def _helps(sentence: ReadSentence) -> Iterator[str]:
    if sentence.context:
        yield f"Kept with: “{sentence.context}”"
    yield from (f"Also found by: “{fact.wording}”" for fact in sentence.facts)


def _other_readings(place: int, sentence: ReadSentence) -> Markup:
    options = (
        tag("button", "chip", _ACTS[act], data_cites=str(place * len(OVERRULINGS) + number))
        for number, act in enumerate(OVERRULINGS)
        if act is not sentence.act
    )
    return div("row wraps", span("muted", "Change to"), options)


def _unplaced(written: Written, memories: Mapping[str, MemoryRecord]) -> Markup:
    """A refusal, or a memory of a turn that has no reading."""
    memory = memories.get(written.memory_id or "")
    return div("evidence stack", div("typed", memory.text) if memory else None, _outcome(written, memory))


def _outcome(written: Written, memory: MemoryRecord | None) -> Markup:
    since = f" It is {memory.status} now." if memory and memory.status is not Status.LIVE else ""
    # The store gate's own words name the kind, and "a fact" would seem to gainsay "a supposition".
    reason = f"In the {memory.tier} tier." if memory and written.outcome is Outcome.STORED else written.reason
    return div(
        "row wraps",
        markup.badge(written.outcome, _OUTCOMES[written.outcome]),
        span("muted", reason + since),
    )


def _overrule(view: View, turn: Turn, number: int) -> None:
    place, option = divmod(number, len(OVERRULINGS))
    act = OVERRULINGS[option]
    with notices.reporting(view):
        after = view.services.chat.overrule(turn.id, view.scope, sentence=place, act=act)
        if after.reading.sentences[place].memory_id:
            effect = "It is stored that way."
        elif act.stance:
            effect = f"It was not stored. {after.written[-1].reason}"
        else:
            effect = "This message no longer stores it."
        view.state.notices.append(Notice(f"Read the sentence as {_ACTS[act]}. {effect}"))
