"""Keeps what fits in k and in the token budget."""

from collections.abc import Sequence

from memory.core.text import count_tokens
from memory.core.trace import Evidence, Fate
from memory.retrieval.passage import Finalist, best_first


def cut(finalists: Sequence[Finalist], *, k: int, token_budget: int) -> list[Finalist]:
    """The finalists with their fates, best first."""
    ranked = best_first(finalists, lambda finalist: finalist.total)
    # What a memory may have replaced is admitted right after it, so that a reader gets both.
    queue = (f for leader in ranked for f in ranked if f is leader or f.id in leader.candidate.rivals)

    fates, taken = dict.fromkeys(ranked, Fate.CUT_BY_K), 0
    for finalist in dict.fromkeys(queue):
        if taken == k:
            break
        tokens = count_tokens(Evidence(0, finalist.memory, finalist.candidate).text)
        if tokens > token_budget:
            fates[finalist] = Fate.CUT_BY_BUDGET
        else:
            fates[finalist], taken, token_budget = Fate.EVIDENCE, taken + 1, token_budget - tokens
    return [finalist.marked(fate=fate) for finalist, fate in fates.items()]
