"""The mcp command, which serves MCP over stdio."""

import os
from contextlib import closing
from dataclasses import replace
from typing import Annotated

from typer import Option

from memory.cli.options import ProjectOptions
from memory.client.connection import Connection
from memory.services import Services, data_folder

KEY_VARIABLE = "MEMLOUPE_API_KEY"


def mcp(
    options: ProjectOptions,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="Write as this agent, whose memories no other agent recalls.")
    ] = None,
    url: Annotated[
        str | None,
        Option(
            "--url",
            metavar="URL",
            help=f"Use the dashboard at this address, and load no model. Its key goes in ${KEY_VARIABLE}.",
        ),
    ] = None,
) -> None:
    """Serve MCP over stdio, for an editor or a desktop assistant to start.

    The tools work in the scope that is given here. Without --url it opens the workspace itself, and runs GC
    and summaries in the background.
    """
    from memory.server.mcp_server import mcp_relay, mcp_server  # The SDK takes a second to import.

    scope = replace(options.scope, agent=agent)
    if url:
        with closing(Connection(url, os.environ.get(KEY_VARIABLE))) as connection:
            mcp_relay(connection, scope).run()
        return
    with closing(Services.open(data_folder(options.data_dir), wait_for_models=False)) as services:
        services.models.start_loading()
        services.start_upkeep()
        mcp_server(services.with_models, lambda _: scope).run()
