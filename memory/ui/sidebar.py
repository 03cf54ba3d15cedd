"""Chooses the workspace and the scope, which live in the address so that a reload or a link keeps them."""

from base64 import b64encode
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

import streamlit as st

from memory.core.errors import InvalidInputError
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.services import Services
from memory.services.runtime import Place, runtime
from memory.services.values import demo_at
from memory.ui import glossary, markup, model_status, session, uploads, words
from memory.ui.markup import div, span
from memory.ui.session import TabState, View

_PLACES: dict[Place, str] = {
    "own": "My workspace",
    "copy": "Sandbox copy",
    "en": "Demo (English)",
    "ko": "데모 (한국어)",
}
_WITHIN = ("agent", "task")
_STEPS = {"+1 h": timedelta(hours=1), "+1 d": timedelta(days=1), "+30 d": timedelta(days=30)}


def brand(icon: Path) -> None:
    logo = markup.tag(
        "img", "", src=f"data:image/svg+xml;base64,{b64encode(icon.read_bytes()).decode()}", alt=""
    )
    markup.show(div("brand", logo, "Memloupe"))


def address() -> dict[str, str]:
    """What a link to another page carries along."""
    return {
        name: st.query_params[name]
        for name in ("workspace", "tenant", "user", "agent", "task")
        if name in st.query_params
    }


def show() -> View:
    place = _choose_place()
    with st.spinner("Replaying the demo's story…" if demo_at(place) else "Opening…"):
        services = runtime().services(place)
    scope = _choose_scope(services, place)
    view = View(place, services, scope, services.now(), _tab_state(services, place, scope))
    if (offset := services.sandbox.clock_offset()) is not None:
        _clock(view, offset)
    model_status.show(services.models)
    uploads.show(view)
    return view


def _choose_place() -> Place:
    if "workspace" not in st.query_params:
        st.query_params["workspace"] = "own" if runtime().services("own").settings.scopes() else "en"
    named = st.query_params["workspace"]
    places = [place for place in _PLACES if place != "copy" or runtime().has_copy]
    if named not in places:
        raise InvalidInputError(f"The address names a workspace {named!r}. Use one of: {', '.join(places)}.")

    # A new box for each value, since a timer may still send the old value, and that is not a choice.
    key = f"place-{named}"

    def switch() -> None:
        if st.session_state[key] != named:
            st.query_params.from_dict({"workspace": st.session_state[key]})

    st.session_state[key] = named
    return st.selectbox("Workspace", places, format_func=_PLACES.__getitem__, key=key, on_change=switch)


def _choose_scope(services: Services, place: Place) -> Scope:
    known = services.settings.scopes()
    usual = demo.scope if (demo := demo_at(place)) else Scope()
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        tenant = _choose_name("tenant", (s.tenant for s in known), usual.tenant, resets=("user", *_WITHIN))
        users = (s.user for s in known if s.tenant == tenant)
        user = _choose_name("user", users, usual.user, resets=_WITHIN)
    assert tenant is not None
    assert user is not None
    own = [s for s in known if (s.tenant, s.user) == (tenant, user)]
    agents = [s.agent for s in own if s.agent]
    agent = _choose_name("agent", agents, None) if agents or "agent" in st.query_params else None
    task = _choose_name("task", (s.task for s in own if s.task), None)
    return Scope(tenant=tenant, user=user, agent=agent, task=task)


def _choose_name(
    field: str, known: Iterable[str], usual: str | None, resets: tuple[str, ...] = ()
) -> str | None:
    names = list(dict.fromkeys(known))
    default = names[0] if usual and names and usual not in names else usual
    current = st.query_params.get(field) or default
    key = f"{field}-{current}"

    def switch() -> None:
        if st.session_state[key] == current:
            return
        for stale in (field, *resets):
            st.query_params.pop(stale, None)
        if typed := (st.session_state[key] or "").strip():
            st.query_params[field] = typed

    st.session_state[key] = current
    st.selectbox(
        field.capitalize(),
        list(dict.fromkeys(filter(None, (*names, current)))),
        index=0 if usual else None,
        key=key,
        on_change=switch,
        accept_new_options=True,
        placeholder="None (type to add one)",
        help=glossary.TERMS["Tenant"] if field == "tenant" else None,
    )
    return current


def _tab_state(services: Services, place: Place, scope: Scope) -> TabState:
    answers = session.ongoing(services, scope).answers.copy()
    if (place, scope) not in session.states():
        # It opens where it was left. A message that is still being read is not in the log yet.
        latest = [*answers, *(conversation.id for conversation in services.chat.conversations(scope))]
        session.states()[place, scope] = TabState(latest[0] if latest else new_id())
    state = session.states()[place, scope]
    state.answering = state.answering or answers.get(state.conversation)
    return state


def _clock(view: View, offset: timedelta) -> None:
    ahead = span("end muted", f"{words.duration(offset)} ahead") if offset else None
    markup.show(
        div("section", div("row", span("heading", "Sandbox clock"), ahead), words.day_and_time(view.now))
    )
    with st.container(horizontal=True, gap="xxsmall", key="clock"):
        for label, step in _STEPS.items():
            st.button(label, on_click=view.services.sandbox.advance_clock, args=(step,), width="stretch")
        st.button("Reset", on_click=view.services.sandbox.reset_clock, disabled=not offset, width="stretch")
    label = "Start the demo again" if demo_at(view.place) else "Delete this copy"
    with st.popover(label, type="tertiary", icon=":material/restart_alt:", key=f"discard-{id(view.state)}"):
        st.write("This deletes all that was said, imported and changed in this sandbox. It cannot be undone.")
        st.button("Delete it all", type="primary", on_click=_discard, args=(view,))


def _discard(view: View) -> None:
    if view.place == "copy":
        runtime().discard_copy()
        st.query_params.clear()
    elif view.place != "own":
        runtime().restart_demo(view.place)
    session.forget(view.place)
