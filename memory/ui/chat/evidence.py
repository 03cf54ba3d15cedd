"""The Evidence tab. Every number is read from the trace, and none is worked out again."""

from collections import Counter
from dataclasses import replace

from markupsafe import Markup

from memory.core.record import Stance
from memory.core.trace import Evidence, Fate, Trace, Verdict
from memory.core.turn import Turn
from memory.ui import glossary, links, markup, palette
from memory.ui.markup import div, span, tag
from memory.ui.retrieval import detail, fates, score_bars


def show(turn: Turn, trace: Trace, focused: int | None) -> None:
    """A piece of evidence leads to its memory, and a memory that was left out to the reason."""
    cited = {citation.number for citation in turn.citations}
    positions = {candidate.memory_id: n for n, candidate in enumerate(trace.candidates)}
    cards = [
        _card(item, positions[item.memory_id], focused=item.number == focused, cited=item.number in cited)
        for item in trace.evidence
    ]
    found, left_out = div("stack", cards or div("muted", "No evidence.")), _left_out(trace)
    closest = markup.title("The closest", "not enough to answer") if cards else Markup()
    # When there was no answer, what could not be used is the more telling part.
    parts = (found, left_out) if turn.verdict is Verdict.ANSWER else (left_out, closest, found)
    shown = div("stack", detail.how_it_was_read(trace), parts, _background(trace))
    if (position := links.clicked(shown, key=f"evidence-{turn.id}")) is None:
        return
    if position >= len(trace.candidates):
        links.open_memory(trace.background[position - len(trace.candidates)].memory_id)
        return
    candidate = trace.candidates[position]
    if candidate.fate is Fate.EVIDENCE:
        links.open_memory(candidate.memory_id)
    else:
        links.open_why_not(turn.id, candidate.memory_id)


def funnel(trace: Trace) -> str:
    ended = Counter(candidate.fate for candidate in trace.candidates)
    reranked = sum(candidate.reranked is not None for candidate in trace.candidates)
    steps = [f"{len(trace.candidates)} found", f"{reranked} reranked" if reranked else None]
    end = (
        f"{ended[Fate.EVIDENCE]} used as evidence" if trace.verdict is Verdict.ANSWER else "none good enough"
    )
    return " → ".join(filter(None, (*steps, end)))


def _left_out(trace: Trace) -> Markup:
    lines = [
        tag(
            "button",
            "option",
            markup.memory_line(trace.memories[candidate.memory_id], fates.REMOVED[candidate.fate]),
            data_cites=str(trace.candidates.index(candidate)),
        )
        for candidate in fates.left_out(trace)
    ]
    heading = markup.title("Matched well, but left out", "click to see why") if lines else None
    return div("preview stack left-out", heading, lines)


def _background(trace: Trace) -> Markup:
    lines = [
        tag(
            "button",
            "option",
            markup.memory_line(replace(item.memory, text=item.text), "pinned" if item.memory.pinned else ""),
            data_cites=str(position),
        )
        for position, item in enumerate(trace.background, start=len(trace.candidates))
    ]
    heading = markup.title("Background", "for a model to bear in mind, never an answer") if lines else None
    return div("preview stack background", heading, lines)


def _card(item: Evidence, position: int, *, focused: bool, cited: bool) -> Markup:
    memory, candidate = item.memory, item.candidate
    support = f"support {candidate.support:.0%}" if candidate.support is not None else ""
    return div(
        f"evidence stack{' focused' * focused}",
        div(
            "row wraps",
            span("cite", str(item.number), colour=None if cited else palette.EXPIRED),
            markup.tier_badge(memory.tier),
            detail.standing(memory, candidate),
            markup.stance_badge(memory.stance) if memory.stance is not Stance.STATED else None,
            tag("span", "muted", support, title=glossary.TERMS["Support"]),
            span("end heading", f"{item.score:.2f}"),
        ),
        div("typed", item.text if memory.card else detail.best_marked(memory.text, candidate)),
        div(
            "row",
            tag("span", "meta one-line", detail.origin(memory), title=detail.origin(memory)),
            tag("button", "end link", "Open", data_cites=str(position), title="Open it in Memories"),
        ),
        score_bars.bars(candidate.score) if candidate.score else None,
    )
