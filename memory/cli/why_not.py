"""The why-not command."""

import re
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from memory.cli import json_output
from memory.cli.options import ScopeOptions
from memory.cli.output import show, warn
from memory.core.plan import Receipt
from memory.core.text import shorten
from memory.services.values import Request, WhyNot, as_document

_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|refused-\d+")
_TEXT_SHOWN = 200


def why_not(
    options: ScopeOptions,
    query: Annotated[str, Argument(metavar="QUERY", help="The question that should have found it.")],
    memory: Annotated[
        str, Argument(metavar="MEMORY", help="Its id, or some of its words, which also find a refused write.")
    ],
    k: Annotated[
        int | None, Option("-k", "--k", metavar="N", help="The most evidence. By default, the policy's.")
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Make the fix, if it only changes memories.")] = False,
) -> None:
    """Say why a query does not give a memory, and what would fix that.

    A fix is shown only if running the query again with it proves that it works.
    """
    memory_id, words = (memory, None) if _ID.fullmatch(memory) else (None, memory)
    receipt = None
    with options.services() as services:
        answer = services.why_not.explain(
            Request(query=query, k=k), options.scope, memory_id=memory_id, words=words
        )
        if apply and (fix := answer.fix):
            if fix.plan is None or fix.policy or fix.filters:
                warn("Not applied: this fix changes settings. Try it on the dashboard's Retrieval page.")
            else:
                receipt = services.plans.apply(fix.plan, options.scope)
    for reason in answer.trace.degraded:
        warn(f"Degraded: {reason}")
    document = {**as_document(answer), "applied": receipt and json_output.applied(receipt)}
    show(document, _lines(answer, receipt), as_json=options.as_json)


def _lines(answer: WhyNot, receipt: Receipt | None) -> Iterator[str]:
    yield f"“{shorten(answer.text, _TEXT_SHOWN)}” ({answer.memory_id})"
    yield f"\n{answer.stage}: {answer.explanation}"
    yield f"\nFix: {answer.fix.description}\n{answer.advice}" if answer.fix else f"\n{answer.advice}"
    if receipt:
        yield from (f"Not applied: {skipped.reason}" for skipped in receipt.skipped)
    if receipt and receipt.id:
        yield f"Applied. To take it back: memloupe undo {receipt.id}"
