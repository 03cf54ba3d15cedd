"""The commands that measure a policy on checks, and keep it in a file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option

from memory.cli.options import ScopeOptions
from memory.cli.output import show, warn
from memory.core.check_run import CheckRun, compare_runs
from memory.core.policy_file import read_policy
from memory.core.text import counted, shorten
from memory.integrations.loading import load_retriever
from memory.services.values import read_check_file

_QUESTION_LENGTH = 100


def evaluate(
    options: ScopeOptions,
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Checks as JSON or CSV. By default, all that the tenant has saved."),
    ] = None,
    policy: Annotated[
        Path | None, Option(metavar="FILE", help="Run under this policy, and leave the saved one as it is.")
    ] = None,
    watch: Annotated[
        str | None, Option(metavar="MODULE:NAME", help="Run against another tool's retriever.")
    ] = None,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="What to call the run.")] = None,
    compare: Annotated[
        str | None, Option(metavar="RUN", help="List what changed since the run with this name or id.")
    ] = None,
    min_passed: Annotated[
        float, Option(metavar="SHARE", min=0, max=1, help="The share of the checks that must pass.")
    ] = 1.0,
) -> None:
    """Measure recall@k, MRR and the shares answered and declined, and exit with 1 if too few checks pass.

    The run is kept with its policy. No memory is changed or renewed.
    """
    from_file = read_check_file(file, options.scope) if file else None
    tried, retriever = read_policy(policy) if policy else None, load_retriever(watch) if watch else None
    with options.services() as services:
        evaluation, scope = services.evaluation, options.scope
        earlier = evaluation.run_called(compare, scope) if compare else None
        name = name or (file.name[-100:] if file else "Saved checks")
        checks = from_file or evaluation.saved_checks(scope)
        run = evaluation.evaluate(checks, scope, name=name, policy=tried, retriever=retriever)
    for reason in run.degraded:
        warn(f"Degraded: {reason}")
    changed = [pair for pair in compare_runs(earlier, run) if pair.change != "same"] if earlier else []
    changes = [{"change": p.change, "user": p.latest.user, "question": p.latest.question} for p in changed]
    lines = list(_lines(run))
    if earlier:
        lines += ["", f"{counted(len(changed), 'question')} changed since {earlier.name} ({earlier.id})."]
        lines += [f"  {c['change']:<8}{shorten(c['question'], _QUESTION_LENGTH)}" for c in changes]
    show(_document(run) | ({"changes": changes} if earlier else {}), lines, as_json=options.as_json)
    if run.passed / len(run.outcomes) < min_passed:
        raise Exit(1)


def policy(
    options: ScopeOptions,
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Make this the policy. A rule that it leaves out gets its default."),
    ] = None,
    rules: Annotated[
        list[str] | None, Option("--set", metavar="RULE=VALUE", help="Change one rule. Repeatable.")
    ] = None,
    suggest: Annotated[
        Path | None,
        Option(metavar="CHECKS", help="Print the policy with any weights that do better on these checks."),
    ] = None,
) -> None:
    """Print the workspace's policy as JSON, or set it.

    To keep it in git: memloupe policy > policy.json
    """
    if suggest and (file or rules):
        raise BadParameter("--suggest saves nothing, so give it without FILE or --set.")
    changes = (dict(read_policy(file)) if file else {}) | dict(map(_rule, rules or ()))
    checks = read_check_file(suggest, options.scope) if suggest else None
    with options.services() as services:
        before = services.settings.policy()
        if changes:
            services.settings.change_policy(**changes)
        after = services.settings.policy()
        if checks:
            suggestion = services.evaluation.suggest_policy(checks)
            after = after.changed(**suggestion.changes)
            warn(suggestion.summary)
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    for name in (name for name in new if new[name] != old[name]):
        warn(f"{'Suggested' if checks else 'Changed'} {name}: {old[name]} → {new[name]}")
    show(new, (), as_json=True)


def _rule(typed: str) -> tuple[str, Any]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise BadParameter(f"{typed!r} is not RULE=VALUE, such as k=8.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value  # Such as the period P30D.


def _document(run: CheckRun) -> dict[str, object]:
    about = (
        "id",
        "name",
        "retriever",
        "policy",
        "k",
        "passed",
        "failed",
        "recall",
        "mrr",
        "answered",
        "declined",
    )
    of_each = ("user", "question", "passed", "answered", "recall", "rank", "failures")
    checks = [{name: getattr(outcome, name) for name in of_each} for outcome in run.outcomes]
    return {name: getattr(run, name) for name in about} | {"checks": checks}


def _lines(run: CheckRun) -> Iterator[str]:
    for outcome in (outcome for outcome in run.outcomes if not outcome.passed):
        yield f"FAIL  {outcome.user}: {shorten(outcome.question, _QUESTION_LENGTH)}"
        yield from (f"      {failure}" for failure in outcome.failures)
    yield f"{counted(len(run.outcomes), 'check')}: {run.passed} passed, {run.failed} failed."
    yield ", ".join(f"{name} {figure}" for name, figure in run.figures().items())
    yield f"Kept as {run.name} ({run.id})."
