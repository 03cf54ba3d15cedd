"""One memory in full, with what the recall made of it."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from memory.core.record import MemoryRecord
from memory.core.trace import Candidate, Signals, Trace, Verdict
from memory.services.values import candidate_in, places
from memory.ui import links, markup, palette, words
from memory.ui.markup import div, span
from memory.ui.retrieval import fates, highlighting, score_bars
from memory.ui.retrieval.workbench import WHY_NOT, Workbench

_SHORTCOMINGS = {
    "wrong_subject": "about someone or something else",
    "lacks_answer": "lacks the time, amount or name asked for",
    "lacks_topic": "never mentions the topic",
    "other_language": "in another language",
}


def show(bench: Workbench, trace: Trace, memory: MemoryRecord) -> None:
    markup.show(_card(trace, memory, candidate_in(trace, memory.id)))
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        if memory.id not in places(trace) or trace.verdict is not Verdict.ANSWER:
            st.button("Why not this one?", size="small", on_click=bench.select, args=(memory.id, WHY_NOT))
        links.to_memory(memory.id)


def origin(memory: MemoryRecord) -> str:
    source = memory.source
    place = " › ".join(filter(None, (source.title or source.uri or source.type, source.section)))
    return " · ".join(filter(None, (words.day(memory.occurred_at), source.speaker, place, memory.factuality)))


def _card(trace: Trace, memory: MemoryRecord, candidate: Candidate | None) -> Markup:
    score = candidate and candidate.score
    colour = fates.colours(trace).get(memory.id, palette.EXPIRED)
    return div(
        "one-memory stack",
        div(
            "row",
            markup.badge(fates.name_of(memory.id, trace), colour),
            markup.tier_badge(memory.tier),
            span("muted one-line", memory.kind.replace("_", " ")),
            span("end heading", f"{score.total:.2f}") if score else None,
        ),
        div("typed", highlighting.marked(memory.text, fates.searched_words(trace))),
        markup.tag("div", "meta one-line", origin(memory), title=origin(memory)),
        score_bars.bars(score) if score else None,
        div("meta", ", ".join(_support(candidate, candidate.signals)))
        if candidate and candidate.signals
        else None,
        colour=colour,
    )


def _support(candidate: Candidate, signals: Signals) -> Iterator[str]:
    yield f"{candidate.support or 0:.0%} support: has {signals.coverage:.0%} of the query's words"
    if signals.cosine is not None:
        yield f"cosine {signals.cosine:.2f}"
    if signals.logit is not None:
        yield f"reranker {signals.logit:+.1f}"
    if signals.states_attribute:
        yield "states the very thing asked for"
    yield from (text for name, text in _SHORTCOMINGS.items() if getattr(signals, name))
