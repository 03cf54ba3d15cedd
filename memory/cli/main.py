"""The `memloupe` command."""

import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

from typer import BadParameter, Context, Option, Typer

from memory.cli import (
    admin,
    brief,
    check,
    dashboard,
    evaluate,
    export,
    imports,
    jobs,
    keys,
    learn,
    mcp,
    memories,
    recall,
    why_not,
)
from memory.cli.options import DataDir, with_common_options
from memory.cli.output import warn
from memory.core.errors import MemloupeError
from memory.services import data_folder

COMMANDS: dict[str, Callable[..., None]] = {
    "remember": memories.remember,
    "recall": recall.recall,
    "ask": recall.ask,
    "learn": learn.learn,
    "brief": brief.brief,
    "find": memories.find,
    "done": memories.done,
    "forget": memories.forget,
    "why-not": why_not.why_not,
    "check": check.check,
    "evaluate": evaluate.evaluate,
    "policy": evaluate.policy,
    "import": imports.import_sources,
    "export": export.export,
    "gc": jobs.gc,
    "summarize": jobs.summarize,
    "undo": jobs.undo,
    "erase": memories.erase,
    "stats": memories.stats,
    "reembed": admin.reembed,
    "doctor": admin.doctor,
    "backup": admin.backup,
    "restore": admin.restore,
    "keys": keys.keys,
    "mcp": mcp.mcp,
}

app = Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name, command in COMMANDS.items():
    app.command(name)(with_common_options(command))


@app.callback(invoke_without_command=True)
def memloupe(
    context: Context,
    port: Annotated[
        int, Option("--port", min=1, max=65535, metavar="PORT", help="The dashboard's port.")
    ] = dashboard.DEFAULT_PORT,
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="The dashboard's address. Any but loopback needs $MEMLOUPE_SECRET."),
    ] = dashboard.DEFAULT_HOST,
    watch: Annotated[
        list[str] | None,
        Option(metavar="MODULE:NAME", help="Another tool's retriever, for the dashboard to ask. Repeatable."),
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """A memory for AI agents that you can watch, question and correct.

    With no command, start the dashboard.
    """
    if context.invoked_subcommand is None:
        dashboard.start(data_folder(data_dir), host, port, watch or ())
    elif watch:
        raise BadParameter("Here --watch is for the dashboard, so give it with no command.")
    elif (host, port) != (dashboard.DEFAULT_HOST, dashboard.DEFAULT_PORT):
        raise BadParameter("--host and --port are for the dashboard, so give them with no command.")
    else:
        context.default_map = {context.invoked_subcommand: {"data_dir": data_dir}}


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # A locale may not hold Korean.
    try:
        app(arguments, prog_name="memloupe")
    except MemloupeError as error:
        warn(str(error))
        sys.exit(1)
