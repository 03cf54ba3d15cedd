"""The dialog that saves a policy, after showing what changes and which checks would fail."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from memory.core.policy import Policy
from memory.core.text import counted
from memory.services.values import Impact
from memory.ui import dialogs, markup, notices, palette, policy_controls, session, words
from memory.ui.markup import div, span, tag
from memory.ui.quality import impact_report
from memory.ui.session import Notice, View


@dataclass(slots=True)
class _Proposal:
    before: Policy
    after: Policy
    impacts: tuple[Impact, Impact] | None = None  # On this user's checks, and on everyone else's.

    @property
    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in self.after if value != getattr(self.before, name)}


def confirm_policy(policy: Policy) -> None:
    """Open the dialog that saves it. Call this from a page's script, and not from a callback."""
    view = session.view()
    _dialog(view, _Proposal(view.services.settings.policy(), policy))


@dialogs.dialog("Save the policy", width="medium")
def _dialog(view: View, proposal: _Proposal) -> None:
    changes = proposal.changes
    if not changes:
        st.write("That is the policy already, so there is nothing to save.")
        return
    lines = (
        div(
            "row",
            span("", policy_controls.title(name)),
            span(
                "end",
                span("muted", f"{policy_controls.in_words(name, proposal.before)} → "),
                tag("b", "", policy_controls.in_words(name, proposal.after)),
            ),
        )
        for name in changes
    )
    markup.show(div("sizes", markup.title("Changes", "for every user of this workspace"), lines))
    harmful = "size_budget" in changes and _show_surplus(view, proposal)
    if not changes.keys().isdisjoint(policy_controls.RECALL_RULES):
        harmful |= _show_checks(view, proposal)
    elif not harmful:
        markup.show(div("muted", "None of these rules takes part in a recall, so the checks were not run."))
    with st.container(horizontal=True):
        if st.button("Save anyway" if harmful else "Save", type="primary", key="confirm-policy"):
            with notices.reporting(view):
                # Only what was shown, so that a rule which another tab has just changed stays changed.
                view.services.settings.change_policy(**changes)
                view.state.notices.append(Notice("Saved the policy."))
            st.rerun()
        if st.button("Cancel", key="cancel-policy"):
            st.rerun()


def _show_surplus(view: View, proposal: _Proposal) -> bool:
    """Returns whether this user has more than the new budget allows."""
    with st.spinner("Weighing the store against the budget…"):
        surplus = view.services.checks.over_budget(view.scope, proposal.after)
    if not surplus.memories:
        return False
    going = words.memories(surplus.memories - len(surplus.needed))
    lines = [
        f"This user is over the new budget, so the next GC will move {going} to the trash. "
        "Any other user who is over it loses memories too."
    ]
    if surplus.needed:
        lines.append(
            f"It would also take {words.memories(len(surplus.needed))} that a passing check needs. "
            "Background GC spares those and lists them in Review, but a GC that you run does not."
        )
    listed = (
        div("candidate", div("typed", needed.check.question), div("muted one-line", needed.memory.text))
        for needed in surplus.needed
    )
    warnings = (markup.callout(line, palette.UNSURE) for line in lines)
    markup.show(div("stack", warnings, div("preview stack", listed) if surplus.needed else None))
    return True


def _show_checks(view: View, proposal: _Proposal) -> bool:
    """Returns whether any would suffer."""
    if proposal.impacts is None:
        with st.spinner("Running the checks under the new policy…"):
            proposal.impacts = view.services.checks.impact_of_policy(proposal.after, view.scope)
    mine, others = proposal.impacts
    listed = div("preview stack", map(impact_report.described, mine.losses)) if mine.losses else None
    markup.show(div("stack", div("heading", "Checks"), impact_report.verdict(mine, "this policy"), listed))
    if others.checks:  # Counted only, since their words are not this user's to see.
        text = (
            f"Of other users' {counted(len(others.checks), 'check')}, {len(others.losses)} would newly fail."
        )
        markup.show(markup.callout(text, palette.BAD if others.losses else palette.GOOD))
    return bool(mine.losses or others.losses)
