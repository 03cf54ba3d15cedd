"""What the page shows, read again only when something has happened."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import streamlit as st

from memory.core.scope import Scope
from memory.core.trace import Origin
from memory.services.values import Act, Event, Tally
from memory.store.activity import Activity
from memory.ui.session import View

_PAGE = 25
_BUSY = 10_000  # With more events in a day, they are counted only once a minute.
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
    day: tuple[object, ...]  # What the tallies depend on, to the minute.
    listing: tuple[object, ...]  # What else the events depend on.


def read(view: View, acts: tuple[Act, ...], page: int, now: datetime) -> Reading:
    since = now.replace(second=0, microsecond=0) - _WINDOW
    last: Reading | None = st.session_state.get("activity-read")
    with view.workspace.store.read() as tx:
        activity = Activity(tx.connection, view.scope)
        day, listing = (view.place, view.scope, since), (acts, page, activity.mark())
        if last and (last.day, last.listing) == (day, listing):
            return last
        if last and last.day == day and sum(tally.count for tally in last.tallies) > _BUSY:
            tallies = last.tallies
        else:
            tallies = activity.tallies(since)
        events = activity.events(acts, limit=_PAGE + 1, offset=page * _PAGE)
        fresh = Reading(events[:_PAGE], len(events) > _PAGE, tallies, activity.others(since), day, listing)
    st.session_state["activity-read"] = fresh
    return fresh


def who(agent: str | None, origin: Origin | None) -> str:
    """Jobs, the dashboard's buttons and plain calls to the engine do not say how they came."""
    return " · ".join(filter(None, (agent, origin and _WAYS[origin]))) or "Engine or dashboard"
