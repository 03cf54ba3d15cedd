"""Describes the checks that a plan or a policy would break."""

from collections.abc import Iterator

from markupsafe import Markup

from memory.core.text import counted
from memory.services.values import Impact, Loss
from memory.ui import markup, palette
from memory.ui.markup import div, span, tag


def verdict(impact: Impact, change: str) -> Iterator[Markup]:
    saved = sum(not check.implied for check in impact.checks)
    recent = len(impact.checks) - saved
    broken = sum(not loss.result.check.implied for loss in impact.losses)
    hurt = len(impact.losses) - broken
    checks, questions = counted(saved, "saved check"), counted(recent, "recent question")
    if not impact.checks:
        yield div("muted", "No check is saved and no question has been answered lately, so none was run.")
    elif not impact.losses:
        tried = " and ".join(name for name, count in ((checks, saved), (questions, recent)) if count)
        yield markup.callout(f"Checked {tried}: {change} harms none.", palette.GOOD)
    if broken:
        yield markup.callout(f"{broken} of {checks} would fail.", palette.BAD)
    if hurt:
        yield markup.callout(f"{hurt} of {questions} would suffer.", palette.UNSURE)
    if impact.failing_anyway:
        yield div("muted", f"Failing either way: {counted(impact.failing_anyway, 'saved check')}.")


def described(loss: Loss) -> Markup:
    result = loss.result
    if not result.check.implied:
        question = div("row", markup.badge("check", palette.BAD), span("typed", result.check.question))
        return div("candidate", question, (div("muted typed", failure) for failure in result.failures))
    if loss.lost_already:
        fate = "Its evidence has expired already, and would now be thrown away:"
    elif result.missing:
        fate = "Would be answered without its evidence:" if result.answered else "Would lose its answer:"
    else:
        fate = "Would be answered with something other than:" if result.answered else "Would lose its answer:"
    evidence = (
        tag("div", "one-line", expected.text, title=expected.text) for expected in result.check.needed
    )
    return div("candidate", div("typed", result.check.question), div("muted", fate), evidence)
