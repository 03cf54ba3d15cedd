"""Sending a message, and following its answer."""

import time
from concurrent.futures import wait

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memory.core.days import read_in
from memory.core.turn import Turn
from memory.services.runtime import runtime
from memory.ui import headline, markup, model_status, notices, refresh, session, words
from memory.ui.chat import reply_text
from memory.ui.markup import div
from memory.ui.session import Answering, View

_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 15


def show(view: View) -> None:
    state = view.state
    notices.show(view)
    headline.warn_of_mass_expiry(view, view.now)
    if warning := model_status.warning(view.services.models):
        markup.show(markup.caution(warning))
    if state.unsent:
        st.session_state["message"], state.unsent = state.unsent, None
    st.chat_input(
        "기억할 내용을 말하거나, 아는 것을 물어보세요"
        if view.place == "ko"
        else "Tell me something, or ask what I know",
        key="message",
        submit_mode="disable",
        on_submit=lambda: send(view, st.session_state["message"]),
    )


def send(view: View, message: str) -> None:
    services, conversation, earlier = view.services, view.state.conversation, view.state.answering
    pieces: list[str] = []
    zone, answers = words.viewer_zone(), session.ongoing(services, view.scope).answers

    def take_turn() -> Turn:
        if earlier:
            wait([earlier.turn])
        # A better answer is worth a few seconds after a start, but not a download.
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while model_status.is_nearly_ready(services.models) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        with read_in(zone):
            return services.chat.ask(message, view.scope, conversation=conversation, on_text=pieces.append)

    def ended(_: object) -> None:
        if answers.get(conversation) is answering:
            answers.pop(conversation, None)

    answering = Answering(message, runtime().workers.submit(take_turn), pieces)
    view.state.answering = answers[conversation] = answering
    answering.turn.add_done_callback(ended)


def follow(slot: DeltaGenerator) -> None:
    """Stream the answer that is under way into `slot`, then draw the page again."""
    view = session.view()
    if (answering := view.state.answering) is None:
        return
    while not wait([answering.turn], timeout=_POLL_SECONDS).done:
        so_far = "".join(answering.pieces)
        slot.html(reply_text.from_markdown(so_far) if so_far else div("muted", "Searching memory…"))
    view.state.answering, view.state.unsent = None, answering.message
    with notices.reporting(view):
        answering.turn.result()
        view.state.unsent = None
        view.state.select(None)
    refresh.redraw()
