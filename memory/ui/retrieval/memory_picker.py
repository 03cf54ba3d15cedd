"""Lets the user pick the memory that they expected, from the near misses or by its words."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from memory.core.errors import InvalidInputError
from memory.core.record import MemoryRecord, Status
from memory.core.trace import Trace, Verdict
from memory.services.values import Sought, places
from memory.ui import markup, palette, words
from memory.ui.markup import div, span, tag
from memory.ui.retrieval import fates, highlighting
from memory.ui.retrieval.workbench import Workbench
from memory.ui.session import View

_LISTED = 8
_LONGEST_WORDS = 500
_NO_MATCH = "No memory or refused write has these words. It may never have been said, or have been purged."
_WHAT_IS_SEARCHED = "Refused writes, the trash and the archive are searched too."


def picked(view: View, bench: Workbench, trace: Trace) -> str | None:
    """The id of the one that was clicked, or else of the likeliest, if one stands out."""
    typed = st.text_input(
        "Which memory did you expect?",
        placeholder="Some of its words",
        icon=":material/search:",
        key=f"expected-{hash(trace.query)}",
        max_chars=_LONGEST_WORDS,
        on_change=bench.select,
        args=(None,),
    ).strip()
    found = (_with_words(view, bench, typed) if typed else _near_misses(trace))[:_LISTED]
    stands_out = typed or (trace.verdict is not Verdict.ANSWER and fates.left_out(trace))
    selected = bench.selected or (found[0].id if found and stands_out else None)
    if not found:
        markup.show(div("muted", _NO_MATCH if typed else _WHAT_IS_SEARCHED))
        return selected
    options = [
        tag(
            "button",
            f"option label{' picked' * (sought.id == selected)}",
            div("two-lines", highlighting.snippet(sought.text, typed or fates.searched_words(trace))),
            _notes(sought, trace),
            data_cites=str(number),
        )
        for number, sought in enumerate(found)
    ]
    markup.linked(
        div("options", div("muted", "Best matches" if typed else "Came close"), options),
        key="options",
        on_cite=lambda number: bench.select(found[number].id),
    )
    return selected


def _with_words(view: View, bench: Workbench, typed: str) -> Sequence[Sought]:
    try:
        return view.services.why_not.find(typed, bench.scope)
    except InvalidInputError:  # The text is empty once it has been cleaned.
        return []


def _near_misses(trace: Trace) -> Sequence[Sought]:
    ids = dict.fromkeys(candidate.memory_id for candidate in (*fates.left_out(trace), *trace.candidates))
    return [trace.memories[memory_id] for memory_id in ids if memory_id in trace.memories]


def _notes(sought: Sought, trace: Trace) -> Markup:
    if not isinstance(sought, MemoryRecord):
        return div("row", markup.badge("refused", palette.BAD))
    fate = fates.name_of(sought.id, trace) if sought.status is Status.LIVE else sought.status
    return div(
        "row",
        markup.tier_badge(sought.tier),
        span("fate", fate, colour=palette.GOOD if sought.id in places(trace) else palette.BAD),
        span("muted one-line", words.said_on(sought.occurred_at)),
    )
