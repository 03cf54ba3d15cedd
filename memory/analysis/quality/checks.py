"""Runs checks: the saved ones, and one implied by each recent answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memory.core.check import Check, Expected, has_words
from memory.core.check_run import CheckOutcome, CheckRun
from memory.core.masking import mask_secrets
from memory.core.policy import Policy
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.text import fingerprint, shorten
from memory.core.trace import Evidence, Fate, Trace, Verdict
from memory.retrieval.request import Request
from memory.store.database.store import Transaction
from memory.store.settings.checks import Checks

Recall = Callable[[Request, Scope], Trace]

_RECENT = 20
_QUOTED_LENGTH = 80
_LOST = {
    Fate.OTHER_TASK: "it is in another task",
    Fate.OTHER_AGENT: "it is another agent's",
    Fate.EXPIRED: "it has expired",
    Fate.SUPERSEDED: "it has been replaced",
    Fate.ARCHIVED: "it is in the archive",
    Fate.TRASHED: "it is in the trash",
    Fate.FILTERED: "a filter leaves it out",
    Fate.NOT_RERANKED: "it ranks too low",
    Fate.CUT_BY_K: "it is cut by k",
    Fate.CUT_BY_BUDGET: "it is cut by the token budget",
}


@dataclass(frozen=True, slots=True)
class Result:
    check: Check
    trace: Trace
    reply: str | None = None  # Without one, its words are sought in the evidence that a reply would quote.

    @property
    def missing(self) -> list[Expected]:
        return [expected for expected in self.check.needed if not self._has(expected, self.trace.evidence)]

    @property
    def wrong_answer(self) -> Evidence | None:
        """What the reply leads with, if the check asks for another answer."""
        answer, lead = self.check.answer, self.trace.lead
        return lead if answer and lead and not self._has(answer, [lead]) else None

    @property
    def forbidden(self) -> list[Evidence]:
        return [item for item in self.trace.evidence if any(e.is_in(item) for e in self.check.must_not)]

    @property
    def answered(self) -> bool:
        return self.trace.verdict is Verdict.ANSWER

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def failures(self) -> list[str]:
        return list(self._failures())

    @property
    def outcome(self) -> CheckOutcome:
        check, evidence = self.check, self.trace.evidence
        ranks = (item.number for item in evidence if any(self._has(e, [item]) for e in check.needed))
        return CheckOutcome(
            key=key_of(check),
            user=check.scope.user,
            question=self.trace.query,
            failures=tuple(map(mask_secrets, self.failures)),
            answered=self.answered,
            expects="decline" if check.must_decline else "answer" if check.needs_an_answer else None,
            recall=1 - len(self.missing) / len(check.needed) if check.needed else None,
            rank=next(ranks, None),
        )

    def _failures(self) -> Iterator[str]:
        missing = self.missing
        for expected in missing:
            yield f"Did not retrieve “{shorten(expected.text, _QUOTED_LENGTH)}”{self._cause(expected)}."
        for item in self.forbidden:
            yield f"Retrieved “{shorten(item.text, _QUOTED_LENGTH)}”, which it must not."
        if wrong := self.wrong_answer:
            yield f"The reply leads with “{shorten(wrong.excerpt, _QUOTED_LENGTH)}”, which is not its answer."
        if self.check.needs_an_answer and not missing and not self.answered:
            declined = "Found its evidence, but declined" if self.check.needed else "Declined"
            yield f"{declined}. {self.trace.gate.reason}"
        for words in self.check.must_say if self.answered else ():
            if not has_words(self.reply or "\n".join(item.text for item in self.trace.answers), words):
                yield f"The reply does not say “{shorten(words, _QUOTED_LENGTH)}”."
        if self.check.must_decline and self.answered:
            yield f"Answered, and must decline. {self.trace.gate.reason}"

    def _has(self, expected: Expected, evidence: Sequence[Evidence]) -> bool:
        # Nobody chose an implied check's memory, so a newer memory that supersedes it passes too.
        return any(
            expected.is_in(item) or (self.check.implied and expected.memory_id in item.memory.supersedes)
            for item in evidence
        )

    def _cause(self, expected: Expected) -> str:
        memories = self.trace.memories
        lost = (c for c in self.trace.candidates if c.fate in _LOST and c.memory_id in memories)
        fate = next((c.fate for c in lost if expected.is_in(Evidence(0, memories[c.memory_id], c))), None)
        return f": {_LOST[fate]}" if fate else ""


def key_of(check: Check) -> str:
    return fingerprint(repr(check.identity).encode().hex())[:16]


def as_run(
    results: Sequence[Result], *, name: str, at: datetime, policy: Policy, retriever: str | None = None
) -> CheckRun:
    return CheckRun(
        id=new_id(),
        at=at,
        name=name,
        retriever=retriever,
        policy={} if retriever else policy.differences(),
        k=None if retriever else policy.k,
        outcomes=tuple(result.outcome for result in results),
        degraded=tuple(dict.fromkeys(reason for result in results for reason in result.trace.degraded)),
    )


def run_check(
    check: Check,
    recall: Recall,
    *,
    policy: Policy | None = None,
    at: datetime | None = None,
    rerank: bool | None = None,
) -> Result:
    """Nothing is logged or renewed."""
    request = Request(query=check.question, filters=check.filters, policy=policy, at=at, rerank=rerank)
    return Result(check, recall(request, check.scope))


def saved_checks(tx: Transaction, scope: Scope) -> list[Check]:
    """From all of the user's tasks, since a job in one task can remove a memory that the others use."""
    return list(Checks(tx.connection, scope).of_the_user().values())


def checks_to_export(tx: Transaction, scope: Scope, at: datetime) -> list[Check]:
    """The saved checks with their memories' current text, by which another workspace will match them."""
    checks = saved_checks(tx, scope)
    needed = tx.memories(scope, at).by_id(
        {e.memory_id for check in checks for e in check.needed if e.memory_id}
    )
    current = {id_: Expected.of(memory) for id_, memory in needed.items()}

    def today(expected: Expected) -> Expected:
        return current.get(expected.memory_id or "", expected)

    return [replace(c, answer=c.answer and today(c.answer), must=tuple(map(today, c.must))) for c in checks]


def saved_and_recent_checks(tx: Transaction, scope: Scope) -> list[Check]:
    """The saved checks, then the implied ones. A saved check replaces an implied one for its question."""
    saved = saved_checks(tx, scope)
    settled = {check.identity for check in saved}
    return saved + [check for check in _recent_checks(tx, scope) if check.identity not in settled]


def _recent_checks(tx: Transaction, scope: Scope) -> Iterator[Check]:
    for trace in tx.traces(scope).latest_answered(_RECENT):
        # If the first evidence has been erased, the second must not pass for the answer.
        is_whole = all(c.memory_id in trace.memories for c in trace.candidates if c.fate is Fate.EVIDENCE)
        if is_whole and trace.lead:
            answer = Expected.of(trace.lead.memory)
            yield Check(
                question=trace.query, scope=trace.scope, filters=trace.filters, answer=answer, implied=True
            )
