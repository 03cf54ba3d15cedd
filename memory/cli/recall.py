"""The recall and ask commands."""

from collections.abc import Iterator
from datetime import timedelta
from textwrap import indent
from typing import Annotated

from typer import Argument, Exit, Option

from memory.cli import json_output
from memory.cli.options import ProjectOptions, Where, duration
from memory.cli.output import say, show, warn
from memory.core.metadata import comparisons, parsed
from memory.core.record import Kind, Tier
from memory.core.text import written_date
from memory.core.trace import Evidence, Filters, Trace
from memory.core.turn import Turn
from memory.services.values import Request, checked_tags


def recall(
    options: ProjectOptions,
    query: Annotated[str, Argument(metavar="QUERY", help="A question, or words to look for.")],
    k: Annotated[
        int | None, Option("-k", "--k", metavar="N", help="The most evidence. By default, the policy's.")
    ] = None,
    kinds: Annotated[
        list[Kind] | None, Option("--kind", metavar="KIND", help="Only this kind. Repeatable.")
    ] = None,
    tiers: Annotated[
        list[Tier] | None, Option("--tier", metavar="TIER", help="Only this tier. Repeatable.")
    ] = None,
    tags: Annotated[
        list[str] | None, Option("--tag", metavar="TAG", help="Only with this tag. Repeat to need several.")
    ] = None,
    max_age: Annotated[
        timedelta | None,
        Option(parser=duration, metavar="DURATION", help="Only what was said this recently, such as 7d."),
    ] = None,
    where: Where = "{}",
    no_rerank: Annotated[bool, Option("--no-rerank", help="Skip the reranker.")] = False,
    all_tasks: Annotated[bool, Option("--all-tasks", help="Search the user's other tasks too.")] = False,
) -> None:
    """Search, and show the evidence with its scores.

    The verdict is answer, search_more or ask_user. A recall renews nothing.
    """
    filters = Filters(
        kinds=tuple(kinds or ()),
        tiers=tuple(tiers or ()),
        tags=checked_tags(tuple(tags or ())),
        where=comparisons(parsed("--where", where)),
        max_age=max_age,
        all_tasks=all_tasks,
    )
    request = Request(query=query, filters=filters, k=k, rerank=False if no_rerank else None)
    with options.services() as services:
        trace = services.retrieval.recall(request, options.scope)
    _warn_if_degraded(trace)
    show(json_output.recalled(trace), _findings(trace), as_json=options.as_json)


def ask(
    options: ProjectOptions,
    message: Annotated[str, Argument(metavar="MESSAGE", help="A question, a statement, or both.")],
    conversation: Annotated[str, Option(metavar="NAME", help="The conversation to continue.")] = "default",
) -> None:
    """Take one chat turn, and list the reply's sources.

    What the message states is remembered, and what it asks is answered from evidence. With no chat model
    the reply quotes memory. It also does when the chat model fails, and the exit code is then 1.
    """
    streamed: list[str] = []

    def stream(piece: str) -> None:
        streamed.append(piece)
        say(piece, end="")

    with options.services() as services:
        turn = services.chat.ask(
            message,
            options.scope,
            conversation=conversation,
            on_text=None if options.as_json else stream,
        )
    assert turn.trace is not None  # Only a turn that is read back later can have lost it.
    if streamed:
        say("")
    _warn_if_degraded(turn.trace)
    if turn.problem:
        warn(turn.problem)
    unsaid = [turn.reply] if turn.problem else []
    show(
        json_output.answered(turn, turn.trace),
        [*unsaid, *_sources(turn, turn.trace)],
        as_json=options.as_json,
    )
    if turn.problem:
        raise Exit(1)


def _warn_if_degraded(trace: Trace) -> None:
    for reason in trace.degraded:
        warn(f"Degraded: {reason}")


def _findings(trace: Trace) -> Iterator[str]:
    yield f"{trace.verdict}: {trace.gate.reason}"
    for item in trace.evidence:
        yield f"\n[{item.number}] score {item.score:.2f} · {_origin(item)}"
        yield indent(item.text, "    ")


def _sources(turn: Turn, trace: Trace) -> Iterator[str]:
    evidence = {item.number: item for item in trace.evidence}
    if turn.citations:
        yield "\nSources"
    for citation in turn.citations:
        if item := evidence.get(citation.number):
            doubt = "" if citation.supported else " (does not support what was said)"
            yield f"[{citation.number}] {_origin(item)}{doubt}"
        else:
            yield f"[{citation.number}] names no evidence"


def _origin(item: Evidence) -> str:
    memory, source = item.memory, item.memory.source
    author = source.speaker or source.title or source.uri
    return " · ".join(
        filter(
            None,
            (
                "shared" if memory.shared else None,
                memory.kind,
                author,
                written_date(memory.occurred_at),
                memory.id,
            ),
        )
    )
