"""A trace as HTML. Every number is read from the trace; none is worked out again."""

from collections import Counter
from dataclasses import asdict

from markupsafe import Markup

from memory.core.record import MemoryRecord
from memory.core.trace import Evidence, Fate, Score, Trace
from memory.ui import markup, palette, words
from memory.ui.markup import div, span

_FACTORS = {
    "relevance": "How well it matches the query",
    "freshness": "Falls with age",
    "confidence": "How far its source is trusted",
    "importance": "How much it matters",
    "currency": "A newer memory may have replaced it",
}
_REMOVED = {
    Fate.EXPIRED: "expired",
    Fate.TRASHED: "trashed",
    Fate.SUPERSEDED: "superseded",
    Fate.ARCHIVED: "archived",
    Fate.OTHER_TASK: "in another task",
    Fate.OTHER_AGENT: "another agent's",
    Fate.FILTERED: "filtered out",
}
_NEAR_THE_TOP = 3


def cards(trace: Trace, *, focused: int | None, cited: set[int]) -> Markup:
    return div(
        "stack", (_card(item, item.number == focused, item.number in cited) for item in trace.evidence)
    )


def left_out(trace: Trace) -> Markup:
    """The memories that led a search but could not be used: often the reason for a missing answer."""
    lines = [
        markup.memory_line(trace.memories[candidate.memory_id], _REMOVED[candidate.fate])
        for candidate in trace.candidates
        if candidate.fate in _REMOVED
        and candidate.memory_id in trace.memories
        and any(hit and hit.rank <= _NEAR_THE_TOP for hit in (candidate.dense, candidate.keyword))
    ]
    return div("preview stack", div("heading", "Matched well, but left out") if lines else None, lines)


def funnel(trace: Trace) -> str:
    fates = Counter(candidate.fate for candidate in trace.candidates)
    reranked = sum(candidate.reranked is not None for candidate in trace.candidates)
    steps = [f"{len(trace.candidates)} found", f"{reranked} reranked" if reranked else None]
    return " → ".join(filter(None, (*steps, f"{fates[Fate.EVIDENCE]} used as evidence")))


def stage_times(trace: Trace) -> Markup:
    longest = max(trace.stage_ms.values(), default=0) or 1
    return div(
        "table",
        (
            cell
            for stage, ms in trace.stage_ms.items()
            for cell in (span("", stage), markup.bar(ms / longest), span("muted", words.milliseconds(ms)))
        ),
    )


def _card(item: Evidence, focused: bool, cited: bool) -> Markup:
    memory, candidate = item.memory, item.candidate
    support = f" · support {candidate.support:.0%}" if candidate.support is not None else ""
    return div(
        f"evidence stack{' focused' * focused}",
        div(
            "row",
            span("cite", str(item.number), colour=None if cited else palette.EXPIRED),
            markup.tier_badge(memory.tier),
            span("muted one-line", memory.kind.replace("_", " ") + support),
            span("end heading", f"{item.score:.2f}"),
        ),
        div("typed", item.text),
        markup.tag("div", "meta one-line", _origin(memory), title=_origin(memory)),
        _factors(candidate.score) if candidate.score else None,
    )


def _factors(score: Score) -> Markup:
    shown = {name: value for name, value in asdict(score).items() if name != "currency" or value < 1}
    return div(
        "factors",
        (
            markup.tag(
                "div",
                "",
                span("", "recency" if name == "currency" else name),
                div("", f"{value:.2f}"),
                markup.bar(value),
                title=_FACTORS.get(name, ""),
            )
            for name, value in shown.items()
        ),
    )


def _origin(memory: MemoryRecord) -> str:
    source = memory.source
    place = " › ".join(filter(None, (source.title or source.uri or source.type, source.section)))
    return " · ".join(filter(None, (words.day(memory.occurred_at), source.speaker, place, memory.factuality)))
