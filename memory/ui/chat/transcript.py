"""The conversation: messages, replies with their citations, and what was remembered."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memory.core.reading import NOT_KEPT
from memory.core.record import new_id
from memory.core.text import shorten
from memory.core.turn import Intent, Turn
from memory.services.values import Conversation, demo_at
from memory.ui import links, markup, notices, palette, words
from memory.ui.chat import agreement, composer, forgotten, remembered, reply_text
from memory.ui.markup import div, span
from memory.ui.retrieval.fates import ORIGINS
from memory.ui.session import View

_NEW = "New conversation"
_WELCOME = (
    "Tell me something about yourself or your work, in English or Korean, and then ask for it back. "
    "Or import a conversation or a document from the sidebar."
)


def show(view: View, linked: str | None) -> DeltaGenerator:
    """Scrolls to the `linked` turn. Returns the place where an answer that is under way goes."""
    state = view.state
    turns = view.services.chat.latest_turns(state.conversation, view.scope, limit=state.turns_shown + 1)
    _picker(view, view.services.chat.conversations(view.scope))
    if state.answering and turns and not (turns[-1].verdict or turns[-1].problem):
        turns.pop()  # It is the one under way.

    # The style sheet reverses the outer container, which makes a browser hold its end in view.
    with st.container(key="transcript", height=500), st.container(key="turns", gap="xsmall"):
        if len(turns) > state.turns_shown:
            turns.pop(0)
            st.button("Show earlier messages", type="tertiary", on_click=_show_more, args=(view,))
        elif demo_at(view.place) or not (turns or state.answering):
            _welcome(view)
        for turn in turns:
            selected = turn.id == (state.turn_id or turns[-1].id)
            is_last = turn is turns[-1] and not state.answering
            _exchange(view, turn, selected=selected, linked=turn.id == linked, is_last=is_last)
        if state.answering:
            markup.show(div("said typed", shorten(state.answering.message, 2000)))
            slot = st.container(key="reply-coming").empty()
        else:
            _suggestions(view, asked={turn.message for turn in turns})
            slot = st.empty()
    if not linked:
        # Each new message changes this, and so brings the end back into view.
        latest = "coming" if state.answering else turns[-1].id if turns else ""
        markup.linked(markup.tag("span", "to-the-end", data_turn=latest), key="to-the-end")
    return slot


def _picker(view: View, conversations: list[Conversation]) -> None:
    state = view.state
    names = {c.id: f"{shorten(c.opening, 30)} · {words.day(c.last_at)}" for c in conversations}
    is_new = state.conversation not in names
    names = {state.conversation: _NEW} | names if is_new else names

    def reopen(conversation: str) -> None:
        state.conversation = conversation
        state.select(None)
        st.query_params.pop("turn", None)

    # Keyed by what it lists, since the browser would keep showing an old name.
    key = f"conversation-{hash((state.conversation, *names.values()))}"
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        st.selectbox(
            "Conversation",
            list(names),
            index=list(names).index(state.conversation),
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: reopen(st.session_state[key]),
            label_visibility="collapsed",
        )
        st.button("New", icon=":material/add:", disabled=is_new, on_click=lambda: reopen(new_id()))


def _show_more(view: View) -> None:
    view.state.turns_shown *= 2


def _welcome(view: View) -> None:
    demo = demo_at(view.place)
    title, about = (demo.title, demo.about) if demo else ("What should I remember?", _WELCOME)
    markup.show(div("empty", div("heading", title), div("typed", about)))


def _suggestions(view: View, asked: set[str]) -> None:
    if (demo := demo_at(view.place)) is None:
        return
    with st.container(horizontal=True, gap="xxsmall", key="suggestions"):
        for question in demo.questions:
            if question.text not in asked:
                st.button(question.text, size="small", on_click=composer.send, args=(view, question.text))


def _exchange(view: View, turn: Turn, *, selected: bool, linked: bool, is_last: bool) -> None:
    select = partial(view.state.select, turn.id)
    classes = f"said typed{' focused' * linked}"
    said = span("muted", "Not kept, as you asked") if turn.message == NOT_KEPT else turn.message
    message = markup.tag("button", classes, said, data_cites="0", title="Inspect this turn")
    markup.linked(message, key=f"said-{turn.id}", on_cite=select)
    with st.container(key=f"reply-{'selected-' * selected}{turn.id}", gap="xxsmall"):
        if turn.problem:
            markup.show(markup.callout(turn.problem, palette.BAD))
        if turn.verdict is None:
            markup.show(div("muted", "This message is saved, and has no answer so far."))
            return
        silent = (
            f"Learned through {ORIGINS[turn.origin]}, with no reply."
            if turn.mark
            else "No answer was recorded."
        )
        reply = reply_text.html(turn) if turn.text else div("muted", silent)
        markup.linked(reply, key=f"text-{turn.id}", on_cite=select)
        if turn.citations or turn.other_answers:
            markup.show(
                div("row", span("muted one-line", turn.model or "Quoted from memory"), agreement.badge(turn))
            )
        is_open = selected and turn.intent is Intent.LOOKUP
        remembered.show(view, turn, view.services.chat.turn(turn.id, view.scope).trace if is_open else None)
        forgotten.show(view, turn, is_last=is_last)
        if turn.intent in (Intent.LOOKUP, Intent.OVERVIEW):
            _footer(view, turn, selected=selected)


def _footer(view: View, turn: Turn, *, selected: bool) -> None:
    key = f"thumbs-{turn.id}"

    def rate() -> None:
        thumb = st.session_state[key]
        with notices.reporting(view):
            view.services.chat.rate(turn.id, view.scope, helpful=None if thumb is None else bool(thumb))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"footer-{turn.id}"):
        st.feedback(key=key, default=None if turn.helpful is None else int(turn.helpful), on_change=rate)
        links.from_turn(turn.id)
        if not selected:
            st.button(
                "Inspect",
                key=f"inspect-{turn.id}",
                type="tertiary",
                size="small",
                on_click=view.state.select,
                args=(turn.id,),
            )
