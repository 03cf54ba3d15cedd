"""The Trace log tab: every recall that is still kept, to search and to open."""

import streamlit as st
from markupsafe import Markup

from memory.core.intake import MAX_QUERY_LENGTH, admitted
from memory.core.text import counted
from memory.core.trace import Origin, Verdict
from memory.services.values import LoggedRecall, LogSearch
from memory.ui import links, markup, notices, palette, tables, words
from memory.ui.markup import div, span, tag
from memory.ui.policy_dialog import confirm_policy
from memory.ui.retrieval import fates
from memory.ui.session import Notice, View

_PAGE = 20
_HASH_SHOWN = 12
_STORED_VERDICTS = (Verdict.ANSWER, Verdict.SEARCH_MORE, Verdict.ASK_USER)


def show(view: View) -> None:
    search = _search()
    total = view.services.traces.count(search, view.scope.owner)
    _retention(view, total)
    if not total:
        if search == LogSearch():
            heading, hint = (
                "The log is empty",
                "Each recall from Chat, the command line or an agent is listed here.",
            )
        else:
            heading, hint = (
                "No trace matches",
                "Clear the search. A hashed query is found only by all of its words.",
            )
        markup.show(div("empty", div("heading", heading), hint))
        return
    listing, offset = st.container(), tables.page_start(total, key=f"log-{hash(search)}", size=_PAGE)
    page = view.services.traces.find(search, view.scope.owner, limit=_PAGE, offset=offset)
    # The log moves on under the page, so a click means the row that was drawn, not the one there now.
    drawn, st.session_state["logged-ids"] = st.session_state.get("logged-ids", []), [row.id for row in page]
    with listing:
        clicked = links.clicked(div("logged", map(_row, range(len(page)), page)), key="logged-recalls")
    if clicked is not None and clicked < len(drawn):
        links.open_trace(drawn[clicked])


def _search() -> LogSearch:
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="log-filters"):
        typed = st.text_input(
            "Search the log",
            placeholder="Words of a query, or a trace's id",
            icon=":material/search:",
            max_chars=MAX_QUERY_LENGTH,
            label_visibility="collapsed",
        )
        verdict = st.selectbox(
            "Verdict",
            _STORED_VERDICTS,
            index=None,
            format_func=fates.VERDICTS.__getitem__,
            placeholder="Any verdict",
            label_visibility="collapsed",
            width=160,
        )
        origin = st.selectbox(
            "Origin",
            list(Origin),
            index=None,
            format_func=lambda origin: f"From {fates.ORIGINS[origin]}",
            placeholder="From anywhere",
            label_visibility="collapsed",
            width=220,
        )
    return LogSearch(admitted(typed, what="search"), verdict, origin)


def _retention(view: View, total: int) -> None:
    policy = view.services.settings.policy()
    kept = "with only a hash of each query" if policy.hash_queries else "with their queries"
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        markup.show(
            div(
                "muted",
                f"{counted(total, 'trace')}. The workspace keeps its last {policy.traces_kept:,}, {kept}.",
            )
        )
        if policy.hash_queries:
            hint = "This user's queries from before the setting was on. It cannot be undone."
            with st.popover("Hash the earlier queries", type="tertiary"):
                st.button("Hash them for good", help=hint, on_click=_hash_earlier, args=(view,))
        label = "Keep queries again" if policy.hash_queries else "Keep only a hash of each query"
        if st.button(label, type="tertiary", icon=":material/tag:"):
            confirm_policy(policy.changed(hash_queries=not policy.hash_queries))


def _hash_earlier(view: View) -> None:
    with notices.reporting(view):
        hashed = view.services.traces.hash_queries(view.scope)
        view.state.notices.append(Notice(f"Hashed {counted(hashed, 'query', 'queries')}."))


def _row(number: int, recall: LoggedRecall) -> Markup:
    verdict = markup.badge("Watched", palette.ACCENT)
    if recall.verdict:
        verdict = markup.badge(fates.VERDICTS[recall.verdict], palette.VERDICTS[recall.verdict])
    query = span("muted", f"# {recall.query[:_HASH_SHOWN]}") if recall.hashed else recall.query
    return tag(
        "button",
        "logged-recall",
        span("", verdict if recall.stage_ms else markup.badge("No search", palette.EXPIRED)),
        div("one-line", query),
        span(
            "muted one-line",
            " · ".join(
                filter(None, (recall.retriever or fates.ORIGINS[recall.origin], recall.agent, recall.task))
            ),
        ),
        span("muted", None if recall.support is None else f"{recall.support:.0%} support"),
        span("muted", words.milliseconds(recall.milliseconds) if recall.stage_ms else None),
        span("muted", words.day_and_time(recall.at)),
        data_cites=str(number),
    )
