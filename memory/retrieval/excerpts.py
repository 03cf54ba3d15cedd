"""Finds a finalist's best sentence, and narrows a long text to the part around it."""

from memory.core.reading import Act
from memory.core.record import SourceType
from memory.core.text import Span, count_tokens, sentence_spans
from memory.retrieval.matching import Matcher, vocabulary
from memory.retrieval.passage import Passage
from memory.retrieval.search import DIGITS
from memory.store.memories.candidates import CandidateRow
from memory.store.memories.writes import Vector
from memory.understanding.acts import act_of

_EXCERPT_TOKENS = 120
_COVERAGE_WEIGHT = 0.5  # Beside a cosine, in choosing a sentence.


def narrow(row: CandidateRow, matcher: Matcher, query: Vector | None, stored: Vector | None) -> Passage:
    """`stored` are the memory's own vector and those of its search keys."""
    memory, spans = row.memory, row.memory.key_spans
    closest, vectors = None, {}
    if query is not None and stored is not None:
        # The rows after these are for a chat model's wordings, which must not raise its support.
        closest = round(max((stored[: 1 + len(spans)] @ query).tolist()), DIGITS)
        vectors = dict(zip(spans, stored[1:], strict=False))  # An older memory may not have them yet.

    def match(span: Span) -> float:
        cosine = float(vectors[span] @ query) if query is not None and span in vectors else 0.0
        return cosine + _COVERAGE_WEIGHT * matcher.coverage(vocabulary(memory.text[span[0] : span[1]]))

    def tells(span: Span) -> bool:
        return (
            memory.source.type is not SourceType.CHAT
            or act_of(memory.text[span[0] : span[1]])[0] is not Act.ASKS
        )

    sentence = next(filter(tells, sorted(spans, key=match, reverse=True)), None)
    whole = None if stored is None else stored[0]
    return Passage(
        memory,
        coverage=matcher.coverage(row.terms),
        cosine=closest,
        vector=vectors.get(sentence, whole) if sentence else whole,
        excerpt=_best_sentences(memory.text, sentence, matcher) if memory.tokens > _EXCERPT_TOKENS else (),
        sentence=sentence,
    )


def _best_sentences(text: str, around: Span | None, matcher: Matcher) -> tuple[Span, ...]:
    """The run of sentences that fits and covers most. Empty if nothing tells one run from another."""
    spans = sentence_spans(text)
    sizes = [count_tokens(text[start:end]) for start, end in spans]
    found = [vocabulary(text[start:end]) for start, end in spans]
    best: tuple[float, float] = (-1.0 if around else 0.0, 0.0)
    chosen: tuple[Span, ...] = ()
    for first in range(len(spans)):
        last, size = first, sizes[first]
        while last + 1 < len(spans) and size + sizes[last + 1] <= _EXCERPT_TOKENS:
            last += 1
            size += sizes[last]
        # Of two runs that cover as much, the one that opens with the match reads better.
        merit = matcher.coverage(set().union(*found[first : last + 1])), matcher.coverage(found[first])
        if merit > best and (around is None or spans[first][0] <= around[0] <= spans[last][0]):
            best, chosen = merit, ((spans[first][0], spans[last][1]),)
    return chosen
