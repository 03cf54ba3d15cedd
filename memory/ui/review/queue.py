"""The inbox: a filter, one page of proposals, and the buttons that decide on them."""

from collections.abc import Callable, Sequence

import streamlit as st

from memory.services.values import Inbox, Proposal
from memory.ui import markup, sidebar
from memory.ui.markup import div
from memory.ui.review import decisions
from memory.ui.review.kinds import LOOKS
from memory.ui.review.rows import proposal_row
from memory.ui.session import View

_PAGE_SIZE = 20
_ALL = "all"

Decide = Callable[[View, Sequence[Proposal]], None]


def show(view: View, inbox: Inbox) -> bool:
    """Returns whether it opened the dialog to edit a proposal."""
    if not inbox.proposals:
        _empty(inbox)
        return False
    toolbar = st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall")
    listing = st.container(key="proposals", gap="xsmall")
    select_all = toolbar.container(width="content")
    with toolbar:
        wanted = st.segmented_control(
            "Type",
            [_ALL, *(look.plural for look in LOOKS.values())],
            default=_ALL,
            required=True,
            format_func=str.capitalize,
            key="review-type",
            label_visibility="collapsed",
        )
        st.space("stretch")
    matching = [p for p in inbox.proposals if wanted in (_ALL, LOOKS[p.job].plural)]
    page = _page_of(matching, f"review-page-{wanted}")

    with listing:
        for proposal in page:
            _row(view, proposal)
        if not page:
            markup.show(div("empty", div("heading", f"No {wanted}"), "Choose All to see the rest."))
    picked = [proposal for proposal in page if st.session_state[_pick_key(proposal)]]
    with select_all:
        _select_all(page, picked)
    with toolbar.container(horizontal=True, wrap=False, gap="xsmall", width="content"):
        _bulk(view, "Accept", decisions.accept, picked)
        _bulk(view, "Reject", decisions.reject, picked)
    return any(st.session_state[f"edit-{proposal.id}"] for proposal in page)


def _page_of(proposals: Sequence[Proposal], key: str) -> Sequence[Proposal]:
    pages = -(-len(proposals) // _PAGE_SIZE)
    if pages <= 1:
        return proposals
    if st.session_state.get(key, 1) > pages:  # The whole of the last page has been decided.
        st.session_state[key] = pages
    with st.container(horizontal=True, vertical_alignment="center"):
        start = (st.pagination(pages, key=key) - 1) * _PAGE_SIZE
        page = proposals[start : start + _PAGE_SIZE]
        markup.show(div("muted", f"{start + 1:,}–{start + len(page):,} of {len(proposals):,}"))
    return page


def _row(view: View, proposal: Proposal) -> None:
    id_ = proposal.id
    with st.container(key=f"proposal-{id_}", border=True, horizontal=True, wrap=False, gap="xsmall"):
        st.checkbox("Select", key=_pick_key(proposal), label_visibility="collapsed")
        markup.show(proposal_row(proposal))
        with st.container(key=f"decide-{id_}", horizontal=True, wrap=False, gap="xxsmall", width="content"):
            st.button(
                "Accept",
                key=f"accept-{id_}",
                size="small",
                help=LOOKS[proposal.job].effect,
                on_click=decisions.accept,
                args=(view, [proposal]),
            )
            if st.button("Edit", key=f"edit-{id_}", size="small", disabled=proposal.memory.card is not None):
                decisions.edit(view, proposal)
            st.button(
                "Reject",
                key=f"reject-{id_}",
                size="small",
                on_click=decisions.reject,
                args=(view, [proposal]),
            )


def _select_all(page: Sequence[Proposal], picked: Sequence[Proposal]) -> None:
    def toggle() -> None:
        _pick(page, st.session_state["review-all"])

    st.session_state["review-all"] = bool(page) and len(picked) == len(page)
    st.checkbox("Select all", key="review-all", on_change=toggle, disabled=not page)


def _bulk(view: View, verb: str, decide: Decide, picked: Sequence[Proposal]) -> None:
    def run() -> None:
        decide(view, picked)
        _pick(picked, False)

    st.button(
        f"{verb} {len(picked)} selected" if picked else f"{verb} selected",
        key=f"review-{verb}",
        type="primary" if decide is decisions.accept else "secondary",
        disabled=not picked,
        on_click=run,
    )


def _pick(proposals: Sequence[Proposal], picked: bool) -> None:
    for proposal in proposals:
        st.session_state[_pick_key(proposal)] = picked


def _pick_key(proposal: Proposal) -> str:
    return f"pick-{proposal.id}"


def _empty(inbox: Inbox) -> None:
    if not inbox.memories:
        heading, why = "Nothing is remembered yet", "Tell the agent something, or import a conversation."
    elif inbox.scanned < inbox.memories:
        heading, why = "Nothing to review so far", "The scan is still looking for duplicates and updates."
    else:
        heading = "Nothing to review"
        why = "When you repeat yourself, change your mind, or keep relying on a memory, it shows here."
    with st.container(border=True, key="all-clear", gap="xsmall", horizontal_alignment="center"):
        markup.show(div("empty", div("heading", heading), div("muted", why)))
        st.page_link(
            "pages/chat.py", label="Go to Chat", icon=":material/forum:", query_params=sidebar.address()
        )
