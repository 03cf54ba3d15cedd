"""The slider that shows a future date, and the button that copies the workspace to a sandbox."""

from datetime import datetime, timedelta

import streamlit as st

from memory.services.runtime import runtime
from memory.ui import headline, markup, notices, palette, session, words
from memory.ui.session import View

STEPS = {
    "now": timedelta(0),
    **{f"+{hours} h": timedelta(hours=hours) for hours in (1, 6)},
    **{f"+{days} d": timedelta(days=days) for days in (1, 3, 7, 14, 30, 60, 90, 180, 365)},
}


def chosen(view: View) -> datetime | None:
    """The time that the slider is at, or None for now."""
    ahead = STEPS[st.session_state.get("look-ahead", "now")]
    return view.now + ahead if ahead else None


def show(view: View) -> None:
    at = chosen(view)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.select_slider("Look ahead", list(STEPS), key="look-ahead", width="stretch")
        if view.place != "copy":
            replacing = " It replaces the copy that you made before." if runtime().has_copy else ""
            st.button(
                "Copy to sandbox",
                icon=":material/science:",
                help=f"A copy whose clock you can move, and where any job can be tried.{replacing}",
                on_click=_copy,
                args=(view, at),
            )
    if at:
        when = words.day_and_time(at)
        text = f"As it will be on {when}, if nothing is added or cited. Looking changes nothing."
        markup.show(markup.callout(text, palette.ACCENT))
    headline.warn_of_mass_expiry(view, at or view.now)


def _copy(view: View, at: datetime | None) -> None:
    with notices.reporting(view):
        runtime().copy_to_sandbox(view.place, at=at or view.services.now())
        session.forget("copy")
        st.session_state["look-ahead"] = "now"
        st.query_params.update(workspace="copy", tenant=view.scope.tenant, user=view.scope.user)
