"""Stage 8, the evidence gate: is there enough here to answer?"""

from collections.abc import Sequence

from memory.core.policy import Policy
from memory.core.record import Factuality, Kind
from memory.core.trace import Gate, Verdict
from memory.retrieval.contender import Contender


def decide(evidence: Sequence[Contender], needs: Kind | None, policy: Policy) -> Gate:
    if not evidence:
        return Gate(Verdict.ASK_USER, "No live memory matches the question.")
    trusted = [c for c in evidence if c.memory.factuality is not Factuality.GENERATED]
    if not trusted:
        return Gate(Verdict.ASK_USER, "Only a model's own words match, and they are not evidence.")

    support = max(contender.support or 0.0 for contender in trusted)
    best = f"The best evidence has {support:.0%} support"
    if support < policy.unsure_support:
        return Gate(Verdict.ASK_USER, f"{best}; under {policy.unsure_support:.0%} nothing is close.", support)
    if support < policy.answer_support:
        return Gate(Verdict.SEARCH_MORE, f"{best}; an answer needs {policy.answer_support:.0%}.", support)
    if needs and not any(c.memory.kind in (needs, Kind.SUMMARY) for c in trusted):
        reason = f"{best}, but the question needs a {needs.replace('_', ' ')}, and none was found."
        return Gate(Verdict.SEARCH_MORE, reason, support)
    return Gate(Verdict.ANSWER, f"{best}; an answer needs {policy.answer_support:.0%}.", support)
