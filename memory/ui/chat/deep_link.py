"""Opens the turn that the address names."""

import streamlit as st

from memory.ui import notices
from memory.ui.session import View

_MOST_DRAWN = 100  # Turns, to reach the one that is named. An earlier one is still inspected.


def followed(view: View) -> str | None:
    """The turn's id, until the viewer moves on. It is selected only once, so that others still can be."""
    if view.state.answering:
        st.query_params.pop("turn", None)
    turn_id = st.query_params.get("turn")
    if turn_id and turn_id != st.session_state.get("followed-turn"):
        with notices.reporting(view):
            _open(view, turn_id)
    st.session_state["followed-turn"] = turn_id
    return turn_id


def _open(view: View, turn_id: str) -> None:
    place = view.services.chat.locate(turn_id, view.scope)
    # A conversation belongs to the very agent and task that it was held in.
    held_in = {"agent": place.scope.agent, "task": place.scope.task}
    if any(st.query_params.get(name) != value for name, value in held_in.items()):
        address = st.query_params.to_dict() | held_in
        st.query_params.from_dict({name: value for name, value in address.items() if value})
        st.rerun()
    state = view.state
    state.conversation = place.conversation
    state.turns_shown = max(state.turns_shown, min(place.from_the_end, _MOST_DRAWN))
    state.select(turn_id)
