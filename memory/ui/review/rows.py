"""A proposal as HTML, with the words that differ marked."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from markupsafe import Markup

from memory.core.plan import Job
from memory.core.record import MemoryRecord
from memory.core.text import shorten
from memory.services.values import NearMiss, Proposal
from memory.ui import markup, words
from memory.ui.markup import div, span
from memory.ui.review.kinds import LOOKS

_WORDINGS_SHOWN = 4
_LONGEST_SHOWN = 1200
_WORD = re.compile(r"(\w+(?:['’.,:-]\w+)*)")


def proposal_row(proposal: Proposal) -> Markup:
    look = LOOKS[proposal.job]
    return div(
        "proposal stack",
        div("row", markup.badge(look.name, look.colour), span("muted", proposal.reason)),
        _lines(proposal),
    )


def near_miss_row(miss: NearMiss) -> Markup:
    look = LOOKS[miss.job]
    return div(
        "near-miss",
        markup.tag("div", "two-lines", miss.memory.text, title=miss.memory.text),
        div("row muted", span("", miss.lacks), span("end", look.name)),
        markup.bar(miss.progress, look.colour),
    )


def word_diff(text: str, other: str, mark: str) -> Iterator[str]:
    """The text, with the stretches that the other lacks inside `mark` elements."""
    # Splitting on a group leaves the words at the odd places, and what parts them at the even ones.
    pieces, other_pieces = (_WORD.split(shorten(whole, _LONGEST_SHOWN)) for whole in (text, other))
    own, others = ([word.casefold() for word in split[1::2]] for split in (pieces, other_pieces))
    written = 0
    for change, start, end, _, _ in SequenceMatcher(None, own, others, autojunk=False).get_opcodes():
        if change in ("replace", "delete"):
            yield "".join(pieces[written : 2 * start + 1])
            yield markup.tag(mark, "", "".join(pieces[2 * start + 1 : 2 * end]))
            written = 2 * end
    yield "".join(pieces[written:])


def _lines(proposal: Proposal) -> Iterator[Markup]:
    kept = proposal.memory
    if proposal.job is Job.SUPERSEDE:
        (old,) = proposal.replaces
        yield _line("older", old, word_diff(old.text, kept.text, "del"))
        yield _line("newer", kept, word_diff(kept.text, old.text, "ins"))
    elif proposal.job is Job.MERGE:
        yield _line("keep", kept, iter([shorten(kept.text, _LONGEST_SHOWN)]))
        lines = [_line("fold in", m, word_diff(m.text, kept.text, "mark")) for m in proposal.replaces]
        yield from lines[:_WORDINGS_SHOWN]
        if more := lines[_WORDINGS_SHOWN:]:
            summary = markup.tag("summary", "muted", f"{len(more):,} more")
            yield markup.tag("details", "", summary, div("preview stack", more))
    else:
        where = "promote" if proposal.job is Job.PROMOTE else "archive"
        yield _line(where, kept, iter([shorten(kept.text, _LONGEST_SHOWN)]))


def _line(role: str, memory: MemoryRecord, text: Iterator[str]) -> Markup:
    facts = (
        memory.source.speaker,
        memory.scope.task,
        "pinned" * memory.pinned,
        words.said_on(memory.occurred_at),
    )
    return div(
        "wording",
        span("muted", role),
        div("typed", text),
        div("row", span("muted one-line", " · ".join(filter(None, facts))), markup.tier_badge(memory.tier)),
    )
