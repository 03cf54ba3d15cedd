"""The evidence of two recalls side by side, joined where it is the same."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from markupsafe import Markup

from memory.core.trace import Trace
from memory.services.values import Difference, Shift, candidate_in, compare
from memory.ui import markup, palette
from memory.ui.markup import div, span
from memory.ui.retrieval import fates, highlighting, svg

COLOURS = {
    Shift.ENTERED: palette.GOOD,
    Shift.LEFT: palette.BAD,
    Shift.MOVED: palette.ACCENT,
    Shift.STAYED: palette.EXPIRED,
}


@dataclass(frozen=True, slots=True)
class Side:
    title: str
    trace: Trace
    settings: Iterable[str]  # Those in which it differs from the other side.


def chart(first: Side, second: Side, notes: Mapping[str, str]) -> Markup:
    """`notes` say, by memory, why it differs."""
    differences = compare(first.trace, second.trace)
    before = sorted((d for d in differences if d.before), key=lambda d: d.before or 0)
    after = sorted((d for d in differences if d.after), key=lambda d: d.after or 0)
    rows = max(len(before), len(after), 1)
    return div(
        "sides",
        _head(first),
        div(""),
        _head(second),
        div("", [_row(d, first.trace, notes, is_first=True) for d in before] or div("muted", "No evidence.")),
        svg.canvas(rows, (markup.tag("g", "", _link(d, rows), colour=COLOURS[d.shift]) for d in differences)),
        div(
            "", [_row(d, second.trace, notes, is_first=False) for d in after] or div("muted", "No evidence.")
        ),
    )


def outcome(title: str, before: Trace, after: Trace) -> Markup:
    """The later evidence alone, and then what it has lost."""
    differences = sorted(compare(before, after), key=lambda difference: difference.after or math.inf)
    rows = (_row(d, after if d.after else before, {}, is_first=not d.after) for d in differences)
    return div("section", _head(Side(title, after, ())), rows)


def tally(first: Trace, second: Trace) -> Markup:
    counts = Counter(difference.shift for difference in compare(first, second))
    return div(
        "row tally",
        (
            markup.badge(f"{counts[shift]} {shift}", colour if counts[shift] else palette.EXPIRED)
            for shift, colour in COLOURS.items()
        ),
    )


def _head(side: Side) -> Markup:
    gate = side.trace.gate
    verdict = fates.VERDICTS[gate.verdict] + (
        "" if gate.support is None else f" · {gate.support:.0%} support"
    )
    return div(
        "side-head",
        div(
            "row",
            span("heading", side.title),
            span("end", markup.badge(verdict, palette.VERDICTS[gate.verdict])),
        ),
        div("muted", " · ".join(side.settings)),
    )


def _link(difference: Difference, rows: int) -> Iterator[Markup]:
    before, after = difference.before, difference.after
    ends = [(x, number) for x, number in ((0.14, before), (0.86, after)) if number]
    if before and after:
        yield svg.curve([(x, number - 1) for x, number in ends], rows)
    for x, number in ends:
        yield svg.node((x, number - 1), str(number), difference.shift)


def _row(difference: Difference, trace: Trace, notes: Mapping[str, str], *, is_first: bool) -> Markup:
    candidate, shift = candidate_in(trace, difference.memory_id), difference.shift
    assert candidate is not None
    told_here = shift is Shift.LEFT if is_first else shift is not Shift.STAYED
    steps = (difference.before or 0) - (difference.after or 0)
    change = f"{'▲' if steps > 0 else '▼'} {abs(steps)}" if shift is Shift.MOVED else shift.value
    text, memory = fates.text_of(candidate, trace), trace.memories.get(difference.memory_id)
    return div(
        f"side-row {shift}",
        div(
            "label",
            markup.tag(
                "div", "one-line", highlighting.snippet(text, fates.searched_words(trace)), title=text
            ),
            div(
                "row",
                markup.tier_badge(memory.tier) if memory else None,
                (span("fate", change), span("muted one-line", notes.get(difference.memory_id)))
                if told_here
                else None,
            ),
        ),
        span("total heading", f"{candidate.score.total:.2f}" if candidate.score else None),
        colour=COLOURS[shift],
    )
