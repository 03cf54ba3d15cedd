"""One search of a watched retriever: a logged one, or one that is typed here."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from memory.core.intake import MAX_QUERY_LENGTH
from memory.core.text import counted, noun
from memory.core.watching import Watchable, WatchedSearch
from memory.services.values import spelled
from memory.ui import markup, notices, palette, words
from memory.ui.markup import div, span, tag
from memory.ui.retrieval.workbench import RANKING, TAB_KEY, WHY_NOT
from memory.ui.session import View
from memory.ui.watching import picker, ranking, why_not
from memory.ui.watching.state import WatchedState, state_of

_RECENT = 15


def show(view: View, name: str) -> None:
    watching = view.services.watching
    retriever, recent = watching.attached().get(name), watching.latest(name, view.scope, limit=_RECENT)
    state = state_of(view, name)
    state.opened = state.opened or next((search.id for search in recent), None)
    linked, opened = (
        watching.get(id_ or "", view.scope) for id_ in (st.query_params.get("trace"), state.opened)
    )
    search = linked or state.typed or opened or next(iter(recent), None)
    with st.container(key="bench"), st.container(key="results", gap="xsmall"):
        with st.container(
            horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", key="headline"
        ):
            picker.show(view, name)
            if retriever:
                _query_box(view, retriever, search, state)
            elif search:
                markup.show(div("heading typed", _query_of(search)))
            _recent(recent, state)
        with st.container(gap="xsmall", key="notices"):
            notices.show(view)
        if search is None:
            hint = "Type a query to ask it, or search it from your program."
            markup.show(div("empty", div("heading", f"{name} has no logged search for this user"), hint))
            return
        markup.show(_summary(view, search, is_logged=search is not state.typed))
        ranks, reasons = st.tabs([RANKING, WHY_NOT], key=TAB_KEY, bind="query-params")
        with ranks if ranks.open else reasons, st.container(gap="xsmall"):
            if ranks.open:
                ranking.show(view, search)
            else:
                why_not.show(view, state, search, retriever)


def _query_of(search: WatchedSearch) -> str:
    if search.hashed:
        return "A query that was kept only as a hash"
    return search.call.query or "The span did not carry its query"


def _query_box(view: View, retriever: Watchable, search: WatchedSearch | None, state: WatchedState) -> None:
    key = f"watched-query-{search and search.id}"

    def ask() -> None:
        watching, query = view.services.watching, st.session_state[key]
        with notices.reporting(view):
            if search and not search.otel_trace:
                call = replace(search.call, query=query)
            else:
                call = watching.call_like_the_last(retriever, query, view.scope)
            state.typed = watching.ask(retriever, call, view.scope)
            picker.open_live(retriever.name)

    st.text_input(
        "Query",
        search.call.query if search and not search.hashed else "",
        key=key,
        max_chars=MAX_QUERY_LENGTH,
        placeholder=_query_of(search) if search else "Ask this retriever, and press Enter",
        icon=":material/search:",
        label_visibility="collapsed",
        on_change=ask,
    )


def _recent(searches: list[WatchedSearch], state: WatchedState) -> None:
    def choose(number: int) -> None:
        st.query_params["trace"] = searches[number].id
        state.round += 1

    options = [
        tag(
            "button",
            "option label",
            div("one-line", _query_of(search)),
            span("muted", f"{words.day_and_time(search.at)} · {counted(len(search.returned), 'record')}"),
            data_cites=str(number),
        )
        for number, search in enumerate(searches)
    ]
    key = f"watched-recent-{state.round}"
    recent = st.popover(
        "Recent", icon=":material/history:", key=key, on_change="rerun", disabled=not searches
    )
    if recent.open:
        with recent:
            markup.linked(div("options recent", options), key="watched-searches", on_cite=choose)


def _summary(view: View, search: WatchedSearch, *, is_logged: bool) -> Markup:
    call, returned = search.call, len(search.returned)
    given = {"filters": call.filters or None, "k": call.k, "threshold": call.threshold, **call.options}
    arguments = spelled({name: value for name, value in given.items() if value is not None})
    kept = words.duration(view.services.settings.policy().watched_kept)
    how = " from a span" if search.otel_trace else ""
    source = (
        f"Logged {words.day_and_time(search.at)}{how}, and kept for {kept}."
        if is_logged
        else "Asked just now, and not logged."
    )
    figures = markup.figures(
        ("?" if search.records is None else returned, noun(returned, "record"), f"from {search.retriever}"),
        (words.milliseconds(search.milliseconds), "", "their time"),
    )
    about = div(
        "callout",
        div("typed", arguments or "No other argument is known."),
        div("muted", f"{source} Its records are never evidence in Chat."),
        colour=palette.ACCENT,
    )
    failed = markup.callout(f"The search failed with {search.error}.", palette.BAD) if search.error else None
    return div("stack", div("verdict", figures, about), failed)
