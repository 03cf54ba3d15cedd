"""The rank-flow chart: a line for each candidate through the stages, ending at its text and its factors.

A column orders the lines that are shown, and each dot gives the true rank. Every number is the trace's.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from markupsafe import Markup

from memory.core.trace import Candidate, Fate, Hit, Trace
from memory.services.values import places, was_searched
from memory.ui import markup, words
from memory.ui.markup import div, span, tag
from memory.ui.retrieval import fates, highlighting, score_bars, svg

ROWS = 10
_MOST_LOST = 3


@dataclass(frozen=True, slots=True)
class _Column:
    name: str
    measure: str
    hits: Mapping[str, Hit]
    is_search: bool = False  # The two run side by side, so missing from one is not the end.


def rows_of(trace: Trace, selected: str | None) -> list[Candidate]:
    """The leaders, what led a search and was lost, and the selected one."""
    leaders = trace.candidates[: ROWS - _MOST_LOST]
    lost = [c for c in trace.candidates[len(leaders) :] if fates.led_a_search(c)]
    lost.sort(key=lambda candidate: (candidate.score is not None, fates.search_ranks(candidate)))
    wanted = {selected, *places(trace), *(c.memory_id for c in (*leaders, *lost[:_MOST_LOST]))} - {None}
    others = [c.memory_id for c in trace.candidates if c.memory_id not in wanted]
    wanted.update(others[: max(ROWS - len(wanted), 0)])
    rows = [candidate for candidate in trace.candidates if candidate.memory_id in wanted]
    ranked = [candidate for candidate in rows if candidate.fate not in fates.REMOVED]
    return ranked + sorted((c for c in rows if c.fate in fates.REMOVED), key=fates.search_ranks)


def chart(trace: Trace, rows: Sequence[Candidate], selected: str | None) -> Markup:
    columns, colours = _columns(trace), fates.colours(trace)
    orders = [_order(column, rows) for column in columns]
    shown = score_bars.in_play(rows)
    last_kept = max((n for n, candidate in enumerate(rows) if candidate.fate is Fate.EVIDENCE), default=None)
    lanes = (
        tag(
            "button",
            f"lane {'kept' if c.fate is Fate.EVIDENCE else 'lost'}"
            f"{' picked' * (c.memory_id == selected)}{' last-kept' * (row == last_kept)}",
            svg.canvas(
                len(rows), _line(c, columns, [*(order[c.memory_id] for order in orders), row], len(rows))
            ),
            _label(c, trace),
            _factors(c, shown),
            colour=colours[c.memory_id],
            data_cites=str(row),
        )
        for row, c in enumerate(rows)
    )
    heads = div(
        "heads muted",
        div("stages", (span("", name) for name in (*(column.name for column in columns), "Cut"))),
        span("", "Memory"),
        div(
            "weights",
            (tag("span", "", score_bars.NAMES[name], title=score_bars.MEANINGS[name]) for name in shown),
        ),
        span("total", "Score"),
    )
    return div("flow", heads, div("lanes", lanes))


def _columns(trace: Trace) -> list[_Column]:
    def hits(stage: str) -> dict[str, Hit]:
        return {c.memory_id: hit for c in trace.candidates if (hit := getattr(c, stage))}

    def found_by(source: str) -> dict[str, Hit]:
        return {c.memory_id: c.sources[source] for c in trace.candidates if source in c.sources}

    scored = [(c.memory_id, c.score.total) for c in trace.candidates if c.score]
    weighted = {id_: Hit(rank, total) for rank, (id_, total) in enumerate(scored, start=1)}
    if not was_searched(trace):
        return [_Column("Listed", "score", weighted)]
    columns = [
        _Column("Dense", "cosine", hits("dense"), is_search=True),
        _Column("Keyword", "BM25", hits("keyword"), is_search=True),
        *(
            _Column(name.capitalize(), "score", found_by(name), is_search=True)
            for name in dict.fromkeys(name for c in trace.candidates for name in c.sources)
        ),
        _Column("Fusion", "fused score", hits("fused")),
        _Column("Rerank", "logit", hits("reranked")),
        _Column("Weighted", "score", weighted),
    ]
    return [column for column in columns if column.hits or column.is_search]


def _order(column: _Column, rows: Sequence[Candidate]) -> dict[str, int]:
    ranks = {c.memory_id: hit.rank if (hit := column.hits.get(c.memory_id)) else math.inf for c in rows}
    return {memory_id: row for row, memory_id in enumerate(sorted(ranks, key=ranks.__getitem__))}


def _line(
    candidate: Candidate, columns: Sequence[_Column], path: Sequence[int], rows: int
) -> Iterator[Markup]:
    points = [((n + 0.5) / len(path), row) for n, row in enumerate(path)]
    hits = [column.hits.get(candidate.memory_id) for column in columns]
    missed = (n for n, column in enumerate(columns) if not (hits[n] or column.is_search))
    end = len(columns) if candidate.score else next(missed, len(columns))
    yield svg.curve(points[: end + 1], rows)
    yield svg.curve([*points[end:], (1, path[-1])], rows, "" if candidate.fate is Fate.EVIDENCE else "trail")
    for column, hit, point in zip(columns[:end], hits, points, strict=False):
        if hit:
            yield svg.node(
                point, str(hit.rank), f"{column.name}: rank {hit.rank}, {column.measure} {hit.score:.2f}"
            )
        else:
            yield svg.node(point, "–", f"{column.name}: not found", "absent")
    yield svg.node(points[end], "✓" if candidate.fate is Fate.EVIDENCE else "✕", fates.NAMES[candidate.fate])


def _label(candidate: Candidate, trace: Trace) -> Markup:
    memory, text = trace.memories.get(candidate.memory_id), fates.text_of(candidate, trace)
    support = None if candidate.support is None else f"{candidate.support:.0%} support"
    notes = filter(None, (words.said_on(memory.occurred_at) if memory else None, support))
    fate = None if candidate.fate is Fate.EVIDENCE else span("fate", fates.NAMES[candidate.fate])
    return div(
        "label",
        div("one-line", highlighting.snippet(text, fates.searched_words(trace) if memory else "")),
        div(
            "row",
            markup.tier_badge(memory.tier) if memory else None,
            fate,
            span("muted one-line", " · ".join(notes)),
        ),
    )


def _factors(candidate: Candidate, shown: Sequence[str]) -> Iterator[Markup]:
    values = asdict(candidate.score) if candidate.score else {}
    yield div(
        "weights",
        (div("", f"{values[name]:.2f}", markup.bar(values[name])) if values else div("") for name in shown),
    )
    yield span("total heading", f"{candidate.score.total:.2f}" if candidate.score else None)
