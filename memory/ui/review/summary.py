"""Around the inbox: the headline figures, the state of the scan, and what nearly made the queue."""

from collections import Counter

import streamlit as st

from memory.core.plan import Job
from memory.core.policy import Policy
from memory.core.text import counted, noun
from memory.services.values import Inbox
from memory.ui import markup, palette, refresh, words
from memory.ui.markup import div, span
from memory.ui.review.kinds import LOOKS
from memory.ui.review.rows import near_miss_row
from memory.ui.session import View

_NEAR_MISSES_SHOWN = 12
_POLL_SECONDS = 2


def headline(inbox: Inbox) -> None:
    counts = Counter(proposal.job for proposal in inbox.proposals)
    spare = sum(len(proposal.replaces) for proposal in inbox.proposals if proposal.job is Job.MERGE)
    units = {
        Job.SUPERSEDE: "facts that may have changed",
        Job.MERGE: f"{counted(spare, 'wording')} to spare",
        Job.PROMOTE: "often cited",
        Job.DEMOTE: "poor and unused",
    }
    entries = (
        (counts[job], noun(counts[job], look.name, look.plural), units[job]) for job, look in LOOKS.items()
    )
    with st.container(key="headline"):
        markup.show(markup.figures(*entries))


def show(view: View, inbox: Inbox, *, follow_scan: bool) -> None:
    with st.container(border=True, key="scan", gap="xsmall"):
        _scan(view, inbox, follow=follow_scan and inbox.scanned < inbox.memories)
        if inbox.left_to_the_rules:
            _model_failure(view, inbox)
    with st.container(border=True, key="near-misses", gap="xsmall"):
        misses = inbox.near_misses
        markup.show(markup.title("Near misses", "and what they lack"))
        more = len(misses) - _NEAR_MISSES_SHOWN
        markup.show(
            div(
                "stack",
                map(near_miss_row, misses[:_NEAR_MISSES_SHOWN]),
                div("muted", f"…and {more:,} more.") if more > 0 else None,
                None if misses else div("muted", "No memory is one step from a promotion or the archive."),
            )
        )
    with st.container(border=True, key="criteria"):
        _criteria(view.services.settings.policy())


def _criteria(policy: Policy) -> None:
    rules = {
        Job.SUPERSEDE: "One speaker gives another value, number or date.",
        Job.MERGE: "The same claim, with the same names, numbers and negation.",
        Job.PROMOTE: f"Cited {counted(policy.promotion_references, 'time')}, "
        f"with a quality of {policy.promotion_quality:.2f} or more.",
        Job.DEMOTE: f"Long tier, not cited for {words.duration(policy.demotion_idle)}, "
        f"with a quality below {policy.demotion_quality:.2f}.",
    }
    cells = (
        cell
        for job, look in LOOKS.items()
        for cell in (markup.badge(look.name, look.colour), span("muted", rules[job]))
    )
    markup.show(div("stack", markup.title("What is proposed"), div("criteria", cells)))


def _scan(view: View, inbox: Inbox, *, follow: bool) -> None:
    def draw() -> bool:
        scanned, total = inbox.scanned, inbox.memories
        if follow:
            scanned, total = view.services.review.scan_progress(view.scope)
        if scanned < total:
            state, detail = f"{scanned:,} of {total:,}", "More duplicates and updates may turn up."
        else:
            state, detail = "up to date", f"{words.memories(total)} looked up."
        progress = markup.bar(scanned / total) if scanned < total else None
        markup.show(div("stack", markup.title("Similarity scan", state), progress, div("muted", detail)))
        return scanned == total

    refresh.watch(draw, every=_POLL_SECONDS if follow else None)


def _model_failure(view: View, inbox: Inbox) -> None:
    effect = f"The chat model could not label {counted(inbox.left_to_the_rules, 'pair')}, so the rules did."
    if inbox.model_failure:
        markup.show(markup.caution(f"{effect} {inbox.model_failure}"))
    else:
        markup.show(markup.callout(effect, palette.UNSURE))
    st.button(
        "Ask it again", size="small", on_click=view.services.review.ask_the_model_again, args=(view.scope,)
    )
