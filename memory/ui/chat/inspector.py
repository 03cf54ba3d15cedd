"""What the engine did for the selected turn."""

from functools import partial

import streamlit as st

from memory.core.record import Status
from memory.core.trace import Trace
from memory.core.turn import Checker, Grounding, Intent, Turn
from memory.services.memories import listing_filters
from memory.ui import glossary, markup, palette, words
from memory.ui.chat import agreement, evidence, usage, written
from memory.ui.markup import div, span
from memory.ui.retrieval import fates, ranking
from memory.ui.session import View

_GROUNDINGS = {
    Grounding.SUPPORTED: palette.GOOD,
    Grounding.UNSUPPORTED: palette.BAD,
    Grounding.UNCITED: palette.UNSURE,
}
_CHECKERS = {
    Checker.MODEL: "By model: the citation model judged whether the evidence implies the sentence.",
    Checker.WORDS: "By words: only names, numbers, negation and wording were compared, so two swapped people "
    "or amounts can pass. The citation model reads only English, and only once it has loaded (see Settings).",
}

_LATEST = 18
_EMPTY = (
    "Send a message, and this shows the memories behind the answer, how each was scored, "
    "whether they were enough to answer, and what was written."
)


def show(view: View) -> None:
    turn = _selected(view)
    if turn is None or turn.verdict is None:
        markup.show(div("empty", div("heading", "Why did it say that?"), _EMPTY))
        _latest_memories(view)
        return
    markup.show(div("", div("heading one-line", turn.message), div("muted", usage.summary(turn))))
    is_question = turn.intent in (Intent.LOOKUP, Intent.OVERVIEW)
    if turn.trace and is_question:
        _gate(turn.trace)

    panels = {
        "Evidence": partial(_evidence, turn, view.state.evidence),
        "Written": partial(written.show, view, turn),
        "Prompt": partial(_prompt, turn),
        "Details": partial(_details, turn),
    }
    if turn.other_answers:
        panels["Answers"] = partial(markup.show, agreement.answers(turn))
    # A citation that is clicked must find its evidence in front.
    tabs = st.tabs(
        list(panels),
        default="Evidence" if is_question else "Written",
        key=f"tabs-{turn.id}-{view.state.evidence}",
    )
    for tab, draw in zip(tabs, panels.values(), strict=True):
        with tab:
            draw()


def _selected(view: View) -> Turn | None:
    chat = view.services.chat
    latest = chat.latest_turns(view.state.conversation, view.scope, limit=2)
    finished = [turn.id for turn in latest if turn.verdict]
    turn_id = view.state.turn_id or (finished[-1] if finished else None)
    return chat.turn(turn_id, view.scope) if turn_id else None


def _latest_memories(view: View) -> None:
    latest = view.services.memories.find([Status.LIVE], listing_filters(), view.scope, limit=_LATEST)
    lines = (markup.memory_line(m, f"{words.duration(view.now - m.occurred_at)} ago") for m in latest)
    markup.show(div("listing stack", div("heading", "Latest memories") if latest else None, lines))


def _gate(trace: Trace) -> None:
    colour = palette.VERDICTS[trace.verdict]
    verdict = markup.tag("b", "", f"Gate: {fates.VERDICTS[trace.verdict]}. ", title=glossary.TERMS["Gate"])
    notes = markup.caution(*trace.degraded) if trace.degraded else None
    markup.show(div("stack", div("callout", verdict, trace.gate.reason, colour=colour), notes))


def _evidence(turn: Turn, focused: int | None) -> None:
    if turn.trace is None:
        gone = "This turn's trace is older than the log keeps."
        markup.show(div("muted", "A learned message is not searched for." if turn.mark else gone))
        return
    evidence.show(turn, turn.trace, focused)


def _prompt(turn: Turn) -> None:
    if not turn.prompt:
        reason = (
            "No prompt was sent. A chat model needs OPENAI_API_KEY or OPENAI_BASE_URL, and some evidence."
        )
        markup.show(div("muted", reason))
        return
    messages = (
        div("", div("muted", message.role), div("prompt typed", message.content)) for message in turn.prompt
    )
    markup.show(div("stack", messages))


def _details(turn: Turn) -> None:
    sections: list[str] = []
    if turn.trace and turn.trace.stage_ms:
        queries = (div("typed", query) for query in (turn.trace.query, *turn.trace.rewordings))
        sections.append(
            div("", div("heading", "Searched for"), queries, div("muted", evidence.funnel(turn.trace)))
        )
        sections.append(div("", div("heading", "Time in each stage"), ranking.stage_times(turn.trace)))
    if turn.model and turn.sentences:
        checked = (
            div(
                "row",
                markup.badge(sentence.grounding, _GROUNDINGS[sentence.grounding]),
                span("typed", sentence.text),
                span("muted", f"by {sentence.checker}") if sentence.checker else None,
            )
            for sentence in turn.sentences
        )
        ran = {sentence.checker for sentence in turn.sentences}
        notes = (div("muted", note) for checker, note in _CHECKERS.items() if checker in ran)
        sections.append(div("stack", div("heading", "Citation check"), checked, notes))
    if turn.usage:
        sections.append(usage.calls(turn))
    markup.show(div("stack", sections or div("muted", "Nothing was searched for.")))
