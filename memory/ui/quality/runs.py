"""The Runs tab: the tenant's checks run together, and two runs compared question by question."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from memory.core.check_run import CheckOutcome, CheckRun, Compared, compare_runs
from memory.core.policy import Policy
from memory.core.text import counted
from memory.services.values import RUNS_KEPT
from memory.ui import markup, notices, palette, policy_controls, tables, words
from memory.ui.markup import div, span, tag
from memory.ui.quality import suggestion
from memory.ui.session import View

_RUNS_SHOWN = 6
_PAGE = 15
_COLOURS = {"broken": palette.BAD, "fixed": palette.GOOD, "lower": palette.UNSURE, "higher": palette.ACCENT}
_EMPTY = "Run the checks, change the policy, and run them again to see what that did to each question."
_MEANINGS = {
    "Passed": "Checks that met every demand.",
    "Recall@k": "The share of the needed memories that were given as evidence.",
    "MRR": "The mean of 1 / the rank of the first needed memory.",
    "Answered": "Of the checks that must be answered.",
    "Declined": "Of the checks that must be declined.",
}


def show(view: View) -> None:
    evaluation = view.services.evaluation
    checks, attached = evaluation.saved_checks(view.scope), view.services.watching.attached()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        pressed = st.button(
            "Run all checks", type="primary", icon=":material/play_arrow:", disabled=not checks
        )
        targets = {"Against Memloupe": None} | {
            f"Against {name} (watched)": r for name, r in attached.items()
        }
        against = (
            st.selectbox("Against", targets, label_visibility="collapsed", width=270) if attached else ""
        )
        suggestion.button(view, checks)
        users = counted(len({check.scope.user for check in checks}), "user")
        status = st.empty()
        note = div(
            "muted", f"{counted(len(checks), 'check')} of {users}. The last {RUNS_KEPT} runs are kept."
        )
    if pressed:
        with notices.reporting(view):
            evaluation.evaluate(
                checks,
                view.scope,
                name="Saved checks",
                retriever=targets.get(against),
                progress=status.progress,
            )
        st.rerun()
    status.html(note)
    suggestion.show(view)
    if not (runs := evaluation.runs(view.scope)):
        markup.show(div("empty", div("heading", "No run is kept yet"), _EMPTY))
        return
    heads = (tag("span", "", name, title=meaning) for name, meaning in _MEANINGS.items())
    markup.show(
        div("logged", div("check-run heads muted", span("", "Run"), heads), map(_run, runs[:_RUNS_SHOWN]))
    )
    if len(runs) > 1:
        _compare(runs)


def _run(run: CheckRun) -> Markup:
    about = "" if run.retriever else _changed(Policy(), run) or "default policy"
    about += " (a model was out)" if run.degraded else ""
    figures = (f"{run.passed} of {len(run.outcomes)}", *run.figures().values())
    title = div("one-line", _label(run), " ", tag("span", "muted", about, title=about))
    return div("check-run", title, (span("", figure) for figure in figures))


def _label(run: CheckRun) -> str:
    against = f" against {run.retriever}" if run.retriever else ""
    return f"{run.name}{against}, {words.day_and_time(run.at)}"


def _changed(since: Policy, run: CheckRun) -> str:
    policy = Policy.model_validate(run.policy)
    names = (name for name in policy_controls.RECALL_RULES if getattr(policy, name) != getattr(since, name))
    return ", ".join(
        f"{policy_controls.title(name)} {policy_controls.in_words(name, policy)}" for name in names
    )


def _compare(runs: Sequence[CheckRun]) -> None:
    labelled = {f"{number}. {_label(run)}": run for number, run in enumerate(runs, start=1)}
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        before, after = (
            labelled[st.selectbox(label, labelled, index, key=f"{label}-{runs[0].id}")]
            for label, index in (("Compare", 1), ("With", 0))
        )
    pairs = compare_runs(before, after)
    counts = Counter(pair.change for pair in pairs)
    badges = (
        markup.badge(f"{n} {change}", _COLOURS.get(change, palette.EXPIRED)) for change, n in counts.items()
    )
    changed = "" if after.retriever else _changed(Policy.model_validate(before.policy), after)
    markup.show(div("row", badges, span("muted one-line", changed and f"The second has {changed}.")))
    listing, offset = st.container(), tables.page_start(len(pairs), key="compared", size=_PAGE)
    listing.html(div("logged", map(_pair, pairs[offset : offset + _PAGE])))


def _pair(pair: Compared) -> Markup:
    return div(
        "compared",
        span("", markup.badge(pair.change, _COLOURS.get(pair.change, palette.EXPIRED))),
        span("muted one-line", pair.latest.user),
        tag("div", "one-line", pair.latest.question, title=pair.latest.question),
        map(_outcome, (pair.before, pair.after)),
    )


def _outcome(outcome: CheckOutcome | None) -> Markup:
    if outcome is None:
        return span("muted", "not run")
    place = f"rank {outcome.rank}" if outcome.rank else None if outcome.recall is None else "not found"
    said = filter(
        None, ("passes" if outcome.passed else "fails", place, None if outcome.answered else "declined")
    )
    return tag("span", "muted one-line", " · ".join(said), title=" ".join(outcome.failures))
