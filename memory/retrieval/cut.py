"""Stage 10: keep what fits in k and in the token budget."""

from collections.abc import Sequence

from memory.core.text import count_tokens
from memory.core.trace import Evidence, Fate
from memory.retrieval.contender import Contender, best_first


def cut(finalists: Sequence[Contender], *, k: int, token_budget: int) -> list[Contender]:
    """From `score`, set `fate`, and return the finalists best first."""
    ranked = best_first(finalists, lambda contender: contender.total)
    # What a memory may have replaced is admitted right after it, so that a reader gets both.
    queue = (c for leader in ranked for c in ranked if c is leader or c.memory.id in leader.rivals)

    taken = 0
    for contender in dict.fromkeys(queue):
        tokens = count_tokens(Evidence(0, contender.memory, contender.candidate()).text)
        if taken == k:
            contender.fate = Fate.CUT_BY_K
        elif tokens > token_budget:
            contender.fate = Fate.CUT_BY_BUDGET
        else:
            contender.fate = Fate.EVIDENCE
            taken += 1
            token_budget -= tokens
    return ranked
