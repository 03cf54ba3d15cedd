"""For a question that wants all of something, or the first or the last: which finalists qualify, in order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.language.patterns import normalise
from memory.core.policy import Policy
from memory.core.trace import Timing, Wants
from memory.retrieval.passage import Finalist, best_first, in_order, leans_on
from memory.retrieval.query import Query
from memory.store.memories.candidates import CandidateRow
from memory.understanding.question_form import WANTS, gives_the_count

_NEAR_THE_BEST = 0.5  # Of the best support.
_STEP = 0.99  # What is left of a score for each place.
_LEADERS = 3


def settle_wants(query: Query, leaders: Sequence[CandidateRow]) -> Query:
    """A count or a "first" is one answer if a memory says it outright. Else each memory is one item."""
    if query.wants in (Wants.ONE, Wants.ALL, Wants.EARLIER):
        return query
    cue, texts = WANTS[query.wants], (row.text for row in leaders[:_LEADERS])
    if query.wants is Wants.COUNT:
        is_said, text = (
            any(gives_the_count(query.text, t) for t in texts),
            re.sub("(?i)how many", "Which", query.text),
        )
    else:
        is_said, text = (
            any(cue.found_in(normalise(t)) for t in texts),
            re.sub(r"(?i)\b(?:first|last|latest|earliest) ", "", query.text),
        )
    return replace(query, wants=Wants.ONE) if is_said else replace(query, text=text)


def gather_all(finalists: Sequence[Finalist], wants: Wants, policy: Policy) -> list[Finalist]:
    """The same finalists. Those that qualify are `alongside` each other, or lead by their dates."""
    ranked = [f for f in best_first(finalists, lambda f: f.total) if f.total > 0 and not f.candidate.outdated]
    if any(
        finalist.candidate.timing is Timing.WITHIN and finalist.support >= policy.answer_support
        for finalist in ranked
    ):
        ranked = [finalist for finalist in ranked if finalist.candidate.timing is Timing.WITHIN]
    least = max(policy.unsure_support, _NEAR_THE_BEST * max((f.support for f in ranked), default=0.0))
    group = [f for f in ranked if f.support >= least and not _is_of_another(f)]
    group += [f for f in ranked if f not in group and any(leans_on(f, other) for other in group)]
    if wants in (Wants.FIRST, Wants.LAST):
        group.sort(key=_happened, reverse=wants is Wants.LAST)
    ordered = in_order(group, "alongside", _STEP)
    return [ordered.get(finalist.id, finalist) for finalist in finalists]


def _is_of_another(finalist: Finalist) -> bool:
    signals = finalist.candidate.signals
    return signals is not None and (signals.wrong_subject or signals.lacks_topic)


def _happened(finalist: Finalist) -> tuple[datetime, object]:
    period, said = finalist.candidate.period, finalist.passage.judged
    return period[0] if period else said.occurred_at, said.recency
