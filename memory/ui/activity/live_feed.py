"""The body of the Activity page, which refreshes by itself."""

import streamlit as st

from memory.services.activity import Feed
from memory.services.values import Act
from memory.ui import markup, palette
from memory.ui.activity import event_list, summary
from memory.ui.markup import div
from memory.ui.session import View

_EVERY_SECONDS = 2
_SHOWN = {"All": tuple(Act), "Recalls": (Act.RECALL,), "Writes": (Act.WRITE,), "Refusals": (Act.REFUSAL,)}
_EMPTY = (
    "Each recall, write and refusal for this user appears here within seconds, whether it comes by a hook, "
    "REST, MCP or chat. Connect an agent, or say something on the Chat page."
)


def show(view: View) -> None:
    if st.session_state.get("activity-of") != (view.place, view.scope):
        st.session_state["activity-of"] = view.place, view.scope
        st.session_state["activity-feed"] = None
        _turn_to(0)
    paused = st.session_state.get("activity-paused", False)
    st.fragment(_draw, run_every=None if paused else _EVERY_SECONDS)(view, paused)


def _draw(view: View, paused: bool) -> None:
    if st.session_state.get("activity-paused", False) != paused:
        st.rerun()  # Only a run of the whole page changes a fragment's timer.
    now, page = view.services.now(), st.session_state["activity-page"]
    acts = _SHOWN[st.session_state.get("activity-shown") or "All"]
    last, all_users = st.session_state["activity-feed"], st.session_state.get("activity-all", False)
    feed = st.session_state["activity-feed"] = view.services.activity.feed(
        acts, view.scope, page=page, all_users=all_users, last=last
    )
    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        markup.show(summary.figures(feed.tallies))
        st.toggle("All users", key="activity-all", help="Of this tenant.", on_change=_turn_to, args=(0,))
        st.toggle("Pause", key="activity-paused", help="Hold the list still. Nothing is missed.")
    events, side = st.columns([72, 28])
    with events, st.container(key="activity", gap="xsmall"):
        _toolbar(feed, page)
        with st.container(key="events", gap=None):
            event_list.show(feed.events, now, all_users=all_users)
            if not feed.events:
                markup.show(div("empty", div("heading", "Nothing has happened yet"), _EMPTY))
    with side, st.container(key="aside", gap="xsmall"):
        if view.place != "own":
            markup.show(
                markup.callout("This is a sandbox. Agents always use your own workspace.", palette.UNSURE)
            )
            st.page_link(
                "pages/activity.py",
                label="Watch my workspace",
                icon=":material/visibility:",
                query_params={"workspace": "own"},
            )
        summary.callers(feed.tallies, now)
        summary.other_users(view, feed.others)
        summary.connecting(view)


def _toolbar(feed: Feed, page: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.segmented_control(
            "Show",
            list(_SHOWN),
            default="All",
            required=True,
            key="activity-shown",
            on_change=_turn_to,
            args=(0,),
            label_visibility="collapsed",
        )
        st.space("stretch")
        st.button(
            "Newer", icon=":material/chevron_left:", disabled=not page, on_click=_turn_to, args=(page - 1,)
        )
        st.button(
            "Older",
            icon=":material/chevron_right:",
            disabled=not feed.has_older,
            on_click=_turn_to,
            args=(page + 1,),
        )


def _turn_to(page: int) -> None:
    st.session_state["activity-page"] = page
