"""The Why not? tab: pick the memory that was expected, see where it was lost, and fix that."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from memory.analysis.why_not.answer import Fix, Stage, WhyNot
from memory.analysis.why_not.finding import Sought
from memory.analysis.why_not.standing import candidate_in
from memory.core.errors import InvalidInputError, NotFoundError
from memory.core.record import MemoryRecord, Status
from memory.core.trace import Fate, Trace
from memory.ui import markup, notices, palette, words
from memory.ui.markup import div, span, tag
from memory.ui.quality.saving import save_check_button
from memory.ui.retrieval import controls, fates, highlighting
from memory.ui.retrieval.bench import Bench
from memory.ui.session import Notice, View

_LISTED = 8
_JOURNEY = {
    "Stored": (Stage.REFUSED, Stage.NOT_YET_STORED),
    "In scope": (Stage.OTHER_TASK, Stage.OTHER_AGENT),
    "Live": (Stage.EXPIRED, Stage.TRASHED, Stage.ARCHIVED, Stage.SUPERSEDED),
    "Filters": (Stage.FILTERED,),
    "Search": (Stage.NOT_SEARCHED, Stage.REPEATS, Stage.NOT_A_CANDIDATE),
    "Rerank": (Stage.RERANKED_DOWN,),
    "Weights": (Stage.OUTWEIGHED,),
    "Cut": (Stage.CUT_BY_K, Stage.CUT_BY_BUDGET),
    "Gate": (Stage.GATED,),
    "Answer": (Stage.IGNORED,),
}
_HEADINGS = {Stage.OTHER_TASK: "In another task", Stage.OTHER_AGENT: "Another agent's"}


def show(view: View, bench: Bench, trace: Trace) -> None:
    picking, answering = st.columns([36, 64], gap="medium")
    with picking, st.container(gap="xsmall"):
        _picker(view, bench, trace)
    with answering, st.container(gap="xsmall", key="why-not"):
        if bench.selected is None:
            hint = "This shows the first stage that lost it, and the smallest change that brings it back."
            markup.show(div("empty", div("heading", "Pick the memory that you expected"), hint))
            return
        try:
            with st.spinner("Trying fixes…"):
                answer = _answer(view, bench, trace, bench.selected)
        except NotFoundError as error:
            markup.show(markup.callout(str(error), palette.BAD))
            return
        markup.show(_diagnosis(answer))
        _next_step(view, bench, answer)


def _picker(view: View, bench: Bench, trace: Trace) -> None:
    typed = st.text_input(
        "Which memory did you expect?",
        placeholder="Some of its words",
        icon=":material/search:",
        key="expected",
        max_chars=500,
    ).strip()
    try:
        found = view.workspace.inquiry.find(typed, bench.scope) if typed else _near_misses(trace)
    except InvalidInputError:  # Nothing is left of it once it has been cleaned.
        found = []
    if not found:
        nothing = (
            "No memory or refused write has these words. It may never have been said, or have been purged."
        )
        markup.show(
            div("muted", nothing if typed else "Refused writes, the trash and the archive are searched too.")
        )
        return
    options = [_option(n, sought, bench, trace, typed) for n, sought in enumerate(found[:_LISTED])]
    markup.linked(
        div("options", div("muted", "Best matches" if typed else "Came close"), options),
        key="options",
        on_cite=lambda number: bench.select(found[number].id),
    )


def _near_misses(trace: Trace) -> Sequence[Sought]:
    ids = dict.fromkeys(candidate.memory_id for candidate in (*fates.left_out(trace), *trace.candidates))
    return [trace.memories[memory_id] for memory_id in ids if memory_id in trace.memories]


def _option(number: int, sought: Sought, bench: Bench, trace: Trace, typed: str) -> Markup:
    if not isinstance(sought, MemoryRecord):
        notes = [markup.badge("refused", palette.BAD)]
    else:
        candidate = candidate_in(trace, sought.id)
        status = None if sought.status is Status.LIVE else sought.status
        fate = span("fate", fates.NAMES[candidate.fate] if candidate else status)
        notes = [markup.tier_badge(sought.tier), fate, span("muted one-line", words.day(sought.occurred_at))]
    kept = any(c.memory_id == sought.id and c.fate is Fate.EVIDENCE for c in trace.candidates)
    return tag(
        "button",
        f"option label{' chosen' * (sought.id == bench.selected)}",
        div("two-lines", highlighting.snippet(sought.text, typed or fates.searched_words(trace))),
        div("row", notes),
        colour=palette.GOOD if kept else palette.BAD,
        data_cites=str(number),
    )


def _answer(view: View, bench: Bench, trace: Trace, memory_id: str) -> WhyNot:
    inquiry, zone = view.workspace.inquiry, words.viewer_zone()

    def ask() -> WhyNot:
        if bench.live:
            return inquiry.ask(bench.request(view, bench.setup), memory_id, bench.scope, zone)
        return inquiry.ask_of(trace, memory_id, view.scope, zone)

    return bench.kept(view, ("why not", trace.id, memory_id), ask)


def _diagnosis(answer: WhyNot) -> Markup:
    lost_at = next((n for n, stages in enumerate(_JOURNEY.values()) if answer.stage in stages), len(_JOURNEY))
    steps = (
        div(state, span("", {"passed": "✓", "failed": "✕"}.get(state)), name)
        for n, name in enumerate(_JOURNEY)
        for state in ["passed" if n < lost_at else "failed" if n == lost_at else "unreached"]
    )
    heading = _HEADINGS.get(answer.stage, answer.stage.replace("_", " ").capitalize())
    return div(
        "diagnosis stack",
        div("typed quote", highlighting.marked(answer.text, fates.searched_words(answer.trace))),
        div("journey", steps),
        div(
            "callout cause",
            div("heading", heading),
            div("typed", answer.explanation),
            colour=palette.GOOD if answer.stage is Stage.RETRIEVED else palette.BAD,
        ),
    )


def _next_step(view: View, bench: Bench, answer: WhyNot) -> None:
    if fix := answer.fix:
        proven = div(
            "row", span("heading", "The smallest fix"), span("end", markup.badge("✓ proven", palette.GOOD))
        )
        markup.show(
            div(
                "callout fix",
                proven,
                div("typed", fix.description),
                div("muted", answer.advice),
                colour=palette.ACCENT,
            )
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Apply the fix", type="primary", on_click=_apply, args=(view, bench, fix))
            markup.show(
                div(
                    "muted",
                    "You can undo this." if fix.plan else "It only moves the controls, until you save them.",
                )
            )
    elif answer.stage is not Stage.RETRIEVED:
        markup.show(markup.callout(answer.advice, palette.EXPIRED))
    else:
        _keep_it_fixed(view, bench, answer)


def _keep_it_fixed(view: View, bench: Bench, answer: WhyNot) -> None:
    if bench.question is None:
        return
    saved = view.workspace.store.policy()
    unsaved = bench.setup.policy(saved) != saved
    if unsaved:
        markup.show(
            markup.callout(
                "This is with the controls as they stand. Save them to keep it so.", palette.UNSURE
            )
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if unsaved:
            with st.container(width="content"):
                controls.save_button("Save the settings", bench.setup, saved, key="save-fix")
        save_check_button(
            bench.question.query,
            filters=bench.setup.filters,
            must=(answer.memory_id,),
            scope=bench.scope,
            key="keep-fixed",
        )
        markup.show(div("muted", "A check warns of any job or policy that would lose it again."))


def _apply(view: View, bench: Bench, fix: Fix) -> None:
    with notices.reporting(view):
        if fix.plan:
            receipt = view.workspace.applier.apply(fix.plan, view.scope)
            notices.announce(view, f"Fixed. {fix.description}", receipt)
            if receipt.id is None:
                return
        else:
            view.desk.notices.append(Notice(f"Set in the controls. {fix.description}"))
        setup = bench.setup
        changes, filters = {**setup.changes, **fix.policy}, replace(setup.filters, **fix.filters)
        bench.adopt(replace(setup, changes=changes, filters=filters))
        bench.select(fix.memory_id)
