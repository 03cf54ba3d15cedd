"""The Judge tab: a chat model reads the latest answers against their evidence."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from memory.core.errors import UnusableReplyError
from memory.core.text import counted
from memory.core.turn import CheckedSentence, Ruling, Turn
from memory.services.values import can_be_judged
from memory.ui import links, markup, notices, palette, tables, words
from memory.ui.markup import div, span
from memory.ui.quality.period import Period
from memory.ui.session import Notice, View

_PAGE = 10
_LOOKED_BACK = 2000  # Turns.
_COLOURS = {Ruling.SUPPORTED: palette.GOOD, Ruling.UNSUPPORTED: palette.BAD, Ruling.MISQUOTED: palette.UNSURE}
_ABOUT = (
    "The chat model rules on each sentence of an answer, and must quote the sentence of evidence that "
    "supports it. A quote that is not in the evidence makes the ruling void."
)


def show(view: View, period: Period) -> None:
    chat = view.services.models.chat_name
    measured = view.services.metrics.by_turn(view.scope, period.start, period.end, latest=_LOOKED_BACK)
    worded = [turn for turn in reversed(measured) if turn.totals.answers and not turn.totals.quoted]
    if not worded:
        need = "Ask a question in Chat." if chat else "To use one, set OPENAI_API_KEY or OPENAI_BASE_URL."
        hint = f"{_ABOUT} No model worded an answer in this period, and a quote needs no judge. {need}"
        markup.show(div("empty", div("heading", "Nothing to judge"), hint))
        return

    bar, listing = (
        st.container(horizontal=True, wrap=False, vertical_alignment="center"),
        st.container(gap="xsmall"),
    )
    offset = tables.page_start(len(worded), key="judged", size=_PAGE)
    turns = [view.services.chat.turn(turn.id, turn.scope) for turn in worded[offset : offset + _PAGE]]
    waiting = [t for t in turns if can_be_judged(t) and not any(s.judgement for s in t.sentences)]
    with bar:
        hint = "One call to the model for each." if chat else "It needs OPENAI_API_KEY or OPENAI_BASE_URL."
        label = f"Judge {counted(len(waiting), 'answer')}" if waiting else "None to judge here"
        pressed = st.button(
            label, type="primary", disabled=not (chat and waiting), help=hint, icon=":material/gavel:"
        )
        markup.show(div("muted", _ABOUT))
    with listing:
        if pressed and chat:
            _judge(view, waiting)
            st.rerun()
        for turn in turns:
            with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="top"):
                head = div(
                    "row",
                    span("heading one-line", turn.message),
                    span("end muted", words.day_and_time(turn.at)),
                )
                markup.show(
                    div("judged stack", head, (_sentence(sentence, turn) for sentence in turn.sentences))
                )
                links.to_turn(turn.id)


def _judge(view: View, turns: Sequence[Turn]) -> None:
    """An unusable reply loses one answer. Any other failure would only repeat, so it ends the run."""
    progress, unusable = st.progress(0.0), []
    with notices.reporting(view):
        for number, turn in enumerate(turns):
            progress.progress(number / len(turns), f"Answer {number + 1} of {len(turns)}")
            try:
                view.services.metrics.judge(turn.id, turn.scope)
            except UnusableReplyError as error:
                unusable.append(str(error))
        text = f"Judged {len(turns) - len(unusable)} of {counted(len(turns), 'answer')}."
        view.state.notices.append(Notice(text, failed=bool(unusable), details=tuple(dict.fromkeys(unusable))))


def _sentence(sentence: CheckedSentence, turn: Turn) -> Markup:
    judgement, source = sentence.judgement, None
    if judgement is None:
        state = markup.badge("not judged", palette.EXPIRED)
    else:
        state = markup.badge(judgement.ruling, _COLOURS[judgement.ruling])
        memory = turn.trace.memories.get(judgement.memory_id or "") if turn.trace else None
        if judgement.quote:
            source = f"“{memory.text[slice(*judgement.quote)]}”" if memory else "Its source has left the log."
        elif judgement.ruling is Ruling.MISQUOTED:
            source = "The judge called it supported, but quoted no sentence of the evidence."
    return div("ruling", span("", state), div("", div("typed", sentence.text), div("muted typed", source)))
