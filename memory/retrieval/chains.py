"""Two memories that share a name or an identifier may answer together what neither answers alone."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from memory.core.language.entities import entities
from memory.core.language.terms import terms
from memory.retrieval.passage import Finalist, Passage, best_first, in_order
from memory.retrieval.query import Query
from memory.store.memories.candidates import CandidateRow

MOST_LINKS = 4  # A name in more memories than this joins nothing in particular.
_STARTS = 2  # Leaders from which a chain may start.
_MOST_CHAINS = 3
_LEAST_GAIN = 1.0  # In the reranker's logit, over the better of the two alone.
_GAIN_WEIGHT = 0.6  # In log-odds, set by hand. That two memories need each other is a sign in itself.
_STEP = 0.99
_NUMBER = re.compile(r"(?<![\d.,])\d{5,}(?![.,]?\d)")  # Of an order or a ticket, and longer than a year.


def new_names(leaders: Sequence[CandidateRow], query: Query) -> list[str]:
    """Those in the leaders that the question does not give, other than the speakers'."""
    names = (name for row in leaders[:_STARTS] if not row.is_card for name in _names_in(row.text, query))
    return list(dict.fromkeys(names))[:MOST_LINKS]


def joined(finalists: Sequence[Finalist], query: Query) -> dict[Passage, tuple[Finalist, Finalist]]:
    """Each chain as one passage, with its two memories."""
    ranked = [f for f in best_first(finalists, lambda f: f.total) if f.total > 0 and not f.memory.card]
    chains: dict[frozenset[str], tuple[Finalist, Finalist]] = {}
    for first in ranked[:_STARTS]:
        for name in _names_in(first.passage.statement.text, query):
            linked = [f for f in ranked if f is not first and name in f.passage.statement.text]
            for second in linked if len(linked) <= MOST_LINKS else ():
                chains.setdefault(frozenset((first.id, second.id)), (first, second))
    return {_as_one(*pair): pair for pair in list(chains.values())[:_MOST_CHAINS]}


def chained(
    finalists: Sequence[Finalist], judged: Mapping[Finalist, tuple[Finalist, Finalist]], enough: float
) -> list[Finalist]:
    """The same finalists. If a chain answers better than its parts, both have its support, and lead."""
    gains = {chain: _logit(chain) - max(map(_logit, pair)) for chain, pair in judged.items()}
    supports = {chain: _raised(chain.support, gain) for chain, gain in gains.items() if gain >= _LEAST_GAIN}
    best = max(supports, key=supports.__getitem__, default=None)
    if best is None or supports[best] < max(enough, *(finalist.support for finalist in finalists)):
        return list(finalists)
    pair = [part.marked(support=supports[best], chained=True) for part in judged[best]]
    ordered = in_order(pair, "alongside", _STEP, ceiling=max(f.total for f in finalists) / _STEP**2)
    return [ordered.get(finalist.id, finalist) for finalist in finalists]


def _names_in(text: str, query: Query) -> Iterable[str]:
    known = set(terms(" ".join((query.text, *query.speakers, *query.user_names))))
    return (name for name in (*entities(text), *_NUMBER.findall(text)) if known.isdisjoint(terms(name)))


def _as_one(first: Finalist, second: Finalist) -> Passage:
    one, other = first.passage, second.passage
    text = " ".join(part.statement.text.rstrip(".") + "." for part in (one, other))
    cosines = [part.cosine for part in (one, other) if part.cosine is not None]
    memory = replace(one.statement, id=f"{one.id} {other.id}", text=text)
    return Passage(memory, cosine=max(cosines, default=None))


def _raised(support: float, gain: float) -> float:
    raised = support * math.exp(_GAIN_WEIGHT * gain)
    return raised / (raised + 1 - support)


def _logit(finalist: Finalist) -> float:
    """With no reranker, the words found stand in for it."""
    signals = finalist.candidate.signals
    return 0.0 if signals is None else 5 * signals.coverage if signals.logit is None else signals.logit
