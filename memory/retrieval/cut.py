"""Stage 7: keep what fits in k and in the token budget."""

from collections.abc import Sequence

from memory.core.text import count_tokens
from memory.core.trace import Evidence, Fate
from memory.retrieval.contender import Contender, best_first


def cut(finalists: Sequence[Contender], *, k: int, token_budget: int) -> list[Contender]:
    """Set `fate`, and return the finalists in their final order."""
    ordered: list[Contender] = []
    ranked = best_first(finalists, lambda contender: contender.total)
    for leader in ranked:
        # What a memory may have replaced comes right behind it, so that a reader gets both.
        group = [c for c in ranked if c is leader or leader.memory.disagrees_with(c.memory)]
        ordered += [] if leader in ordered else [c for c in group if c not in ordered]

    taken = 0
    for contender in ordered:
        tokens = count_tokens(Evidence(0, contender.memory, contender.candidate()).text)
        if taken == k:
            contender.fate = Fate.CUT_BY_K
        elif tokens > token_budget:
            contender.fate = Fate.CUT_BY_BUDGET
        else:
            contender.fate = Fate.EVIDENCE
            taken += 1
            token_budget -= tokens
    return ordered
