"""Why not? for a watched retriever, which is asked again to prove the cause."""

import streamlit as st
from markupsafe import Markup

from memory.core.check import has_words
from memory.core.errors import MemloupeError
from memory.core.watching import Record, Watchable, WatchedSearch
from memory.services.values import WatchedStage, WatchedWhyNot, demo_at
from memory.ui import markup, palette
from memory.ui.markup import div, span, tag
from memory.ui.retrieval import highlighting
from memory.ui.session import View
from memory.ui.watching.state import WatchedState

_LONGEST_WORDS = 500
_JOURNEY = {
    "Stored": (WatchedStage.NEVER_STORED, WatchedStage.NOT_FOUND),
    "This user's": (WatchedStage.OTHER_USER,),
    "Filters": (WatchedStage.FILTERED,),
    "Search": (WatchedStage.NOT_A_CANDIDATE,),
    "Threshold": (WatchedStage.UNDER_THRESHOLD,),
    "Within k": (WatchedStage.CUT_BY_K,),
}
_HEADINGS = {WatchedStage.OTHER_USER: "Another user's", WatchedStage.FILTERED: "Filtered out"}
_HINT = "Memloupe asks this retriever again, one argument at a time, and never writes to its store."
_DETACHED = (
    "To prove why a record is missing, the dashboard must be able to call this retriever. Start it with "
    "memloupe --watch module:name, and give the retriever this name. Until then, only this search is read."
)
_ALTERED = "An argument was masked or could not be logged, so asking again may differ from the real search."


def show(view: View, state: WatchedState, search: WatchedSearch, retriever: Watchable | None) -> None:
    def ask(words: str | None = None, record_id: str | None = None) -> None:
        state.answer = search.id, _answer(view, search, retriever, words, record_id)

    choosing, answering = st.columns([36, 64], gap="medium")
    with choosing, st.container(gap="xsmall"):
        with st.form(f"expected-{search.id}", border=False):
            typed = st.text_input("Some words of the record that you expected", max_chars=_LONGEST_WORDS)
            if st.form_submit_button("Find out why", type="primary") and typed.strip():
                with st.spinner("Asking it again…"):
                    ask(typed)
        if expected := _in_the_demo(view, search):
            st.button(f"Try “{expected}”", size="small", on_click=ask, args=(expected,))
        asked_of, answer = state.answer or (None, None)
        answer = answer if asked_of == search.id else None
        if isinstance(answer, WatchedWhyNot) and (others := answer.others):
            markup.show(div("muted", "Or did you mean one of these?"))
            options = div("options", map(_option, range(len(others)), others))
            markup.linked(options, key="other-records", on_cite=lambda n: ask(record_id=others[n].id))
    with answering, st.container(gap="xsmall", key="why-not"):
        if retriever is None:
            markup.show(markup.callout(_DETACHED, palette.UNSURE))
        elif search.altered or search.otel_trace:
            markup.show(markup.callout(_ALTERED, palette.UNSURE))
        if isinstance(answer, WatchedWhyNot):
            markup.show(_diagnosis(answer, search))
        elif answer:
            markup.show(markup.callout(answer, palette.ACCENT))
        elif retriever:
            markup.show(div("empty", div("heading", "Name the record that you expected"), _HINT))


def _answer(
    view: View, search: WatchedSearch, retriever: Watchable | None, words: str | None, record_id: str | None
) -> WatchedWhyNot | str:
    if retriever is None or search.hashed or not search.call.query:
        return _as_logged(search, words or "")
    watching, call = view.services.watching, search.call
    try:
        if search.otel_trace:  # A span has no filters.
            call = watching.call_like_the_last(retriever, call.query, view.scope)
        return watching.why_not(retriever, call, words=words, record_id=record_id)
    except MemloupeError as error:
        return str(error)


def _as_logged(search: WatchedSearch, words: str) -> str:
    for records, said in (
        (search.returned, "It was returned"),
        (search.records, "Their reranker dropped it. It was found"),
    ):
        for rank, record in enumerate(records or (), start=1):
            if has_words(record.text, words):
                return f"{said} at rank {rank}: “{record.text}”"
    return "No record that was logged with this search has these words. The search cannot be made again here."


def _in_the_demo(view: View, search: WatchedSearch) -> str | None:
    demo = demo_at(view.place)
    told = demo.other_tool.searches if demo else ()
    return next((each.expect for each in told if each.query == search.call.query), None)


def _option(number: int, record: Record) -> Markup:
    return tag("button", "option label", div("two-lines", record.text), data_cites=str(number))


def _diagnosis(answer: WatchedWhyNot, search: WatchedSearch) -> Markup:
    record, fix = answer.record, answer.fix
    heading = _HEADINGS.get(answer.stage, answer.stage.replace("_", " ").capitalize())
    return div(
        "diagnosis stack",
        div("typed quote", highlighting.marked(record.text, search.call.query)) if record else None,
        _journey(answer),
        div(
            "callout cause",
            div("heading", heading),
            div("typed", answer.explanation),
            colour=palette.GOOD if answer.stage is WatchedStage.RETURNED else palette.BAD,
        ),
        div(
            "callout fix",
            div("row", span("heading", "The fix"), span("end", markup.badge("✓ proven", palette.GOOD))),
            div("typed", fix.description),
            div("muted", "Make this change in your own program."),
            colour=palette.ACCENT,
        )
        if fix
        else None,
    )


def _journey(answer: WatchedWhyNot) -> Markup:
    """With a proven fix, every step that is not crossed out is known to pass."""
    steps, reached = [], True
    for name, losses in _JOURNEY.items():
        lost = any(stage in losses for stage in answer.stages)
        state, sign = ("failed", "✕") if lost else ("passed", "✓") if reached else ("unreached", "")
        steps.append(div(state, span("", sign), name))
        reached = reached and (answer.fix is not None or not lost)
    return div("journey", steps)
