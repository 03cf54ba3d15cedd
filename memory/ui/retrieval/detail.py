"""One memory in full, with what the recall made of it."""

from collections.abc import Callable, Iterable, Iterator

import streamlit as st
from markupsafe import Markup

from memory.core.days import written_period
from memory.core.record import MemoryRecord, Status
from memory.core.trace import Candidate, Signals, Timing, Trace, Verdict, Wants
from memory.services.values import candidate_in, places
from memory.ui import links, markup, palette, words
from memory.ui.markup import div, span
from memory.ui.retrieval import fates, highlighting, score_bars
from memory.ui.retrieval.workbench import WHY_NOT, Workbench

_SHORTCOMINGS = {
    "wrong_subject": "about someone or something else",
    "lacks_answer": "lacks the time or amount asked for",
    "lacks_topic": "lacks a name or a number that the question gives",
    "unknown_name": "nothing that was found has that name",
    "not_stated": "a question, a supposition or another's words",
    "other_language": "in another language",
}
_WANTS = {
    Wants.ALL: "that wants all",
    Wants.COUNT: "that counts",
    Wants.FIRST: "that wants the earliest",
    Wants.LAST: "that wants the latest",
    Wants.EARLIER: "that wants an earlier value",
}
_TIMINGS: dict[Timing | None, str] = {
    Timing.WITHIN: "in the period",
    Timing.SOON_AFTER: "said soon after the period",
    Timing.OUTSIDE: "of another time",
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
    shared = "Shared" if memory.shared else None
    return " · ".join(
        filter(None, (shared, words.said_on(memory.occurred_at), source.speaker, place, memory.factuality))
    )


def how_it_was_read(trace: Trace) -> Markup | None:
    period = f"about {written_period(trace.period)} (UTC)" if trace.period else None
    parts = list(filter(None, (period, _WANTS.get(trace.wants))))
    return div("muted", f"Read as a question {', '.join(parts)}.") if parts else None


def standing(memory: MemoryRecord, candidate: Candidate | None) -> Iterator[Markup | None]:
    """Badges for how it stands to the question's period, and to the other evidence."""
    yield _earlier(candidate)
    if memory.status is Status.SUPERSEDED and candidate and candidate.score:
        yield markup.badge("replaced", palette.UNSURE)
    if candidate and candidate.chained:
        why = "It shares a name with the evidence beside it, and they answer together."
        yield markup.tag("span", "badge", "chain", colour=palette.UNSURE, title=why)
    if candidate and (candidate.timing or candidate.period):
        named = f"speaks of {written_period(candidate.period)}" if candidate.period else None
        yield span("muted", ", ".join(filter(None, (_TIMINGS.get(candidate.timing), named))))


def _earlier(candidate: Candidate | None) -> Markup | None:
    if not (candidate and candidate.outdated):
        return None
    why = "A newer memory gives another value, so that one leads."
    return markup.tag("span", "badge", "earlier", colour=palette.UNSURE, title=why)


def best_marked(
    text: str, candidate: Candidate | None, draw: Callable[[str], Iterable[str]] = lambda part: [part]
) -> Iterator[str]:
    """The text, with the sentence that matched best set off from the rest."""
    if not (candidate and candidate.sentence):
        yield from draw(text)
        return
    start, end = candidate.sentence
    yield from draw(text[:start])
    yield markup.tag("span", "best", draw(text[start:end]), title="The sentence that matches best")
    yield from draw(text[end:])


def _card(trace: Trace, memory: MemoryRecord, candidate: Candidate | None) -> Markup:
    score = candidate and candidate.score
    colour, query = fates.colours(trace).get(memory.id, palette.EXPIRED), fates.searched_words(trace)
    return div(
        "one-memory stack",
        div(
            "row wraps",
            markup.badge(fates.name_of(memory.id, trace), colour),
            markup.tier_badge(memory.tier),
            standing(memory, candidate),
            span("muted one-line", memory.kind.replace("_", " ")),
            span("end heading", f"{score.total:.2f}") if score else None,
        ),
        div("typed", best_marked(memory.text, candidate, lambda part: highlighting.marked(part, query))),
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
    if round(signals.subject_gap, 2):
        yield f"{signals.subject_gap:.0%} short of naming the question's subject"
    if round(signals.contrast, 2):
        yield "has another word in place of one of the question's"
    if signals.states_attribute:
        yield "states the very thing asked for"
    yield from (text for name, text in _SHORTCOMINGS.items() if getattr(signals, name))
