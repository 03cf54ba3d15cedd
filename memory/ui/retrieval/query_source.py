"""Where the page's trace comes from: the query box, the log, or a link."""

from dataclasses import replace
from typing import Any

import streamlit as st

from memory.core.intake import admitted_query
from memory.core.text import shorten
from memory.core.trace import Trace
from memory.services.values import LoggedRecall, LogSearch, demo_at
from memory.ui import markup, notices, palette, words
from memory.ui.markup import div, span, tag
from memory.ui.quality.check_dialog import save_check_button
from memory.ui.retrieval import fates
from memory.ui.retrieval.workbench import TAB_KEY, WHY_NOT, Workbench, current_link
from memory.ui.session import Notice, View
from memory.ui.watching import picker

_OWN_WORDS = 200  # Characters of a memory that stand in for a query.
_RECENT = 15
_LOOKED_THROUGH = 100
_HASHED = "A query that was kept only as a hash"
_GONE = "That trace is not in this user's log, which keeps only the latest. Ask its question again."


def follow_link(view: View, bench: Workbench) -> None:
    """Open what the address names, once. A first visit that names nothing opens the latest search."""
    link = current_link()
    if link == bench.link:
        return
    first_visit, bench.link = bench.link is None, link
    if "turn" in link:
        with notices.reporting(view):
            _open(view, bench, view.services.chat.locate(link["turn"], view.scope).trace_id)
    elif "trace" in link:
        _open(view, bench, link["trace"])
    elif "q" in link:
        within = {
            "agent": link.get("of_agent", view.scope.agent),
            "task": link.get("in_task", view.scope.task),
        }
        _ask(view, bench, link["q"], **within)
    elif "memory" in link:
        with notices.reporting(view):
            sought = view.services.why_not.get(link["memory"], view.scope)
            agent, task = sought.scope.agent or view.scope.agent, sought.scope.task or view.scope.task
            _ask(view, bench, shorten(sought.text, _OWN_WORDS), agent=agent, task=task)
    elif first_visit and (latest := _latest(view)):
        _open(view, bench, latest[0].id)
    if "memory" in link:
        bench.select(link["memory"], WHY_NOT)


def stored_trace(view: View, bench: Workbench) -> Trace | None:
    """Read each time, so that what has been erased meanwhile is not shown."""
    trace = view.services.traces.get(bench.trace_id, view.scope) if bench.trace_id else None
    if bench.trace_id and trace is None:
        bench.question, bench.trace_id, bench.live = None, None, True
    return trace


def query_bar(view: View, bench: Workbench) -> None:
    key = f"query-{bench.round}"
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="headline"):
        picker.show(view, None)
        st.text_input(
            "Query",
            bench.question.query if bench.question else "",
            key=key,
            placeholder="Ask the memory a question, and press Enter",
            icon=":material/search:",
            label_visibility="collapsed",
            on_change=lambda: _submit(view, bench, st.session_state[key]),
        )
        recent = st.popover(
            "Recent", icon=":material/history:", key=f"recent-{bench.round}", on_change="rerun"
        )
        if recent.open:
            with recent:
                _recent(view, bench)
        if bench.question:
            save_check_button(
                bench.question.query,
                filters=bench.setup.filters,
                answer_id=bench.expected if st.session_state.get(TAB_KEY) == WHY_NOT else None,
                scope=bench.scope,
                key="save-query",
            )


def welcome(view: View, bench: Workbench) -> None:
    hint = (
        "Type a question to follow each memory through the search, the ranking and the cut. "
        "Or open a stored trace from Recent, or from an answer in Chat."
    )
    markup.show(div("empty", div("heading", "Why this memory, and why not that one?"), hint))
    if demo := demo_at(view.place):
        with st.container(horizontal=True, gap="xxsmall"):
            for question in demo.questions:
                st.button(question.text, size="small", on_click=_submit, args=(view, bench, question.text))


def needs_the_query() -> None:
    hint = "Only a hash of it was kept. Type the query above to ask it of today's store."
    markup.show(div("empty", div("heading", "This needs the query's words"), hint))


def _submit(view: View, bench: Workbench, typed: str) -> None:
    _ask(view, bench, typed)
    if bench.question and bench.live:
        bench.put_in_the_address(q=bench.question.query)


def _ask(view: View, bench: Workbench, typed: str, **within: Any) -> None:
    if typed.strip():
        with notices.reporting(view):
            bench.ask(admitted_query(typed, what="query"), replace(view.scope, **within))


def _latest(view: View) -> list[LoggedRecall]:
    """Chat also logs its statements and its overviews, which are no searches."""
    logged = view.services.traces.find(LogSearch(with_watched=False), view.scope.owner, limit=_LOOKED_THROUGH)
    return [recall for recall in logged if "dense" in recall.stage_ms][:_RECENT]


def _recent(view: View, bench: Workbench) -> None:
    searches = _latest(view)

    def choose(number: int) -> None:
        bench.put_in_the_address(trace=searches[number].id)
        _open(view, bench, searches[number].id)

    options = [
        tag(
            "button",
            "option label",
            div("one-line", _HASHED if search.hashed else search.query),
            div(
                "row",
                search.verdict
                and markup.badge(fates.VERDICTS[search.verdict], palette.VERDICTS[search.verdict]),
                span("muted", f"{words.day_and_time(search.at)} · {fates.ORIGINS[search.origin]}"),
            ),
            data_cites=str(number),
        )
        for number, search in enumerate(searches)
    ]
    nothing = div("muted", "Questions from Chat, the command line and agents will be listed here.")
    markup.linked(div("options recent", options or nothing), key="searches", on_cite=choose)


def _open(view: View, bench: Workbench, trace_id: str | None) -> None:
    if trace_id and (trace := view.services.traces.get(trace_id, view.scope)):
        bench.open(trace, view.services.settings.policy())
    else:
        view.state.notices[:] = [Notice(_GONE, failed=True)]
        bench.question = bench.trace_id = None
