"""Accept, edit and reject. Each acts on the proposals that were shown, even if the queue has changed."""

from collections.abc import Sequence

import streamlit as st

from memory.core.errors import MemloupeError
from memory.core.plan import Job
from memory.core.text import counted
from memory.services.values import Proposal
from memory.ui import dialogs, markup, notices, palette
from memory.ui.review.kinds import LOOKS
from memory.ui.review.rows import proposal_row
from memory.ui.session import View


def accept(view: View, shown: Sequence[Proposal]) -> None:
    with notices.reporting(view):
        for receipt, accepted in view.services.review.accept(shown, view.scope):
            notices.announce(view, _outcome(receipt.job, accepted), receipt)


def reject(view: View, shown: Sequence[Proposal]) -> None:
    with notices.reporting(view):
        receipt = view.services.review.reject(shown, view.scope)
        rejected = counted(len(shown) - len(receipt.skipped), "proposal")
        notices.announce(view, f"Rejected {rejected}, until the wording changes.", receipt)


@dialogs.dialog("Edit, then accept", width="medium")
def edit(view: View, shown: Proposal) -> None:
    markup.show(proposal_row(shown))
    with st.form(f"wording-{shown.id}", border=False):
        text = st.text_area("The wording to keep", shown.memory.text)
        if not st.form_submit_button("Save and accept", type="primary", help=LOOKS[shown.job].effect):
            return
    try:
        receipt = view.services.review.accept_edited(shown, text, view.scope)
    except MemloupeError as error:  # The dialog stays open, with what was typed.
        markup.show(markup.callout(str(error), palette.BAD))
        return
    with notices.reporting(view):
        notices.announce(view, _outcome(shown.job, 1), receipt)
    st.rerun()


def _outcome(job: Job, count: int) -> str:
    return LOOKS[job].outcome.format(counted(count, *LOOKS[job].unit))
