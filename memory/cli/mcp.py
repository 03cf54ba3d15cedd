"""The mcp command, which serves MCP over stdio."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from memory.cli.options import ScopeOptions


def mcp(
    options: ScopeOptions,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="Write as this agent, whose memories no other agent recalls.")
    ] = None,
) -> None:
    """Serve MCP over stdio, for a desktop client to start.

    The tools are remember, recall, forget and why_not. They work in the scope that is given here.
    """
    from memory.server.mcp_tools import mcp_server  # The SDK takes a second to import.

    scope = replace(options.scope, agent=agent)
    with options.services() as services:
        services.models.start_loading()
        mcp_server(lambda: services, lambda _: scope).run()
