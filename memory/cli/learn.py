"""The learn command."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from memory.cli import json_output
from memory.cli.options import ProjectOptions
from memory.cli.output import capped, show, warn
from memory.core.errors import InvalidInputError
from memory.core.text import counted, shorten
from memory.core.trace import Origin
from memory.services.values import Upload

_QUOTED_LENGTH = 70


def learn(
    options: ProjectOptions,
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="The conversation. By default, standard input.")
    ] = None,
    conversation: Annotated[str, Option(metavar="NAME", help="The conversation to continue.")] = "default",
    hook: Annotated[
        bool, Option("--hook", help="Read an editor's hook event, and learn the transcript that it names.")
    ] = False,
) -> None:
    """Remember what the user says in a conversation, without replying.

    It reads Chat Completions messages as JSON or JSON Lines, a Claude Code or Codex session log, or plain
    text, which is one message. Send a growing conversation as often as you like: only its new messages
    are read.
    """
    if file is None and sys.stdin.isatty():
        raise BadParameter("Name a FILE, or pipe the conversation in.")
    source = Upload("stdin", sys.stdin.buffer.read()) if file in (None, Path("-")) else file
    assert source is not None
    if hook:
        source, conversation = _named_by_event(source.data if isinstance(source, Upload) else b"")
    with options.services() as services:
        messages = services.imports.conversation(source)
        learned = services.chat.learn(messages, options.scope, conversation=conversation, origin=Origin.CLI)
    for problem in learned.problems:
        warn(f"Degraded: {problem}")
    outcomes = [
        f"{written.outcome}: “{shorten(turn.message, _QUOTED_LENGTH)}”"
        for turn in learned.turns
        for written in turn.written
    ]
    lines = [
        f"Read {counted(learned.read, 'new message')}, and passed over {learned.known:,} learned before.",
        *capped(outcomes),
        *(f"Moved to the trash, as the user asked: {memory_id}" for memory_id in learned.forgotten),
    ]
    show(json_output.learned(learned), lines, as_json=options.as_json)


def _named_by_event(data: bytes) -> tuple[Path, str]:
    """A session's transcript and its id. Not a `BadParameter`, whose exit code tells an editor to go on."""
    try:
        event = json.loads(data)
        return Path(event["transcript_path"]), event["session_id"]
    except (ValueError, LookupError, TypeError) as error:
        raise InvalidInputError(
            "--hook reads a JSON object with transcript_path and session_id from standard input."
        ) from error
