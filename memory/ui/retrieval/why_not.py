"""The Why not? tab: see where the expected memory was lost, fix that, and keep it fixed."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from memory.core.errors import NotFoundError
from memory.core.trace import Trace
from memory.services.values import Fix, Stage, WhyNot
from memory.ui import links, markup, notices, palette, words
from memory.ui.markup import div, span
from memory.ui.policy_dialog import confirm_policy
from memory.ui.quality.check_dialog import save_check_button
from memory.ui.retrieval import fates, highlighting, memory_picker, side_by_side
from memory.ui.retrieval.workbench import Workbench
from memory.ui.session import Notice, View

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
_HEADINGS = {
    Stage.OTHER_TASK: "In another task",
    Stage.OTHER_AGENT: "Another agent's",
    Stage.REPEATS: "Repeats live memories",
}
_HINT = "This shows the first stage that lost it, and the smallest change that brings it back."
_UNSAVED = "This is with the controls as they stand. Save them to keep it so."


def show(view: View, bench: Workbench, trace: Trace) -> None:
    choosing, answering = st.columns([36, 64], gap="medium")
    with choosing, st.container(gap="xsmall"):
        memory_id = memory_picker.picked(view, bench, trace)
    with answering, st.container(gap="xsmall", key="why-not"):
        if memory_id is None:
            markup.show(div("empty", div("heading", "Pick the memory that you expected"), _HINT))
            return
        try:
            with st.spinner("Trying fixes…"):
                answer = _answer(view, bench, trace, memory_id)
        except NotFoundError as error:
            markup.show(markup.callout(str(error), palette.BAD))
            return
        markup.show(_diagnosis(answer))
        if answer.fix:
            _offer(view, bench, answer, answer.fix)
        elif answer.stage is Stage.RETRIEVED:
            _keep_it_fixed(view, bench, answer)
        else:
            markup.show(markup.callout(answer.advice, palette.EXPIRED))
            if answer.stage is not Stage.REFUSED:
                links.to_memory(memory_id)


def _answer(view: View, bench: Workbench, trace: Trace, memory_id: str) -> WhyNot:
    def ask() -> WhyNot:
        recall, scope = (bench.request(view, bench.setup), bench.scope) if bench.live else (trace, view.scope)
        return view.services.why_not.explain(recall, scope, memory_id=memory_id, zone=words.viewer_zone())

    return bench.cached(view, ("why not", trace.id, memory_id), ask)


def _diagnosis(answer: WhyNot) -> Markup:
    heading = _HEADINGS.get(answer.stage, answer.stage.replace("_", " ").capitalize())
    return div(
        "diagnosis stack",
        div("typed quote", highlighting.marked(answer.text, fates.searched_words(answer.trace))),
        _journey(answer.stage),
        div(
            "callout cause",
            div("heading", heading),
            div("typed", answer.explanation),
            colour=palette.GOOD if answer.stage is Stage.RETRIEVED else palette.BAD,
        ),
    )


def _journey(stage: Stage) -> Markup:
    steps, state, sign = [], "passed", "✓"
    for name, losses in _JOURNEY.items():
        if stage in losses:
            steps.append(div("failed", span("", "✕"), name))
            state, sign = "unreached", ""
        else:
            steps.append(div(state, span("", sign), name))
    return div("journey", steps)


def _offer(view: View, bench: Workbench, answer: WhyNot, fix: Fix) -> None:
    proven = ("✓ proven", palette.GOOD) if fix.answered else ("✓ retrieved, but no answer", palette.UNSURE)
    markup.show(
        div(
            "callout fix",
            div("row", span("heading", "The smallest fix"), span("end", markup.badge(*proven))),
            div("typed", fix.description),
            div("muted", answer.advice),
            colour=palette.ACCENT,
        )
    )
    effects = {
        "You can undo this.": fix.plan,
        "A setting only moves its control, until you save it.": fix.policy,
    }
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.button("Apply the fix", type="primary", on_click=_apply, args=(view, bench, fix))
        markup.show(div("muted", " ".join(effect for effect, applies in effects.items() if applies)))
    markup.show(side_by_side.outcome("The evidence with this fix", answer.trace, fix.proof))


def _keep_it_fixed(view: View, bench: Workbench, answer: WhyNot) -> None:
    if bench.question is None:
        return
    saved = view.services.settings.policy()
    unsaved = bench.live and bench.setup.policy(saved) != saved
    if unsaved:
        markup.show(markup.callout(_UNSAVED, palette.UNSURE))
    with st.container(horizontal=True, vertical_alignment="center"):
        if unsaved and st.button("Save the settings", type="primary"):
            confirm_policy(bench.setup.policy(saved))
        save_check_button(
            bench.question.query,
            filters=bench.setup.filters,
            answer_id=answer.memory_id,
            scope=bench.scope,
            key="keep-fixed",
        )
        markup.show(div("muted", "A check warns of any job or policy that would lose it again."))


def _apply(view: View, bench: Workbench, fix: Fix) -> None:
    with notices.reporting(view):
        if fix.plan:
            receipt = view.services.plans.apply(fix.plan, view.scope)
            notices.announce(view, f"Applied. {fix.description}", receipt)
            if receipt.id is None:
                return
        else:
            view.state.notices.append(Notice(f"Set in the controls. {fix.description}"))
        setup = bench.setup
        changes, filters = {**setup.changes, **fix.policy}, replace(setup.filters, **fix.filters)
        bench.adopt(replace(setup, changes=changes, filters=filters))
        bench.select(fix.memory_id)
