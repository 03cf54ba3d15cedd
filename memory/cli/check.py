"""The check command, which a build can fail on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from memory.cli.options import ScopeOptions
from memory.cli.output import show, warn
from memory.core.errors import InvalidInputError
from memory.core.text import counted, shorten
from memory.services.values import Result, read_check_file

_QUESTION_LENGTH = 100


def check(
    options: ScopeOptions,
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Checks exported from the Quality page. By default, the saved ones."),
    ] = None,
) -> None:
    """Run checks, and exit with 1 if any fails.

    Nothing is renewed, logged or saved.
    """
    from_file = read_check_file(file, options.scope) if file else None
    with options.services() as services:
        checks = from_file or services.checks.saved(options.scope).values()
        if not checks:
            raise InvalidInputError(
                f"User {options.user} in tenant {options.tenant} has no saved check. "
                "Save one on the dashboard's Quality page, or name a file."
            )
        results = list(map(services.checks.run, checks))
    for reason in dict.fromkeys(reason for result in results for reason in result.trace.degraded):
        warn(f"Degraded: {reason}")
    failed = sum(not result.passed for result in results)
    document = {
        "passed": len(results) - failed,
        "failed": failed,
        "checks": [
            {
                "question": r.check.question,
                "passed": r.passed,
                "verdict": r.trace.verdict,
                "failures": r.failures,
            }
            for r in results
        ],
    }
    show(document, _lines(results, failed), as_json=options.as_json)
    if failed:
        raise Exit(1)


def _lines(results: Sequence[Result], failed: int) -> Iterator[str]:
    for result in results:
        yield f"{'pass' if result.passed else 'FAIL'}  {shorten(result.check.question, _QUESTION_LENGTH)}"
        yield from (f"      {failure}" for failure in result.failures)
    yield f"\n{counted(len(results), 'check')}: {len(results) - failed} passed, {failed} failed."
