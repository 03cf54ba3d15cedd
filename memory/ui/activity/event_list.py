"""The list of events. Each links to its trace or its memory."""

from collections.abc import Sequence
from datetime import datetime

import streamlit as st
from markupsafe import Markup

from memory.core.plan import Job
from memory.core.text import counted, shorten
from memory.core.trace import Origin, Verdict
from memory.services.values import MOST_COUNTED, Act, Event
from memory.ui import markup, palette, session, sidebar, words
from memory.ui.markup import div, span, tag
from memory.ui.plan_words import JOB_NAMES
from memory.ui.retrieval import fates

_TEXT_SHOWN = 300
_WAYS = {
    Origin.PYTHON: "Python",
    Origin.CLI: "Command line",
    Origin.CHAT: "Chat",
    Origin.HOOK: "Hooks",
    Origin.REST: "REST",
    Origin.MCP: "MCP",
    Origin.WATCHED: "Watched retriever",
}
_MISSING = {
    Act.RECALL: "A query that was kept only as a hash",
    Act.WRITE: "No longer stored",
    Act.REFUSAL: "No text",
}


def show(events: Sequence[Event], now: datetime, *, all_users: bool) -> None:
    for event in events:
        with st.container(key=f"event-{event.id}", horizontal=True, wrap=False, vertical_alignment="center"):
            markup.show(_line(event, now, event.user if all_users else None))
            _link(event)


def who(agent: str | None, origin: Origin | None) -> str:
    """Jobs, the dashboard's buttons and plain calls to the engine do not say how they came."""
    return " · ".join(filter(None, (agent, origin and _WAYS[origin]))) or "Engine or dashboard"


def _line(event: Event, now: datetime, user: str | None) -> Markup:
    local = event.at.astimezone(words.viewer_zone())
    earlier_day = words.day(event.at) if words.day(event.at) != words.day(now) else None
    text = shorten(event.text or "", _TEXT_SHOWN)
    about = filter(None, (user and f"user {user}", event.task and f"task {event.task}", _outcome(event)))
    return div(
        "event",
        div("muted when", div("", f"{local:%H:%M:%S}"), earlier_day),
        div("", _badge(event)),
        div(
            "what",
            tag("div", "one-line", text, title=text)
            if text
            else div("muted", _MISSING[event.act] if event.text is None else "No text"),
            div(
                "muted one-line",
                span("heading", event.retriever or who(event.agent, event.origin)),
                (f" · {a}" for a in about),
            ),
        ),
    )


def _badge(event: Event) -> Markup:
    if event.retriever:
        return markup.badge("Watched", palette.ACCENT if event.count else palette.UNSURE)
    if event.verdict:
        return markup.badge("Recall", palette.VERDICTS[event.verdict])
    if event.job:
        return markup.badge(
            JOB_NAMES[event.job], palette.EXPIRED if event.job is Job.RENEW else palette.ACCENT
        )
    return markup.badge("Refused", palette.BAD)


def _outcome(event: Event) -> str:
    if event.retriever:
        return f"{event.reason or counted(event.count, 'record')} · {words.milliseconds(event.milliseconds)}"
    if event.verdict:
        given = "nothing close" if event.verdict is Verdict.ASK_USER else words.memories(event.count)
        return f"{fates.VERDICTS[event.verdict]}, {given} · {words.milliseconds(event.milliseconds)}"
    if event.job is None:
        return event.reason
    more = f"and {counted(event.count - 1, 'other')}{' or more' * (event.count == MOST_COUNTED)}"
    return " · ".join(filter(None, (more if event.count > 1 else "", "undone" if event.undone else "")))


def _link(event: Event) -> None:
    if event.act is Act.RECALL:
        _to(event, "pages/retrieval.py", "Trace", ":material/manage_search:", trace=event.id)
    elif event.act is Act.REFUSAL:
        _to(event, "pages/retrieval.py", "Why not?", ":material/help:", memory=event.id)
    elif event.memory_id:
        _to(event, "pages/memories.py", "Memory", ":material/database:", memory=event.memory_id)


def _to(event: Event, page: str, label: str, icon: str, **named: str) -> None:
    whose = {"tenant": session.view().scope.tenant, "user": event.user}
    st.page_link(page, label=label, icon=icon, query_params=sidebar.address() | whose | named)
