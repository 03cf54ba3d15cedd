"""The evidence gate: is there enough here to answer?"""

from collections.abc import Sequence
from dataclasses import replace

from memory.core.policy import Policy
from memory.core.record import Factuality, Kind
from memory.core.trace import Fate, Gate, Signals, Timing, Trace, Verdict
from memory.retrieval.passage import Finalist


def decide(ranked: Sequence[Finalist], needs: Kind | None, policy: Policy) -> Gate:
    # An update seldom echoes the question, so what it updates speaks for it, even when k leaves that out.
    evidence = [finalist for finalist in ranked if finalist.candidate.fate is Fate.EVIDENCE]
    evidence += [
        f
        for f in ranked
        if any(f.id in chosen.candidate.rivals + chosen.candidate.alongside for chosen in evidence)
    ]
    if not evidence:
        return Gate(Verdict.ASK_USER, "No live memory matches the question.")
    trusted = [c for c in evidence if c.memory.factuality is not Factuality.GENERATED]
    if not trusted:
        return Gate(Verdict.ASK_USER, "Only a model's own words match, and they are not evidence.")

    strongest = max((f.candidate for f in trusted), key=lambda candidate: candidate.support or 0.0)
    support = strongest.support or 0.0
    best = f"The best evidence has {support:.0%} support"
    if support < policy.answer_support:
        best += (
            ", and is of another time"
            if strongest.timing is Timing.OUTSIDE
            else _shortcoming(strongest.signals)
        )
    if support < policy.unsure_support:
        return Gate(Verdict.ASK_USER, f"{best}; under {policy.unsure_support:.0%} nothing is close.", support)
    if support < policy.answer_support:
        return Gate(Verdict.SEARCH_MORE, f"{best}; an answer needs {policy.answer_support:.0%}.", support)
    if needs and not any(c.memory.kind in (needs, Kind.SUMMARY) for c in trusted):
        reason = f"{best}, but the question needs a {needs.replace('_', ' ')}, and none was found."
        return Gate(Verdict.SEARCH_MORE, reason, support)
    return Gate(Verdict.ANSWER, f"{best}; an answer needs {policy.answer_support:.0%}.", support)


def noting_a_cut(trace: Trace) -> Trace:
    """In the gate's reason, which every surface shows."""
    reason = f"{trace.gate.reason} The question wants all, and more may qualify than k and the budget allow."
    return replace(trace, gate=replace(trace.gate, reason=reason)) if trace.cut_short else trace


def _shortcoming(signals: Signals | None) -> str:
    if signals and signals.not_stated:
        return ", since it is a question, a supposition or someone else's words"
    if signals and (signals.wrong_subject or max(signals.subject_gap, signals.contrast) > 0.3):
        return ", and seems to be about someone or something else"
    if signals and signals.lacks_answer:
        return ", and lacks the time or amount that was asked for"
    return ""
