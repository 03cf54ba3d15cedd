"""What the page shows, read again only when something has happened."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import cast

import streamlit as st

from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.store.activity import Act, Activity, Event, Tally
from memory.ui.session import View

PAGE = 25

_WINDOW = timedelta(hours=24)
_WAYS = {
    Origin.PYTHON: "Python",
    Origin.CLI: "Command line",
    Origin.CHAT: "Chat",
    Origin.HOOK: "Hooks",
    Origin.REST: "REST",
    Origin.MCP: "MCP",
}


@dataclass(frozen=True, slots=True)
class Reading:
    events: list[Event]
    has_older: bool
    tallies: list[Tally]
    others: list[Scope]


def read(view: View, acts: tuple[Act, ...], page: int, now: datetime) -> Reading:
    since = now.replace(second=0, microsecond=0) - _WINDOW
    with view.workspace.store.read() as tx:
        activity = Activity(tx.connection, view.scope)
        asked = (view.place, view.scope, acts, page, since, activity.mark())
        if st.session_state.get("activity-asked") != asked:
            events = activity.events(acts, limit=PAGE + 1, offset=page * PAGE)
            fresh = Reading(
                events[:PAGE], len(events) > PAGE, activity.tallies(since), activity.others(since)
            )
            st.session_state["activity-read"], st.session_state["activity-asked"] = fresh, asked
    return cast(Reading, st.session_state["activity-read"])


def who(agent: str | None, origin: Origin | None) -> str:
    """Jobs, the dashboard's buttons and plain calls to the engine do not say how they came."""
    return " · ".join(filter(None, (agent, origin and _WAYS[origin]))) or "By hand or by a job"
