"""The Why not? tab: see where the expected memory was lost, fix that, and keep it fixed."""

import streamlit as st
from markupsafe import Markup

from memory.core.errors import NotFoundError
from memory.core.record import MemoryRecord
from memory.core.text import counted, shorten
from memory.core.trace import Trace
from memory.services.values import Fix, Stage, WhyNot
from memory.ui import links, markup, notices, palette, plan_words, words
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
    Stage.IGNORED: "Not the answer",
}
_AMONG_THE_LIVE = [stage for step in ("Rerank", "Weights", "Cut", "Answer") for stage in _JOURNEY[step]]
_HINT = "This shows the first stage that lost it, and the smallest change that brings it back."
_UNSAVED = "This is with the controls as they stand. Save them to keep it so."


def show(view: View, bench: Workbench, trace: Trace) -> None:
    choosing, answering = st.columns([36, 64], gap="medium")
    with choosing, st.container(gap="xsmall"):
        memory_id = bench.expected = memory_picker.picked(view, bench, trace)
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
            _offer(view, bench, answer.fix, answer.advice)
        elif answer.stage is not Stage.RETRIEVED:
            markup.show(markup.callout(answer.advice, palette.EXPIRED))
        if answer.stage is not Stage.REFUSED:
            _next_steps(view, bench, answer)
        if answer.fix:
            markup.show(side_by_side.outcome("The evidence with this fix", answer.trace, answer.fix.proof))


def _answer(view: View, bench: Workbench, trace: Trace, memory_id: str) -> WhyNot:
    def ask() -> WhyNot:
        recall, scope = (bench.request(view, bench.setup), bench.scope) if bench.live else (trace, view.scope)
        return view.services.why_not.explain(
            recall, scope, memory_id=memory_id, zone=words.viewer_zone(), as_reply=True
        )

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


def _offer(view: View, bench: Workbench, fix: Fix, advice: str) -> None:
    markup.show(
        div(
            "callout fix",
            div("row", span("heading", "The smallest fix"), span("end", _outcome(fix))),
            div("typed", fix.description),
            div("muted typed", advice),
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


def _outcome(fix: Fix) -> Markup:
    if fix.side_effects:
        return markup.badge(f"changes {counted(len(fix.side_effects), 'other answer')}", palette.UNSURE)
    if fix.leads:
        return markup.badge("✓ answers this question", palette.GOOD)
    return markup.badge("retrieved, but not the answer", palette.UNSURE)


def _next_steps(view: View, bench: Workbench, answer: WhyNot) -> None:
    saved, lead = view.services.settings.policy(), answer.trace.lead
    is_found = answer.stage is Stage.RETRIEVED
    unsaved = is_found and bench.live and bench.setup.to_save(saved) != saved
    if unsaved:
        markup.show(markup.callout(_UNSAVED, palette.UNSURE))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if unsaved and st.button("Save the settings", type="primary"):
            confirm_policy(bench.setup.to_save(saved))
        if bench.question:
            save_check_button(
                bench.question.query,
                filters=bench.setup.filters,
                answer_id=answer.memory_id,
                scope=bench.scope,
                key="keep-fixed",
            )
        if is_found:
            markup.show(div("muted", "A check warns of any job or policy that would lose it again."))
            return
        if lead and lead.memory_id != answer.memory_id and answer.stage in _AMONG_THE_LIVE:
            st.button(
                "Replace the wrong memory",
                help="The memory that the reply quotes first leaves recall, and becomes this one's history.",
                on_click=_replace,
                args=(view, bench, lead.memory, answer.memory_id),
            )
        links.to_memory(answer.memory_id, label="Reword it in Memories")


def _replace(view: View, bench: Workbench, wrong: MemoryRecord, right_id: str) -> None:
    with notices.reporting(view):
        receipt = view.services.memories.replace(wrong.id, right_id, view.scope)
        notices.announce(view, f"Replaced “{shorten(wrong.text, 60)}”.", receipt)
        bench.adopt(bench.setup)
        bench.select(right_id)


def _apply(view: View, bench: Workbench, fix: Fix) -> None:
    with notices.reporting(view):
        if fix.plan:
            receipt = view.services.plans.apply(fix.plan, view.scope)
            notices.announce(view, f"Applied the fix. {plan_words.sentence(fix.plan, done=True)}.", receipt)
            if receipt.id is None:
                return
        else:
            view.state.notices.append(Notice("Set the controls as the fix says, and saved nothing."))
        bench.adopt(bench.setup.with_fix(fix))
        bench.select(fix.memory_id)
