"""What else a fix would change, among the saved checks and recent questions, declined ones too."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memory.analysis.quality.checks import Recall, Result, saved_checks
from memory.analysis.why_not.explanations import quoted
from memory.core.check import Check, identity_of
from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.core.trace import Trace
from memory.retrieval.request import Request
from memory.store.database.store import Transaction

_RECENT = 20


@dataclass(frozen=True, slots=True)
class Question:
    request: Request
    scope: Scope
    check: Check | None = None

    def ask(self, recall: Recall, policy: Policy) -> Trace:
        return recall(replace(self.request, policy=policy), self.scope)


def other_questions(tx: Transaction, fixed: Trace) -> list[Question]:
    """The user's checks and recent questions, in every task, without the one that is being fixed."""
    questions = {
        identity_of(trace.query, trace.scope, trace.filters): Question(
            Request(query=trace.query, filters=trace.filters), trace.scope
        )
        for trace in tx.traces(fixed.scope.owner).latest_searches(_RECENT)
    }
    questions.pop(identity_of(fixed.query, fixed.scope, fixed.filters), None)
    for check in saved_checks(tx, fixed.scope):
        request = Request(query=check.question, filters=check.filters)
        questions[check.identity] = Question(request, check.scope, check)
    return list(questions.values())


def differences(question: Question, before: Trace, after: Trace) -> Iterator[str]:
    asked, old, new = quoted(before.query), before.lead, after.lead
    if question.check:
        passed, failures = Result(question.check, before).passed, Result(question.check, after).failures
        if passed and failures:
            yield f"The check {asked} would fail. {failures[0]}"
        if passed or not failures:  # The check says which answers are right.
            return
    if new and not old:
        yield f"{asked} is declined today, and would be answered with {quoted(new.excerpt)}."
    elif old and not new:
        yield f"{asked} is answered today, and would be declined."
    elif old and new and old.memory_id != new.memory_id:
        yield f"{asked} would be answered with {quoted(new.excerpt)}, and not with {quoted(old.excerpt)}."
