"""The keys command, which manages API keys."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, BadParameter, Option

from memory.cli.options import WorkspaceOptions
from memory.cli.output import show, warn
from memory.services.values import ApiKey


class KeyAction(StrEnum):
    LIST = "list"
    CREATE = "create"
    REVOKE = "revoke"


def keys(
    options: WorkspaceOptions,
    action: Annotated[
        KeyAction, Argument(metavar="[list|create|revoke]", show_default=False)
    ] = KeyAction.LIST,
    name: Annotated[
        str | None, Argument(metavar="[NAME|ID]", help="A name for the new key, or the id of one to revoke.")
    ] = None,
    tenant: Annotated[
        str | None, Option(metavar="NAME", help="The tenant that a new key opens, or whose keys to list.")
    ] = None,
    user: Annotated[str | None, Option(metavar="NAME", help="Limit a new key to one user.")] = None,
    agent: Annotated[str | None, Option(metavar="NAME", help="Make a new key act as this agent.")] = None,
) -> None:
    """List, create or revoke the keys for REST, and for MCP over HTTP.

    A key opens one tenant. It is shown once, and only its hash is stored.
    """
    if (name is None) != (action is KeyAction.LIST):
        raise BadParameter("Use one of: keys list, keys create NAME, keys revoke ID.")
    if action is not KeyAction.CREATE and (user or agent):
        raise BadParameter("--user and --agent are for a new key.")
    text = None
    with options.services() as services:
        if name is None:
            found = services.keys.listed(tenant)
        elif action is KeyAction.REVOKE:
            found = [services.keys.revoke(name)]
        else:
            key, text = services.keys.create(
                name, tenant="default" if tenant is None else tenant, user=user, agent=agent
            )
            found = [key]
    if action is KeyAction.LIST:
        lines = list(map(_line, found)) or ["There are no keys. Make one with: memloupe keys create NAME"]
        show({"keys": list(map(_document, found))}, lines, as_json=options.as_json)
    elif text is None:
        show(_document(found[0]), [_line(found[0])], as_json=options.as_json)
    else:
        # The key alone goes to stdout, for KEY=$(memloupe keys create NAME).
        warn(f"{_line(found[0])}\nCopy the key now, since it cannot be shown again.")
        show(_document(found[0]) | {"key": text}, [text], as_json=options.as_json)


def _document(key: ApiKey) -> dict[str, object]:
    return {
        "id": key.id,
        "name": key.name,
        "tenant": key.tenant,
        "user": key.for_user,
        "agent": key.for_agent,
        "created_at": key.created_at,
        "revoked_at": key.revoked_at,
    }


def _line(key: ApiKey) -> str:
    user = f"user {key.for_user}" if key.for_user else "every user"
    agent = f", as agent {key.for_agent}" if key.for_agent else ""
    state = f"revoked {key.revoked_at:%Y-%m-%d}" if key.revoked_at else f"created {key.created_at:%Y-%m-%d}"
    return f"{key.id}  {key.name}: tenant {key.tenant}, {user}{agent} ({state})"
