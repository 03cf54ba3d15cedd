"""How many memories each filter and each stage removed."""

from collections import Counter
from collections.abc import Iterator, Mapping

from markupsafe import Markup

from memory.core.trace import Fate, Trace
from memory.ui import markup, palette
from memory.ui.markup import div, span, tag
from memory.ui.retrieval import fates

_FILTERS = {
    "kinds": "another kind",
    "tiers": "another tier",
    "factualities": "another factuality",
    "tags": "lacks a tag",
    "max_age": "too old",
    "where": "other metadata",
    "since": "before the period",
    "until": "after the period",
    "key": "another key",
}
_STAGES = (Fate.REPEATS, Fate.NOT_RERANKED, Fate.CUT_BY_K, Fate.CUT_BY_BUDGET)


def chart(trace: Trace, removals: Mapping[str | None, int] | None) -> Markup:
    """`removals` count the whole store. A stored trace knows only of its own candidates."""
    ended = Counter(candidate.fate for candidate in trace.candidates)
    counts = removals or Counter[str | None](candidate.fate for candidate in trace.candidates)
    steps = [
        (name, counts.get(cause, 0), palette.BAD)
        for cause, name in (*fates.REMOVED.items(), *_FILTERS.items())
    ]
    if removals:
        found = ended[Fate.EVIDENCE] + sum(ended[fate] for fate in _STAGES)
        steps.append(("found by no search", max(removals.get(None, 0) - found, 0), palette.EXPIRED))
    steps += [(fates.NAMES[fate], ended[fate], palette.EXPIRED) for fate in _STAGES]
    total = ended[Fate.EVIDENCE] + sum(removed for _, removed, _ in steps)

    def rows() -> Iterator[Markup]:
        left = total
        yield from _row(
            "stored" if removals else "candidates", f"{total:,}", min(total, 1), 0, palette.ACCENT
        )
        for name, removed, colour in steps:
            if removed:
                left -= removed
                yield from _row(name, f"−{removed:,}", left / total, removed / total, colour)
        yield from _row("evidence", f"{left:,}", left / (total or 1), 0, palette.ACCENT)

    return div("stack", markup.title("Funnel", "what each step removed"), div("table funnel", rows()))


def _row(name: str, figure: str, left: float, removed: float, colour: str) -> Iterator[Markup]:
    yield span("" if removed else "heading", name)
    parts = (
        tag("div", part, style=f"width: {share:.1%}")
        for part, share in (("left", left), ("removed", removed))
        if share
    )
    yield div("band", parts, colour=colour)
    yield span("muted" if removed else "heading", figure)
